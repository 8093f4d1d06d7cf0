import pytest

from tests.movieshop.uploads.exports import IMDB_2021, IMDB_2025, RATINGS


@pytest.mark.parametrize(
    ("title", "year", "code"),
    [
        ("Dune", 2021, "dune-2021"),
        ("The Matrix", 1999, "matrix"),
        ("AMÉLIE", 2001, "amelie"),
        ("Le Fabuleux Destin d\u2019Amélie Poulain", 2001, "amelie"),
        ("Se7en", 1995, "seven"),
        ("Wall-E", 2008, "wall-e"),
    ],
)
def test_a_title_matches_however_it_is_spelled(upload, title, year, code):
    (entry,) = upload(f"{RATINGS}2022-01-02,{title},{year},u,4\n")
    assert (entry.outcome, entry.movie.code, entry.note) == ("matched", code, "")


def test_a_year_that_is_one_off_matches_and_is_flagged(upload):
    (entry,) = upload(f"{RATINGS}2022-01-02,Dune,2020,u,4\n")
    assert entry.movie.code == "dune-2021"
    assert "dates it 2020" in entry.note


@pytest.mark.parametrize(
    ("title", "codes"), [("Dune", {"dune-1984", "dune-2021"}), ("Heat", {"heat"})]
)
def test_a_title_without_a_year_is_not_guessed(upload, owner, title, codes):
    (entry,) = upload(f"{RATINGS}2022-01-02,{title},,u,4\n")
    assert entry.outcome == "ambiguous"
    assert {movie.code for movie in entry.candidates.all()} == codes
    assert not owner.ratings.exists()


@pytest.mark.parametrize("title", ["The Martix", "The Matrix: Special Edition"])
def test_a_similar_title_of_the_same_year_is_offered_but_not_taken(upload, title):
    (entry,) = upload(f"{RATINGS}2022-01-02,{title},1999,u,4\n")
    assert (entry.outcome, entry.candidates.get().code) == ("ambiguous", "matrix")


def test_a_remake_is_not_the_original(upload):
    assert upload(f"{RATINGS}2022-01-02,Heat,1986,u,4\n")[0].outcome == "not-found"


def test_two_films_of_one_name_and_year_are_ambiguous(upload, make_movie):
    make_movie("other", title="Heat", year=1995)
    assert upload(f"{RATINGS}2022-01-02,Heat,1995,u,4\n")[0].outcome == "ambiguous"


def test_an_exact_title_beats_one_that_differs_by_its_article(upload, make_movie):
    make_movie("other", title="Heat, The", year=1995)
    assert upload(f"{RATINGS}2022-01-02,Heat,1995,u,4\n")[0].movie.code == "heat"


def test_a_namesake_from_the_next_year_does_not_take_over_a_film(upload, owner):
    upload(f"{RATINGS}2022-01-02,Dune,2021,u,5\n2022-01-03,Dune,2020,u,1\n")
    assert owner.ratings.get().stars == 5


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
@pytest.mark.parametrize(
    "text",
    [
        f"{IMDB_2021}tt0211915,7,2018-04-05,Amélie,u,movie,8.3,122,2001,Comedy\n"
        "tt9000001,2,2018-04-06,Heat,u,tvEpisode,7.0,44,1995,Drama\n"
        "tt0116282,10,2018-04-07,Fargo,u,movie,8.1,98,1996,Crime\n",
        f"{IMDB_2025}tt0211915,7,2018-04-05,Die fabelhafte Welt,Amélie,u,Elokuva,8.3,122,2001,X\n"
        "tt9000001,2,2018-04-06,Heat,Heat,u,Épisode télévisé,7.0,44,1995,Drame\n"
        "tt0116282,10,2018-04-07,Fargo: Blutiger Schnee,Fargo,u,Película,8.1,98,1996,X\n",
    ],
    ids=["2021", "2025"],
)
def test_imdb_rows_match_by_id_first_and_episodes_are_skipped(upload, owner, text, encoding):
    entries = upload(text.encode(encoding))
    assert [entry.outcome for entry in entries] == ["matched", "skipped", "matched"]
    assert dict(owner.ratings.values_list("movie__code", "stars")) == {"amelie": 3.5, "fargo": 5}


def test_another_imdb_id_is_another_film(upload):
    (entry,) = upload(f"{IMDB_2021}tt9000002,2,2018-04-06,Heat,u,movie,7.0,90,1995,Drama\n")
    assert entry.outcome == "not-found"

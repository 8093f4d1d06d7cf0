from decimal import Decimal

import pytest

from movieshop.catalog.indexing import refresh_movies
from movieshop.catalog.models import Movie
from movieshop.catalog.search import find_movies, find_people


def codes(**filters):
    return [movie.code for movie in find_movies(**filters)]


@pytest.mark.parametrize(
    ("query", "code"),
    [
        ("AMELIE", "amelie"),
        ("amélie", "amelie"),
        ("ame\u0301lie", "amelie"),
        ("fabuleux destin", "amelie"),
        ("the matrix", "matrix"),
        ("matrix 1999", "matrix"),
        ("reeves keanu", "matrix"),
        ("keanu matr", "matrix"),
        ("spiderman", "spider"),
        ("spider man", "spider"),
        ("schindlers", "list"),
        ("Schindler\u2019s", "list"),
        ("skarsgard", "list"),
        ("千尋", "spirited"),
        ("%", "percent"),
    ],
)
def test_search_ignores_accents_case_punctuation_and_word_order(make_movie, query, code):
    make_movie("amelie", title="Amélie (Fabuleux destin d'Amélie Poulain, Le)")
    make_movie("matrix", title="Matrix, The", year=1999, cast=["Keanu Reeves"])
    make_movie("spider", title="Spider-Man")
    make_movie("list", title="Schindler's List", cast=["Some Skarsgård"])
    make_movie("spirited", title="千と千尋の神隠し")
    make_movie("percent", title="99%")
    assert codes(query=query) == [code]


def test_the_very_title_leads_then_titles_then_people(make_movie):
    make_movie("person", title="Other", cast=["Heather Graham"], popularity=9)
    make_movie("longer", title="In the Heat of the Night", popularity=5)
    make_movie("exact", title="Heat", popularity=1)
    make_movie("inside", title="Theater", popularity=99)
    assert codes(query="heat") == ["exact", "longer", "person"]


def test_filters_combine_and_withdrawn_films_never_show(make_movie):
    good = {"genres": ["Crime", "Drama"], "year": 1999, "price": Decimal(3), "rating_mean": 4.0}
    make_movie("fits", **good)
    for name, value in {
        "genres": ["Drama"],
        "year": 2000,
        "price": Decimal("3.01"),
        "rating_mean": None,
        "available": False,
    }.items():
        make_movie(name, **good | {name: value})
    assert codes(genre="crime", decade=1990, max_price=Decimal(3), min_rating=4) == ["fits"]


@pytest.mark.parametrize(("sort", "order"), [("newest", "bac"), ("oldest", "abc")])
def test_films_with_no_year_come_last_either_way(make_movie, sort, order):
    for code, year in (("c", None), ("a", 1950), ("b", 2000)):
        make_movie(code, year=year)
    assert codes(sort=sort) == list(order)


def test_someone_who_directs_and_acts_has_the_film_once(make_movie):
    make_movie("unforgiven", directors=["Clint Eastwood"], cast=["Clint Eastwood", "Gene Hackman"])
    assert codes(person="Clint Eastwood") == ["unforgiven"]
    assert find_people(query="EASTW cl") == ["Clint Eastwood"]
    assert find_people(query="clint hackman") == []


def test_more_films_than_sqlite_has_variables_are_indexed(db):
    Movie.objects.bulk_create(Movie(code=str(n), title=f"Film x{n}") for n in range(1100))
    refresh_movies()
    assert codes(query="x1099") == ["1099"]


def test_a_published_build_gives_films_their_figures(shop):
    assert set(codes(min_rating=4.8)) == {"heat", "thief", "ronin", "drive"}
    assert set(codes(sort="rating")[:4]) == {"heat", "thief", "ronin", "drive"}
    shop.toy.refresh_from_db()
    assert (shop.toy.rating_count, shop.toy.rating_mean) == (5, 4.5)

import pytest

from movieshop.reviews import actions
from recommender.shortcuts import Outsider, record
from tests.movieshop.pages import HTMX, listed


def test_a_filed_title_is_found_and_shown_the_natural_way(client, films):
    response = client.get("/movies/", {"q": "the lion king"})
    assert listed(response) == ["lion"]
    assert "The Lion King" in response.text
    assert "Lion King, The" not in response.text


def test_filters_and_sorting_come_from_the_address(client, films):
    response = client.get("/movies/", {"genre": "Crime", "decade": 1990, "sort": "oldest"})
    assert listed(response) == ["drive", "ronin"]
    assert '<option value="1990" selected>1990s' in response.text


@pytest.mark.parametrize(
    "bad",
    [
        {"decade": "9" * 30},
        {"min_rating": "nan"},
        {"max_price": "1e999"},
        {"sort": "delivery_url"},
        {"q": "a\0"},
        {"q": "a" * 201},
    ],
)
def test_a_bad_filter_is_named_and_left_out(client, films, bad):
    response = client.get("/movies/", bad)
    assert "was left out" in response.text
    assert len(listed(response)) == 8


def test_paging_keeps_the_filters_and_stops_at_the_last_page(client, make_movie):
    for number in range(37):
        make_movie(f"film-{number}")
    assert 'href="?q=film&amp;page=2"' in client.get("/movies/?q=film").text
    assert listed(client.get("/movies/", {"page": "9" * 30})) == ["film-36"]


def test_htmx_gets_the_results_alone(client, films):
    response = client.get("/movies/?q=zzz", headers=HTMX)
    assert "No films found" in response.text
    assert "<html" not in response.text
    assert "HX-Request" in response["Vary"]


def test_genres_and_people_have_pages(client, films):
    assert listed(client.get("/genres/Crime/?q=heat")) == ["heat"]
    assert listed(client.get("/people/Émile Noir/")) == ["heat", "thief", "ronin", "drive"]
    assert client.get("/people/Nobody/").status_code == 404


def test_a_tags_page_has_imported_tags_and_the_shops_own(client, owner, films):
    record(Outsider("1"), films.heat, "tag", text="Cops/Robbers")
    actions.tag(who=owner, movie=films.thief, text="cops/robbers")
    assert listed(client.get("/tags/cops~2Frobbers/")) == ["heat", "thief"]

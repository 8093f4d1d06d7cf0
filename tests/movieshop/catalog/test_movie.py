import pytest

from movieshop.catalog.models import Movie
from movieshop.reviews import actions
from tests.movieshop.pages import shelves


@pytest.mark.parametrize("code", ["a/b", "..", "50% off?#", "é ~2F", "x/opinion"])
def test_a_film_with_any_code_has_a_page(client, make_movie, code):
    movie = make_movie(code, title="Odd")
    assert client.get(movie.get_absolute_url()).context["movie"] == movie


def test_the_cast_keeps_its_billing_order(client, make_movie):
    make_movie("first", cast=["Abe"])
    make_movie("second", cast=["Zoe", "Abe"])
    assert client.get("/movies/second/").context["cast"] == ["Zoe", "Abe"]


def test_the_average_and_histogram_are_live(client, owner, shop):
    actions.rate(who=owner, movie=shop.heat, stars=2)
    ratings = client.get("/movies/heat/").context["ratings"]
    assert (ratings.total, ratings.mean) == (6, 4.5)
    assert [(bar.label, bar.value, bar.length) for bar in ratings.bars if bar.value] == [
        (2, 1, 20),
        (5, 5, 100),
    ]


def test_a_shopper_with_ratings_sees_a_prediction_until_they_rate_it(signed_in, owner, shop):
    actions.rate(who=owner, movie=shop.toy, stars=5)
    assert "We think you" in signed_in.get("/movies/nemo/").text
    assert "We think you" not in signed_in.get("/movies/toy/").text


def test_also_bought_holds_what_the_same_people_bought(client, shop):
    response = client.get("/movies/heat/")
    assert set(shelves(response)["also_bought"]) == {"thief", "ronin", "drive"}
    assert "People who bought this also bought" in response.text


def test_a_withdrawn_film_is_open_only_to_those_with_ties_to_it(
    client, owner, outsider, films, buy
):
    buy(owner, films.heat)
    Movie.objects.filter(code="heat").update(available=False)
    assert client.get("/movies/heat/").status_code == 404
    client.force_login(outsider)
    assert client.get("/movies/heat/").status_code == 404
    client.force_login(owner)
    assert client.get("/movies/heat/").status_code == 200


def test_the_delivery_link_is_not_shown_to_others(signed_in, make_movie):
    make_movie("heat", delivery_url="https://films.example/secret")
    assert "secret" not in signed_in.get("/movies/heat/").text


@pytest.mark.parametrize(
    "address",
    ["/movies/x/opinion/", "/movies/x/tags/", "/movies/x/comments/", "/taste/movies/x/mute/"],
)
def test_acting_on_an_unreleased_film_does_not_open_it(signed_in, make_movie, address):
    make_movie("x", available=False)
    assert signed_in.post(address, {"stars": 5, "text": "early"}).status_code == 404
    assert signed_in.get("/movies/x/").status_code == 404

from decimal import Decimal

import pytest
from django.contrib.auth.models import Permission

from movieshop.catalog.models import Movie
from tests.recommender.api.callers import Caller, refusal


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("q=KING+lion", ["lion"]),
        ("search=nemo", ["nemo"]),
        ("q=emile&decade=1990&sort=oldest", ["drive", "ronin"]),
        ("genre=Animation&sort=title&page_size=2&page=2", ["toy", "up"]),
        ("max_price=0", []),
    ],
)
def test_films_are_searched_filtered_and_paged(films, guest, query, expected):
    assert guest.items(f"movies/?{query}") == expected


def test_a_list_costs_two_queries(films, guest, django_assert_num_queries):
    with django_assert_num_queries(2):
        assert guest.get("movies/")["count"] == 8


def test_a_film_shows_each_caller_their_own_standing(films, me, guest):
    me.act("heat", "rating", 4)
    me.act("heat", "tag", text="heist")
    mine, theirs = me.get("movies/heat/"), guest.get("movies/heat/")
    assert (mine["you"]["rating"], theirs["you"]["rating"]) == (4, None)
    assert theirs["histogram"] == [{"stars": 4, "people": 1}]
    assert theirs["tags"] == [{"text": "heist", "people": 1, "own": False}]
    assert guest.items("movies/?tag=heist") == ["heat"]


def test_an_unreleased_film_cannot_be_seen_or_rated(make_movie, me):
    make_movie("secret", available=False)
    for response in (me.send("GET", "movies/secret/"), me.act("secret", "rating", 5)):
        assert refusal(response) == (404, "not_found")


def test_an_id_with_a_slash_has_an_address(make_movie, guest):
    make_movie("face/off")
    assert guest.get("movies/face~2Foff/")["item"] == "face/off"


def test_an_upsert_changes_only_what_it_names(server, guest):
    film = {"item": 7, "title": "Thief", "cast": ["James Caan"], "price": 2.5, "available": True}
    assert server.post("movies/", film).json() == {"created": 1, "updated": 0, "unchanged": 0}
    assert server.post("movies/", [film]).json()["unchanged"] == 1
    assert server.post("movies/", {"item": "7", "year": 1981}).json()["updated"] == 1
    assert guest.items("movies/?q=caan+1981") == ["7"]
    assert Movie.objects.get().price == Decimal("2.50")
    server.post("movies/", {"item": 7, "available": False})
    assert guest.items("movies/") == guest.items("shelves/for_you/") == []


@pytest.mark.parametrize(
    "bad",
    [{}, {"title": "B", "year": 12}, {"title": "B", "price": -1}, {"title": "B", "cast": ["a|b"]}],
)
def test_one_bad_film_stops_the_whole_batch(server, bad):
    response = server.post("movies/", [{"item": "a", "title": "A"}, {"item": "b", **bad}])
    assert refusal(response) == (400, "invalid")
    assert not Movie.objects.exists()


def test_staff_who_may_only_change_films_cannot_add_one(films, owner, me):
    owner.is_staff = True
    owner.save()
    owner.user_permissions.add(Permission.objects.get(codename="change_movie"))
    assert me.post("movies/", {"item": "heat", "year": 1995}).status_code == 200
    assert me.post("movies/", {"item": "new", "title": "New"}).status_code == 403


def test_a_hidden_comment_is_shown_only_to_its_author(films, me, owner, outsider):
    me.post("movies/heat/comments/", {"text": "Spoilers"})
    owner.comments.update(hidden=True)
    assert me.get("movies/heat/comments/")["results"][0]["own"]
    assert Caller.of(outsider).get("movies/heat/comments/")["results"] == []

"""Lists follow the shopper and the catalogue, with no rebuild."""

import pytest
from django.contrib.sessions.backends.db import SessionStore
from django.db import connection
from django.test.utils import CaptureQueriesContext

from movieshop.catalog.models import Movie, create_placeholders
from recommender.building.rebuild import rebuild
from recommender.engine.shelves import SHELVES
from recommender.shortcuts import Outsider, predict_rating, recommend, record, taste
from tests.recommender.scenes import acts, build, crowd, film, like, likes, listed

pytestmark = pytest.mark.django_db


def every_shelf(who, item):
    for name, kind in SHELVES.items():
        yield recommend(who, name, item=item if kind.about_items else None, count=3)


def test_a_shopper_who_owns_two_of_five_films_gets_the_other_three(make_movie):
    make_movie("E")
    build(acts("purchase", u="A B", v="A C", w="D"))
    assert sorted(listed("u", count=10)) == ["C", "D", "E"]


@pytest.mark.parametrize("delete", [False, True])
def test_a_withdrawn_film_leaves_every_shelf_and_reason(tastes, owner, delete):
    like(owner, "W0", "W1")
    top = listed(owner)[0]
    gone = Movie.objects.filter(code__in=[top, "W1", "HIT"])
    gone.delete() if delete else gone.update(available=False)
    for shelf in every_shelf(owner, film("W0")):
        words = " ".join([shelf.title, *(f"{r.key} {r.reason} {r.because}" for r in shelf)])
        assert not [code for code in (top, "W1", "HIT") if code in words], shelf.shelf
    assert len(listed(owner, count=8)) == 8


def test_a_bought_film_is_gone_from_the_next_list(tastes, owner):
    like(owner, "W0")
    top = listed(owner)[0]
    record(owner, film(top), "purchase")
    assert top not in listed(owner, count=50)


@pytest.mark.parametrize("built", [False, True])
def test_a_bought_film_is_gone_from_a_fallback_too(owner, built):
    create_placeholders(["A", "B"])
    if built:
        build(likes(**crowd("a", 3, "A"), **crowd("b", 4, "B")))
    top = listed(owner)[0]
    record(owner, film(top), "purchase")
    assert listed(owner) == [code for code in "AB" if code != top]


def test_consumables_may_return(tastes, owner, settings):
    settings.RECOMMENDER = settings.RECOMMENDER | {"REPEAT_PURCHASES": True}
    rebuild()
    record(owner, film("W0"), "purchase")
    assert "W0" in listed(owner, count=50)


def test_pages_of_equal_scores_do_not_repeat_across_rebuilds(make_movie):
    create_placeholders([str(n) for n in range(1, 26)])
    pages, page = [], None
    for _ in range(3):
        rebuild()
        shown = recommend(None, count=10, page=page)
        pages.append([result.key for result in shown])
        page = shown.next_page
    assert [len(keys) for keys in pages] == [10, 10, 5]
    assert len({key for keys in pages for key in keys}) == 25
    assert page is None


def test_a_newcomers_first_like_brings_its_neighbours_with_it_as_the_reason(tastes, owner):
    like(owner, "M3")
    first = recommend(owner)[0]
    assert first.key.startswith("M")
    assert first.because == (film("M3"),)
    assert "M3" in first.reason


def test_a_film_added_after_the_build_has_kin_and_reaches_its_directors_fans(
    tastes, owner, make_movie
):
    like(owner, "W0", "W1")
    new = make_movie("NEW", directors=["Ford"])
    assert sorted(listed(None, "similar", item=new)) == ["W0", "W1"]
    first = recommend(owner, "new_for_you")[0]
    assert first.key == "NEW"
    assert "Ford" in first.reason
    assert recommend(Outsider("M-fan0"), "new_for_you")[0].key != "NEW"


def test_each_group_gets_its_own_unseen_film_and_a_single_5_is_not_top_rated(tastes):
    assert (listed("W-fan2")[0], listed("M-fan4")[0]) == ("W2", "M4")
    top_rated = listed(None, "top_rated", count=50)
    assert top_rated[0] == "HIT"
    assert "LONE" not in top_rated


def test_a_film_bought_and_then_rated_1_is_no_reason_and_its_neighbours_fall(tastes, owner):
    def mean_place():
        shown = listed(owner, count=50)
        return sum(shown.index(f"M{n}") for n in range(1, 6)) / 5

    at_first = mean_place()
    record(owner, film("M0"), "purchase")
    assert mean_place() < at_first
    record(owner, film("M0"), "rating", 1)
    assert mean_place() > at_first
    for shelf in every_shelf(owner, film("W0")):
        assert not any("M0" in result.reason for result in shelf), shelf.shelf


@pytest.mark.parametrize("built", [False, True])
@pytest.mark.parametrize("codes", [[], ["A", "B"]])
def test_with_no_events_a_list_says_that_it_is_the_catalogue(built, codes, owner, client):
    create_placeholders(codes)
    if built:
        rebuild()
    for name, kind in SHELVES.items():
        if not kind.about_items:
            shown = recommend(owner, name)
            assert [result.key for result in shown] == codes
            assert not codes or (shown.source, shown.title) == ("catalogue", "From the catalogue")
    assert client.get("/").status_code == 200
    assert len(client.get("/api/v1/shelves/for_you/").json()["results"]) == len(codes)


def test_a_filter_that_leaves_one_film_in_a_hundred_still_fills_the_list(owner):
    create_placeholders([f"X{n}" for n in range(1500)])
    build(likes(**crowd("fan", 3, " ".join(f"X{n}" for n in range(150)))))
    like(owner, "X1")
    rare = Movie.objects.filter(code__endswith="07")
    shown = listed(owner, among=rare, count=12)
    assert shown[0] == "X107"
    assert len(set(shown)) == 12
    assert all(code.endswith("07") for code in shown)


def test_serving_writes_nothing(tastes, owner, outsider, make_movie, rf):
    like(owner, "W0")
    new, guest = make_movie("NEW", genres=["Western"]), rf.get("/")
    guest.session = SessionStore()
    with CaptureQueriesContext(connection) as queries:
        for who in (owner, outsider, guest, Outsider("unheard-of"), None):
            assert any(list(every_shelf(who, new)))
            predict_rating(who, new)
            taste(who)
    assert {query["sql"].split()[0] for query in queries} == {"SELECT"}
    assert not guest.session.modified

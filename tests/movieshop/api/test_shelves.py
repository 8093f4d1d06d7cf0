import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from recommender.building.rebuild import rebuild
from tests.recommender.api.callers import Caller, refusal

THRILLERS = {"heat", "thief", "ronin", "drive"}


def test_a_rating_shapes_the_very_next_list(shop, me):
    assert me.get("shelves/for_you/")["source"] == "top_rated"
    me.act("toy", "rating", 5)
    listed = me.get("shelves/for_you/?count=3")
    assert listed["source"] == "personal"
    assert {entry["item"] for entry in listed["results"]} == {"nemo", "up", "lion"}
    assert [entry["position"] for entry in listed["results"]] == [1, 2, 3]
    assert listed["results"][0]["because"] == [{"item": "toy", "title": "Toy Story"}]
    assert "Toy Story" in listed["results"][0]["reason"]
    assert {entry["value"] for entry in me.get("taste/")["results"]} >= {"Animation"}


def test_a_muted_film_is_no_longer_a_reason(shop, me):
    me.act("toy", "rating", 5)
    me.post("mutes/", {"item": "toy"})
    assert not any(entry["because"] for entry in me.get("shelves/for_you/")["results"])


@pytest.mark.parametrize("built", [False, True])
def test_every_shelf_answers_with_or_without_a_build(request, films, guest, built):
    if built:
        request.getfixturevalue("shop")
    names = [kind["shelf"] for kind in guest.get("shelves/")["results"]]
    assert len(names) == 11
    for name in names:
        listed = guest.get(f"shelves/{name}/?item=heat")
        assert (listed["shelf"], listed["build"] is not None) == (name, built)


def test_for_you_only_reads_and_sets_no_cookie(shop, me, guest, server):
    me.act("toy", "rating", 5)
    server.act("toy", "rating", 5, user=1)
    for caller, query, most in ((me, "", 6), (server, "?user=1", 4), (guest, "", 2)):
        caller.get(f"shelves/for_you/{query}")
        with CaptureQueriesContext(connection) as queries:
            response = caller.send("GET", f"shelves/for_you/{query}")
        assert {query["sql"].split()[0] for query in queries} == {"SELECT"}
        assert len(queries) <= most
        assert not response.cookies
        assert "no-store" in response["Cache-Control"]


def test_pages_keep_their_filter_and_never_repeat_across_a_rebuild(shop, guest):
    first = guest.get("shelves/top_rated/?count=3&genre=crime")
    rebuild()
    second = guest.get(first["next"])
    assert sorted(e["item"] for e in first["results"] + second["results"]) == sorted(THRILLERS)
    assert second["next"] is None


def test_a_basket_may_name_items_that_the_shop_lacks(shop, guest):
    listed = guest.post("shelves/with_basket/?count=2", {"basket": ["heat", "thief", 404]}).json()
    assert {entry["item"] for entry in listed["results"]} == {"ronin", "drive"}


def test_excluded_items_are_left_out(shop, guest):
    assert guest.items("shelves/also_bought/?item=heat&exclude=thief&exclude=ronin") == ["drive"]


def test_a_film_bought_or_refused_in_private_stays_out(shop, me, owner):
    private = Caller.of(owner, **{"Sec-GPC": "1"})
    private.act("thief", "vote", -1)
    private.send("PUT", "cart/heat/")
    private.post(f"orders/{private.post('orders/').json()['reference']}/test-payment/")
    assert me.items("events/") == []
    for caller in (me, private):
        assert set(caller.items("shelves/for_you/")) & THRILLERS == {"ronin", "drive"}


def test_ratings_are_predicted_once_the_shopper_has_rated(shop, me):
    assert me.get("predictions/?item=heat")["results"] == [{"item": "heat", "rating": None}]
    me.act("thief", "rating", 5)
    heat, toy = me.get("predictions/?item=heat&item=toy")["results"]
    assert 4 < toy["rating"] < heat["rating"] <= 5


@pytest.mark.parametrize(
    ("path", "status"),
    [
        ("nope/", 404),
        ("similar/", 400),
        ("similar/?item=nope", 404),
        ("for_you/?count=0", 400),
        ("for_you/?page=!", 400),
        ("for_you/?min_rating=nan", 400),
        ("for_you/?user=1", 403),
    ],
)
def test_a_bad_request_for_a_shelf_is_refused(films, me, path, status):
    assert refusal(me.send("GET", f"shelves/{path}"))[0] == status

from concurrent.futures import ThreadPoolExecutor

import pytest
from django.db import connection

from movieshop.reviews.models import Rating
from recommender.models import Event, Profile
from recommender.models.attribution import Sale
from recommender.shortcuts import Outsider, history, rating_summary
from tests.recommender.api.callers import Caller, refusal

#: The event, the list of the shop's rows, and the request that does the same by its own endpoint.
OPINIONS = [
    ({"behaviour": "rating", "value": 4.5}, "ratings/", ("PUT", "rating/", {"value": 4.5})),
    ({"behaviour": "vote", "value": -1}, "votes/", ("PUT", "vote/", {"value": -1})),
    ({"behaviour": "bookmark"}, "bookmarks/", ("PUT", "bookmark/", None)),
    ({"behaviour": "tag", "text": "Slow  Burn"}, "tags/", ("POST", "tags/", {"text": "slow burn"})),
    ({"behaviour": "comment", "text": "Ace"}, "comments/", ("POST", "comments/", {"text": "Ace"})),
]


def acts(who):
    return [(e.item.key, e.behaviour.name, e.value, e.text) for e in history(who)]


@pytest.mark.parametrize(("event", "rows", "direct"), OPINIONS)
def test_an_opinion_reaches_the_shops_rows_and_can_be_undone(
    films, me, owner, outsider, event, rows, direct
):
    event, (method, path, body) = {"item": "heat", **event}, direct
    assert me.post("events/", event).status_code == 201
    assert Caller.of(outsider).send(method, f"movies/heat/{path}", body).status_code < 300
    assert me.items(rows) == ["heat"]
    assert len(acts(owner)) == 1
    assert acts(owner) == acts(outsider)

    assert me.post("events/", event | {"undo": True}).status_code == 201
    assert me.items(rows) == []
    assert [value for _, _, value, _ in acts(owner)[:1]] in ([], [None])


@pytest.mark.parametrize("behaviour", ["share", "view", "dwell", "vote"])
def test_a_guest_is_known_by_cookie_and_can_undo(films, guest, behaviour):
    guest.act("heat", behaviour)
    guest.act("heat", behaviour, undo=True)
    assert [event["value"] for event in guest.get("events/")["results"]] == [None, 1]
    assert Caller().items("events/") == []


def test_zero_withdraws_a_bookmark(films, me):
    me.act("heat", "bookmark")
    me.act("heat", "bookmark", 0)
    assert me.items("bookmarks/") == []


@pytest.mark.parametrize("behaviour", ["rating", "bookmark", "tag", "comment"])
def test_a_guest_is_asked_to_sign_in_where_the_page_asks(films, guest, behaviour):
    assert refusal(guest.act("heat", behaviour, 1, text="good")) == (401, "not_authenticated")
    assert not Profile.objects.exists()


@pytest.mark.parametrize("headers", [{}, {"Sec-GPC": "1"}])
def test_a_late_retry_does_not_bring_back_an_old_rating(films, owner, headers):
    me = Caller.of(owner, **headers)
    assert me.act("heat", "rating", 2, id="first").json()["personalised"] == (not headers)
    me.act("heat", "rating", 5, id="second")
    retry = me.act("heat", "rating", 2, id="first")
    assert (retry.status_code, retry.json()["results"][0]["status"]) == (200, "duplicate")
    assert Rating.objects.get().stars == 5


def test_a_retried_undo_does_not_undo_a_later_act(films, me):
    me.act("heat", "bookmark", undo=True, id=1)
    me.act("heat", "bookmark", id=2)
    me.act("heat", "bookmark", undo=True, id="1")
    assert me.items("bookmarks/") == ["heat"]


def test_an_id_belongs_to_one_shopper_and_one_event(films, me, guest, server):
    for caller, fields in [(me, {}), (guest, {}), (server, {"user": 1}), (server, {"user": 2})]:
        assert caller.act("heat", "view", id="a", **fields).status_code == 201
        assert caller.act("heat", "view", id="a", **fields).status_code == 200
    assert Event.objects.count() == 4
    assert refusal(me.act("toy", "view", id="a")) == (409, "conflict")


@pytest.mark.django_db(transaction=True)
def test_the_same_event_posted_four_times_at_once_counts_once(films, me):
    def post(_):
        try:
            return Caller(me.secret).act("heat", "view", id="once").status_code
        finally:
            connection.close()

    with ThreadPoolExecutor(4) as pool:
        assert sorted(pool.map(post, range(4))) == [200, 200, 200, 201]
    assert Event.objects.count() == 1


def test_a_refused_batch_leaves_nothing_and_can_be_sent_again(films, guest):
    guest.act("toy", "view")
    vote = {"id": "v", "item": "heat", "behaviour": "vote", "value": -1}
    refused = guest.post("events/", [vote, {"item": "heat", "behaviour": "vote", "value": 3}])
    assert list(refused.json()["error"]["fields"]) == ["1"]
    assert guest.get("movies/heat/")["you"]["vote"] is None
    assert guest.post("events/", [vote]).status_code == 201
    assert guest.items("events/") == ["heat", "toy"]


def test_the_largest_batch_is_stored(films, server):
    events = [{"id": n, "user": n % 7, "item": "heat", "behaviour": "view"} for n in range(500)]
    assert server.post("events/", events).status_code == 201
    assert Event.objects.count() == 500
    assert "at most 500" in server.post("events/", [*events, {}]).json()["error"]["message"]


@pytest.mark.parametrize(
    "fields", [{"behaviour": "purchase"}, {"time": "2020-01-01T00:00Z"}, {"time": 0}, {"user": 7}]
)
def test_only_a_server_may_buy_backdate_or_speak_for_another(films, me, guest, staff, fields):
    for caller in (me, guest, Caller.of(staff)):
        response = caller.post("events/", {"item": "heat", "behaviour": "view"} | fields)
        assert refusal(response) == (403, "permission_denied")
    assert not Event.objects.exists()


@pytest.mark.parametrize("time", [86400, "86400", "1970-01-02", "1970-01-02T01:00:00+01:00"])
def test_a_server_dates_events_and_numbers_are_ids(make_movie, server, time):
    make_movie("7")
    assert server.act(7.0, "rating", 4, user=42, time=time).status_code == 201
    assert [(e.item.key, e.time) for e in history(Outsider("42"))] == [("7", 86400)]


def test_an_outside_id_is_never_an_account(films, me, owner, server):
    me.act("heat", "rating", 5)
    assert server.items(f"events/?user={owner.pk}") == server.items("events/?user=owner") == []


def test_a_servers_purchase_is_credited_once_and_refunded(shop, server):
    listed = server.get("shelves/top_rated/?user=9")
    item = listed["results"][0]["item"]
    report = {"token": listed["token"], "seen": [{"item": item, "position": 1, "clicked": True}]}
    assert server.post("impressions/?user=9", report).status_code == 204
    for _ in range(2):
        server.act(item, "purchase", user=9, revenue=3.5, id="order-1")
    assert list(Sale.objects.values_list("click__showing__shelf", "revenue")) == [
        ("top_rated", 3.5)
    ]
    server.act(item, "purchase", 0, user=9)
    assert not Sale.objects.exists()


def test_forgetting_a_rating_event_removes_the_rating(films, me):
    me.act("heat", "rating", 5)
    number = me.get("events/")["results"][0]["number"]
    assert me.send("DELETE", f"events/{number}/").status_code == 204
    assert me.items("ratings/") == me.items("events/") == []
    assert rating_summary(films.heat).count == 0


def test_a_server_erases_one_user_only(films, server):
    for user in "ab":
        server.act("heat", "view", user=user)
    assert refusal(server.send("DELETE", "events/")) == (400, "invalid")
    assert server.send("DELETE", "events/?user=a").status_code == 204
    assert [profile.outside_id for profile in Profile.objects.all()] == ["b"]

"""Every endpoint, as each kind of caller. The things that the addresses name are the owner's."""

import re

import pytest
from django.db import transaction

from recommender.building.rebuild import queue_rebuild
from recommender.models import Build
from recommender.models.keys import ServerKey
from tests.recommender.api.callers import Caller, refusal

VIEW = {"item": "toy", "behaviour": "view"}
NEWCOMER = {"username": "ada", "email": "ada@example.com", "password": "plum-ferry-lantern"}

# Statuses for a guest, the owner, an outsider and staff; then the scope that lets a server key in.
WALK = {
    "GET movies/": (None, 200, 200, 200, 200, "any"),
    "POST movies/": ({"item": "toy", "year": 1995}, 401, 403, 403, 200, "items"),
    "GET movies/{item}/": (None, 200, 200, 200, 200, "any"),
    "GET genres/": (None, 200, 200, 200, 200, "any"),
    "PUT movies/{item}/rating/": ({"value": 1}, 401, 200, 200, 200, None),
    "DELETE movies/{item}/rating/": (None, 401, 204, 204, 204, None),
    "PUT movies/{item}/vote/": ({"value": -1}, 204, 204, 204, 204, None),
    "DELETE movies/{item}/vote/": (None, 204, 204, 204, 204, None),
    "PUT movies/{item}/bookmark/": (None, 401, 200, 200, 200, None),
    "DELETE movies/{item}/bookmark/": (None, 401, 204, 204, 204, None),
    "POST movies/{item}/tags/": ({"text": "new"}, 401, 201, 201, 201, None),
    "DELETE movies/{item}/tags/?text=heist": (None, 401, 204, 204, 204, None),
    "GET movies/{item}/comments/": (None, 200, 200, 200, 200, "any"),
    "POST movies/{item}/comments/": ({"text": "new"}, 401, 201, 201, 201, None),
    "PATCH comments/{comment}/": ({"text": "new"}, 401, 200, 404, 404, None),
    "DELETE comments/{comment}/": (None, 401, 204, 404, 404, None),
    "POST comments/{comment}/report/": (None, 401, 204, 204, 204, None),
    "GET ratings/": (None, 401, 200, 200, 200, None),
    "GET votes/": (None, 401, 200, 200, 200, None),
    "GET bookmarks/": (None, 401, 200, 200, 200, None),
    "GET tags/": (None, 401, 200, 200, 200, None),
    "GET comments/": (None, 401, 200, 200, 200, None),
    "GET library/": (None, 401, 200, 200, 200, None),
    "GET cart/": (None, 200, 200, 200, 200, None),
    "PUT cart/{other}/": (None, 200, 200, 200, 200, None),
    "DELETE cart/{ordered}/": (None, 200, 200, 200, 200, None),
    "GET orders/": (None, 401, 200, 200, 200, None),
    "POST orders/": (None, 401, 201, 409, 409, None),
    "GET orders/{order}/": (None, 401, 200, 404, 404, None),
    "POST orders/{order}/cancel/": (None, 401, 200, 404, 404, None),
    "POST orders/{order}/test-payment/": (None, 401, 200, 404, 404, None),
    "POST accounts/": (NEWCOMER, 201, 201, 201, 201, None),
    "GET me/": (None, 200, 200, 200, 200, None),
    "PATCH me/": ({"personalised": False}, 200, 200, 200, 200, None),
    "GET me/export/": (None, 200, 200, 200, 200, None),
    "POST me/erase/": ({"password": "password"}, 401, 204, 204, 204, None),
    "GET tokens/": (None, 401, 200, 200, 200, None),
    "POST tokens/": ({"username": "outsider", "password": "password"}, 201, 201, 201, 201, None),
    "DELETE tokens/current/": (None, 401, 204, 204, 204, None),
    "DELETE tokens/{token}/": (None, 401, 204, 404, 404, None),
    "GET events/": (None, 200, 200, 200, 200, "events"),
    "POST events/": (VIEW, 201, 201, 201, 201, "events"),
    "DELETE events/": (None, 204, 403, 403, 403, "events"),
    "DELETE events/{event}/": (None, 404, 204, 404, 404, "events"),
    "POST mutes/": ({"item": "heat"}, 204, 204, 204, 204, "events"),
    "POST impressions/": ({"token": "forged", "seen": []}, 400, 400, 400, 400, "events"),
    "GET shelves/": (None, 200, 200, 200, 200, "any"),
    "GET shelves/{shelf}/": (None, 200, 200, 200, 200, "shelves"),
    "POST shelves/{shelf}/": ({"basket": ["toy"]}, 200, 200, 200, 200, "shelves"),
    "GET predictions/?item=toy": (None, 200, 200, 200, 200, "shelves"),
    "GET taste/": (None, 200, 200, 200, 200, "shelves"),
    "GET weights/": (None, 401, 403, 403, 200, "operations"),
    "PATCH weights/": ({"weights": {"view": 0}}, 401, 403, 403, 200, "operations"),
    "POST rebuild/": (None, 401, 403, 403, 202, "operations"),
    "GET builds/": (None, 401, 403, 403, 200, "operations"),
    "GET builds/{build}/": (None, 401, 403, 403, 200, "operations"),
    "POST builds/{build}/publish/": (None, 401, 403, 403, 200, "operations"),
    "GET jobs/": (None, 401, 403, 403, 200, "operations"),
    "GET jobs/{job}/": (None, 401, 403, 403, 200, "operations"),
}
OWN_LISTS = "ratings votes bookmarks tags comments library cart orders events".split()  # noqa: SIM905


@pytest.fixture
def names(shop, me, owner, buy):
    buy(owner, shop.heat)
    for behaviour, text in [("rating", ""), ("vote", ""), ("bookmark", ""), ("tag", "heist")]:
        me.act("heat", behaviour, 1, text=text)
    me.send("PUT", "cart/thief/")
    return {
        "item": "heat",
        "other": "toy",
        "ordered": "thief",
        "shelf": "for_you",
        "comment": me.post("movies/heat/comments/", {"text": "Fine"}).json()["id"],
        "order": me.post("orders/").json()["reference"],
        "token": me.get("tokens/")["results"][0]["id"],
        "event": me.get("events/")["results"][0]["number"],
        "build": Build.objects.get().pk,
        "job": queue_rebuild().pk,
    }


def status_of(secret, request, names, after=lambda response: None):
    """Each request meets the same shop, because its effects are rolled back."""
    method, path = request.format(**names).split()
    with transaction.atomic():
        response = Caller(secret).send(method, path, WALK[request][0])
        after(response)
        transaction.set_rollback(True)
    return refusal(response)[0] if response.status_code >= 400 else response.status_code


def test_the_walk_covers_the_schema(guest):
    def shape(request):
        return re.sub(r"\{\w+\}", "{}", request.partition("?")[0])

    declared = {
        shape(f"{method.upper()} {path.removeprefix('/api/v1/')}")
        for path, methods in guest.get("schema/")["paths"].items()
        for method in methods
    }
    assert declared == set(map(shape, WALK))


def test_each_caller_gets_what_is_theirs_and_no_more(names, me, outsider, staff):
    before = me.get("me/export/")

    def owner_is_untouched(response):
        assert "owner@example.com" not in response.text
        assert names["order"] not in response.text
        if response.request["REQUEST_METHOD"] != "GET" and response.status_code < 400:
            assert me.get("me/export/") == before

    secrets = [None, me.secret, Caller.of(outsider).secret, Caller.of(staff).secret]
    found = {
        request: tuple(
            status_of(secret, request, names, *[owner_is_untouched] * (secret != me.secret))
            for secret in secrets
        )
        for request in WALK
    }
    assert found == {request: row[1:5] for request, row in WALK.items()}


def test_nobody_else_sees_the_owners_lists(names, me, outsider, staff):
    for name in OWN_LISTS:
        assert me.get(f"{name}/")["results"], name
        for other in (outsider, staff):
            assert Caller.of(other).get(f"{name}/")["results"] == [], name


@pytest.mark.parametrize("scope", ServerKey.SCOPES)
def test_a_key_reaches_only_its_scope(names, scope):
    secret = Caller.server([scope]).secret
    admitted = {request for request in WALK if status_of(secret, request, names) != 403}
    assert admitted == {request for request, row in WALK.items() if row[5] in (scope, "any")}


def test_staff_need_the_permission_too(names, outsider):
    outsider.is_staff = True
    outsider.save()
    secret = Caller.of(outsider).secret
    guarded = [request for request, row in WALK.items() if row[5] in ("items", "operations")]
    assert {status_of(secret, request, names) for request in guarded} == {403}

import pytest
from django.contrib.auth.models import User
from django.urls import reverse

from recommender.models import Event
from recommender.models.keys import Token
from tests.recommender.api.callers import Caller, refusal

OWNER = {"username": "owner", "password": "password"}
NEWCOMER = {"username": "ada", "email": "ada@example.com", "password": "plum-ferry-lantern"}


@pytest.mark.parametrize(("path", "body"), [("tokens/", OWNER), ("accounts/", NEWCOMER)])
def test_what_a_guest_did_follows_them_into_their_account(films, owner, guest, path, body):
    guest.act("heat", "vote", 1)
    guest.send("PUT", "cart/toy/")
    me = Caller(guest.post(path, body).json()["token"])
    assert me.get("me/")["username"] == body["username"]
    assert (me.items("votes/"), me.items("events/")) == (["heat"], ["heat"])
    assert me.items("cart/") == ["toy"]
    assert guest.items("events/") == guest.items("cart/") == []


def test_signing_up_follows_the_pages_rules(owner, guest, mailoutbox):
    refused = guest.post("accounts/", NEWCOMER | {"username": "OWNER", "email": "nope"})
    assert set(refused.json()["error"]["fields"]) == {"username", "email"}
    guest.post("accounts/", NEWCOMER)
    assert [mail.to for mail in mailoutbox] == [["ada@example.com"]]
    by_address = {"username": "ada@example.com", "password": NEWCOMER["password"]}
    assert guest.post("tokens/", by_address).status_code == 201


def test_wrong_passwords_on_the_page_and_in_the_api_share_one_lock_out(owner, guest, client):
    for _ in range(3):
        client.post(reverse("account_login"), {"login": "owner", "password": "wrong"})
    for _ in range(2):
        assert refusal(guest.post("tokens/", OWNER | {"password": "wrong"}))[0] == 401
    assert refusal(guest.post("tokens/", OWNER)) == (429, "throttled")


def test_a_deactivated_account_has_no_way_in(owner, me, guest):
    User.objects.update(is_active=False)
    assert guest.post("tokens/", OWNER).status_code == me.send("GET", "me/").status_code == 401


def test_a_cookie_session_must_send_the_csrf_token_to_write(films, owner, guest):
    guest.client.force_login(owner)
    assert refusal(guest.act("heat", "view")) == (403, "permission_denied")
    headers = {"X-CSRFToken": guest.get("me/")["csrf_token"]}
    view = {"item": "heat", "behaviour": "view"}
    assert guest.post("events/", view, headers=headers).status_code == 201


def test_turning_personalisation_off_erases_the_history_but_keeps_ratings(films, me):
    me.act("heat", "rating", 4)
    assert me.send("PATCH", "me/", {"personalised": False}).json()["personalised"] is False
    me.act("toy", "view")
    assert not Event.objects.exists()
    assert [row["item"] for row in me.get("me/export/")["ratings"]] == ["heat"]


def test_erasure_needs_the_password_and_ends_every_token(films, me):
    me.act("heat", "rating", 4)
    assert refusal(me.post("me/erase/", {"password": "wrong"})) == (403, "permission_denied")
    assert me.post("me/erase/", {"password": "password"}).status_code == 204
    assert not (User.objects.exists() or Event.objects.exists() or Token.objects.exists())
    assert refusal(me.send("GET", "me/")) == (401, "authentication_failed")


def test_only_listed_origins_are_let_in_and_never_with_cookies(guest, settings):
    def allowed(origin):
        response = guest.send("GET", "movies/", headers={"Origin": origin})
        assert "Access-Control-Allow-Credentials" not in response
        return "Access-Control-Allow-Origin" in response

    assert not allowed("https://app.example")
    settings.CORS_ALLOWED_ORIGINS = ["https://app.example"]
    assert allowed("https://app.example")
    assert not allowed("https://other.example")

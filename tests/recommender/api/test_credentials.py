import re

from django.urls import reverse

from recommender.models.keys import ServerKey, Token
from tests.recommender.api.callers import Caller, refusal

OWNER = {"username": "owner", "password": "password"}


def works(caller):
    return caller.send("GET", "shelves/for_you/").status_code == 200


def test_a_token_works_until_it_is_revoked(owner):
    phone, tablet, watch = (Caller().post("tokens/", OWNER).json() for _ in range(3))
    assert phone["token"] not in str(list(Token.objects.values()))
    assert Caller(phone["token"]).send("DELETE", f"tokens/{tablet['id']}/").status_code == 204
    assert Caller(phone["token"]).send("DELETE", "tokens/current/").status_code == 204
    assert [works(Caller(t["token"])) for t in (phone, tablet, watch)] == [False, False, True]


def test_a_new_password_ends_every_token(owner, me):
    owner.set_password("another")
    owner.save()
    assert not works(me)
    assert Caller.of(owner).get("tokens/")["count"] == 1


def test_an_account_keeps_only_its_newest_tokens(owner, me, monkeypatch):
    monkeypatch.setattr("recommender.api.tokens.MAX_TOKENS", 2)
    newer = [Caller(Caller().post("tokens/", OWNER).json()["token"]) for _ in range(2)]
    assert [works(caller) for caller in (me, *newer)] == [False, True, True]


def test_a_wrong_token_is_refused_rather_than_taken_for_a_guest():
    for secret in ("nonsense", "server_nonsense", "tökén", " "):
        response = Caller(secret).send("GET", "shelves/for_you/")
        assert refusal(response) == (401, "authentication_failed")
        assert response["WWW-Authenticate"] == "Bearer"


def test_a_key_made_in_the_admin_is_shown_once_and_stored_hashed(client, staff):
    client.force_login(staff)
    fields = {"name": "Storefront", "shelves": "on"}
    made = client.post(reverse("admin:recommender_serverkey_add"), fields)
    secret, key = re.search(r'id="secret">(server_[\w-]+)', made.text)[1], ServerKey.objects.get()
    change = reverse("admin:recommender_serverkey_change", args=[key.pk])
    client.post(change, fields | {"name": "Renamed"})
    assert secret not in client.get(change).text + str(list(ServerKey.objects.values()))
    assert works(Caller(secret))
    client.post(reverse("admin:recommender_serverkey_delete", args=[key.pk]), {"post": "yes"})
    assert not works(Caller(secret))


def test_staff_find_a_shoppers_tokens_in_the_admin(client, staff, me):
    client.force_login(staff)
    found = client.get(reverse("admin:recommender_token_changelist"), {"q": "owner"})
    assert found.context["cl"].result_count == 1

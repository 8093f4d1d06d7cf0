import re

import pytest
from allauth.account.models import EmailAddress


def link_in(mail):
    return re.search(r"http://testserver(\S+)", mail.body)[1]


def test_a_forgotten_password_is_reset_by_mail(client, owner, mailoutbox):
    client.post("/accounts/password/reset/", {"email": owner.email})
    password = "a new pass phrase"
    client.post(
        client.get(link_in(mailoutbox[0])).url, {"password1": password, "password2": password}
    )
    owner.refresh_from_db()
    assert owner.check_password(password)


def test_a_new_address_takes_over_once_it_is_confirmed(signed_in, owner, mailoutbox):
    EmailAddress.objects.create(user=owner, email=owner.email, primary=True, verified=True)
    signed_in.post("/accounts/email/", {"email": "new@example.com", "action_add": ""})
    assert "Not yet confirmed" in signed_in.get("/accounts/email/").text
    signed_in.post(link_in(mailoutbox[0]))
    owner.refresh_from_db()
    assert owner.email == "new@example.com"


def test_repeated_wrong_passwords_are_throttled(client, owner):
    for _ in range(6):
        response = client.post("/accounts/login/", {"login": "owner", "password": "wrong"})
    assert "Too many failed login attempts" in response.text


@pytest.mark.parametrize("password", ["short", "password123"])
def test_a_weak_password_is_refused(client, db, password):
    form = {"username": "new", "email": "n@example.com", "password1": password}
    response = client.post("/accounts/signup/", form | {"password2": password})
    assert "password1" in response.context["form"].errors

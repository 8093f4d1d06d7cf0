import socket

from django.contrib.auth.models import User


def test_guessing_a_password_at_the_admin_locks_it_out(client, staff):
    def attempt(password):
        return client.post("/admin/login/", {"username": staff.username, "password": password})

    assert attempt("password").status_code == 302
    client.logout()
    for _ in range(5):
        assert "correct username and password" in attempt("wrong").text
    assert "Too many failed login attempts" in attempt("password").text


def test_signing_up_works_while_mail_is_down(client, db, settings):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        settings.EMAIL_BACKEND = "django.core.mail.backends.smtp.EmailBackend"
        settings.EMAIL_HOST, settings.EMAIL_PORT = closed.getsockname()
        passwords = dict.fromkeys(["password1", "password2"], "a long enough phrase")
        form = {"username": "newcomer", "email": "newcomer@example.com", **passwords}
        assert client.post("/accounts/signup/", form).status_code == 302
    assert client.session["_auth_user_id"] == str(User.objects.get(username="newcomer").pk)

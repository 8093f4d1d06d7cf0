import pytest


@pytest.fixture
def sign_in(live_server, client):
    """`sign_in(page, user)`, without going through the form."""

    def give_session(page, user):
        client.force_login(user)
        cookie = {"name": "sessionid", "value": client.session.session_key, "url": live_server.url}
        page.context.add_cookies([cookie])

    return give_session


@pytest.fixture(params=["scripts on", "scripts off"])
def any_page(request, browser):
    if request.param == "scripts on":
        yield request.getfixturevalue("page")
    else:
        with browser.new_context(java_script_enabled=False, reduced_motion="reduce") as context:
            yield context.new_page()

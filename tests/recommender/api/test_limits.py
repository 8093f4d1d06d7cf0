import pytest
from django.core.exceptions import ImproperlyConfigured

from recommender.api import throttling
from recommender.models import Event
from tests.recommender.api.callers import Caller, refusal

VIEW = {"item": "heat", "behaviour": "view"}


@pytest.fixture
def clock(monkeypatch):
    class Clock:
        now = 6000.0

        def time(self):
            return self.now

    monkeypatch.setattr(throttling, "time", clock := Clock())
    return clock


@pytest.mark.parametrize(
    "field",
    [
        b'"value": NaN',
        b'"value": "nan"',
        b'"value": -Infinity',
        b'"value": 1e999',
        b'"value": true',
        b'"value": []',
        b'"value": ' + b"9" * 400,
        b'"value": ' + b"9" * 5000,
        b'"time": 1e18',
        b'"time": 1700000000000',
        b'"time": "0001-01-01T00:00:00+23:00"',
        b'"time": "2999-01-01T00:00:00Z"',
        b'"text": "a\\u0000b"',
        b'"text": "\\ud800"',
        b'"text": "\xff"',
        b'"id": "\\udc00"',
        b'"id": 1.5',
        b'"user": "' + b"x" * 101 + b'"',
        b'"\\ud800": 1',
        b'"behavior": "view"',
        b'"revenue": "NaN"',
    ],
    ids=lambda field: field[:30].decode("latin-1"),
)
def test_a_bad_field_is_refused_and_nothing_is_stored(field):
    body = b'{"user": 1, "item": "heat", "behaviour": "dwell", %s}' % field
    assert refusal(Caller.server().post("events/", body))[0] == 400
    assert not Event.objects.exists()


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        (b"[" * 100_000, (400, "parse_error")),
        (b"[" * 10 + b"]" * 10, (400, "parse_error")),
        (b"[" + b"0," * 60_000 + b"0]", (413, "too_large")),
        (b" " * 3_000_000, (413, "too_large")),
        (b"null", (400, "invalid")),
        (b"[null]", (400, "invalid")),
        (b"", (400, "invalid")),
    ],
    ids=["endless", "deep", "wide", "long", "null", "list of null", "empty"],
)
def test_a_body_of_the_wrong_size_or_shape_is_refused(me, body, expected):
    assert refusal(me.post("events/", body)) == expected


@pytest.mark.parametrize(
    "path",
    [
        "shelves/%00/",
        "shelves/similar/?item=%00",
        "shelves/for_you/?count=" + "9" * 5000,
        "shelves/for_you/?" + "a=1&" * 2000,
        "events/?page=" + "9" * 30,
        "builds/" + "9" * 30 + "/",
        "no/such/thing/",
    ],
    ids=lambda path: path[:30],
)
def test_a_bad_address_is_refused_in_the_same_format(staff, path):
    assert refusal(Caller.of(staff).send("GET", path))[0] in (400, 404)


def test_a_form_from_another_site_cannot_post_for_a_guest(client):
    for kind in ("text/plain", "application/x-www-form-urlencoded"):
        response = client.post("/api/v1/events/", '{"item": "heat", "behaviour": "view"}', kind)
        assert refusal(response) == (415, "unsupported_media_type")


def test_a_chunked_body_is_not_taken_for_an_empty_one(me):
    response = me.post("events/", headers={"Transfer-Encoding": "chunked"})
    assert refusal(response) == (411, "length_required")


def test_a_missing_slash_redirects_without_losing_the_body(me):
    response = me.post("events", VIEW)
    assert (response.status_code, response["Location"]) == (308, "/api/v1/events/")


def test_a_fault_is_reported_and_answered_in_json(me, monkeypatch, caplog):
    monkeypatch.setattr("recommender.api.views.shelves.recommend", lambda *a, **k: 1 / 0)
    me.client.raise_request_exception = False
    response = me.send("GET", "shelves/for_you/")
    assert refusal(response) == (500, "server_error")
    assert response.exc_info[0] is ZeroDivisionError
    assert "division" not in response.text


def test_each_event_counts_against_its_sender_until_the_minute_ends(me, outsider, settings, clock):
    settings.REST_FRAMEWORK = {"DEFAULT_THROTTLE_RATES": {"recommender_write": "3/min"}}
    assert me.post("events/", [VIEW] * 3).status_code == 201
    clock.now += 20
    refused = me.post("events/", VIEW)
    assert (*refusal(refused), refused["Retry-After"]) == (429, "throttled", "40")
    assert me.get("events/")["count"] == 3
    assert Caller.of(outsider).post("events/", VIEW).status_code == 201
    clock.now += 40
    assert me.post("events/", VIEW).status_code == 201


def test_a_guest_gets_no_new_allowance_from_a_new_cookie_or_header(settings, clock):
    settings.REST_FRAMEWORK = {"DEFAULT_THROTTLE_RATES": {"recommender_write": "2/minute"}}
    guests = [Caller(**{"X-Forwarded-For": f"192.0.2.{n}"}) for n in range(3)]
    assert [guest.post("events/", VIEW).status_code for guest in guests] == [201, 201, 429]


def test_guesses_at_one_accounts_password_are_limited(owner, clock):
    guess = {"username": "owner", "password": "wrong"}
    assert [Caller().post("tokens/", guess).status_code for _ in range(6)] == [401] * 5 + [429]


def test_a_rate_that_cannot_be_read_is_named(settings):
    settings.REST_FRAMEWORK = {"DEFAULT_THROTTLE_RATES": {"recommender_read": "100/month"}}
    with pytest.raises(ImproperlyConfigured, match="'100/month'"):
        throttling.check_rates()

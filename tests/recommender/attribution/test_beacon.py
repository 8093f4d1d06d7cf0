import json

import pytest
from django.test import Client
from django.urls import reverse

from recommender import views
from recommender.models import Event, Profile

URL = reverse("recommender:beacon")


def send(client, report, **headers):
    text = report if isinstance(report, str) else json.dumps(report)
    return client.post(URL, {"report": text}, headers=headers)


def test_a_guests_view_and_dwell_go_to_one_new_profile(films, client):
    assert send(client, {"item": "toy", "view": True}).status_code == 204
    assert send(client, {"item": "toy", "dwell": 12.5}).status_code == 204
    events = Profile.objects.get().events.order_by("id").values_list("behaviour__name", "value")
    assert list(events) == [("view", 1), ("dwell", 12.5)]


@pytest.mark.parametrize(
    "report",
    [
        {"item": "toy", "behaviour": "purchase"},
        {"item": "toy", "purchase": 1},
        {"item": "toy", "view": True, "time": 0},
        {"item": "missing", "view": True},
        {"item": ["toy"], "view": True},
        {"item": "\ud800", "view": True},
        {"item": "\0", "view": True},
        {"item": "toy", "view": True, "dwell": -1},
        {"item": "toy", "dwell": float("nan")},
        {"item": "toy", "dwell": "9"},
        {"item": "toy", "dwell": 1e9},
        {"lists": {}},
        {"lists": [{}]},
        {"lists": [{"token": "made.up", "seen": [["toy", 1]]}]},
        {"lists": [{"token": "x", "seen": [["toy"]]}]},
        "[]",
        "",
        pytest.param("[" * 50_000, id="deep"),
    ],
)
def test_anything_else_is_refused_and_leaves_nothing(films, client, report):
    response = send(client, report)
    assert response.status_code == 400 and response.text
    assert not Event.objects.exists() and not Profile.objects.exists()


def test_it_needs_a_post_with_the_csrf_token(films, client):
    assert client.get(URL).status_code == 405
    assert send(Client(enforce_csrf_checks=True), {"item": "toy", "view": True}).status_code == 403


def test_an_oversized_report_is_refused(films, client):
    assert send(client, " " * views.MAX_BYTES + "{}").status_code == 413


def test_one_shoppers_flood_is_refused_without_stopping_others(films, signed_in, monkeypatch):
    monkeypatch.setattr(views, "BEACONS_PER_MINUTE", 2)
    # Enough that the turn of a minute cannot let them all through.
    codes = [send(signed_in, {"item": "toy", "view": True}).status_code for _ in range(6)]
    assert codes[0] == 204 and 429 in codes
    assert send(Client(), {"item": "toy", "view": True}).status_code == 204


def test_without_consent_nothing_is_stored(films, client):
    assert send(client, {"item": "toy", "view": True}, sec_gpc="1").status_code == 204
    assert not Profile.objects.exists()

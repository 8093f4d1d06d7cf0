import pytest

from recommender.building.rebuild import rebuild
from recommender.models import Event, Profile
from recommender.shortcuts import (
    erase,
    export_history,
    forget,
    history,
    mute,
    rating_summary,
    recommend,
    record,
    withdraw,
)
from tests.recommender.scenes import build, crowd, film, like, likes


@pytest.fixture
def movie(make_movie):
    return make_movie("A")


def test_forgetting_a_rating_does_not_revive_the_one_before(owner, movie):
    latest = record(owner, movie, "rating", 5)
    record(owner, movie, "rating", 1, time=1000)
    Event.objects.filter(pk=record(owner, movie, "rating", 2).pk).update(time=None)
    forget(owner, event_id=latest.pk)
    assert not history(owner)


@pytest.mark.parametrize("time", [1000, None])
def test_forgetting_an_old_rating_that_was_uploaded_later_keeps_the_standing_one(
    owner, movie, time
):
    record(owner, movie, "rating", 5)
    uploaded = record(owner, movie, "rating", 1)
    Event.objects.filter(pk=uploaded.pk).update(time=time)
    forget(owner, event_id=uploaded.pk)
    assert rating_summary(movie).histogram == {5: 1}


def test_forgetting_one_view_keeps_the_others_and_forgetting_the_film_does_not(owner, movie):
    first, second = (record(owner, movie, "view") for _ in range(2))
    forget(owner, event_id=second.pk)
    assert list(history(owner)) == [first]
    forget(owner, item=movie)
    assert not history(owner)


def test_nobody_can_touch_anothers_events(owner, outsider, movie):
    event = record(owner, movie, "view")
    for who in (outsider, None):
        forget(who, event_id=event.pk)
        forget(who, item=movie)
        mute(who, movie)
        erase(who)
    assert [entry["muted"] for entry in export_history(owner)] == [False]


@pytest.mark.parametrize("by_forgetting", [True, False])
def test_a_film_stays_muted_when_the_event_that_was_marked_goes(owner, movie, by_forgetting):
    tag = record(owner, movie, "tag", text="heist")
    mute(owner, movie)
    record(owner, movie, "view")
    forget(owner, event_id=tag.pk) if by_forgetting else withdraw(owner, movie, "tag")
    assert history(owner).get().muted


def test_an_erased_shopper_is_unknown_at_once_and_absent_from_the_next_build(owner):
    build(likes(**crowd("fan", 3, "A B")))
    like(owner, "A")
    record(owner, film("A"), "comment", text="My secret.")
    assert rebuild().report["shoppers"] == 4
    erase(owner)
    assert recommend(owner).source == "top_rated"
    assert not Profile.objects.filter(user=owner).exists()
    assert not Event.objects.exclude(text="").exists()
    assert rebuild().report["shoppers"] == 3


def test_the_export_has_every_act_latest_first(owner, movie):
    record(owner, movie, "rating", 4, time=86400)
    record(owner, movie, "tag", text="heist", time=0)
    common = {"item": "A", "muted": False}
    assert export_history(owner) == [
        common
        | {"behaviour": "rating", "value": 4, "time": "1970-01-02T00:00:00+00:00", "text": ""},
        common
        | {"behaviour": "tag", "value": 0, "time": "1970-01-01T00:00:00+00:00", "text": "heist"},
    ]

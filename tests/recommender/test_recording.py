import time
from datetime import UTC, datetime

import pytest

from movieshop.catalog.models import Movie
from recommender.models import Behaviour, Event, Profile
from recommender.shortcuts import (
    InvalidInput,
    history,
    items_by_key,
    rating_summary,
    record,
    tag_summary,
    tagged,
    withdraw,
)


@pytest.fixture
def movie(make_movie):
    return make_movie("A")


@pytest.mark.parametrize(
    ("behaviour", "arguments", "message"),
    [
        ("wink", {}, "Unknown behaviour"),
        ("rating", {}, "needs a value"),
        ("rating", {"value": 6}, "from 0 to 5"),
        ("rating", {"value": "good"}, "not a number"),
        ("rating", {"value": float("nan")}, "from 0 to 5"),
        ("vote", {"value": 2}, "1, -1"),
        ("bookmark", {"value": -1}, "1, or 0"),
        ("dwell", {"value": float("inf")}, "from 0 to"),
        ("view", {"value": 10**400}, "not a number"),
        ("tag", {"text": "  "}, "needs text"),
        ("comment", {"text": "a\0b"}, "NUL"),
        ("comment", {"text": "half a pair \ud83d"}, "must be text"),
        ("comment", {"text": "x" * 20_001}, "at most"),
        ("view", {"time": datetime(2999, 1, 1, tzinfo=UTC)}, "between 1970 and now"),
        ("view", {"time": float("nan")}, "between 1970 and now"),
        ("view", {"time": "yesterday"}, "between 1970 and now"),
        ("view", {"client_id": "x" * 101}, "event id"),
    ],
)
def test_a_bad_act_is_refused_and_stores_nothing(owner, movie, behaviour, arguments, message):
    with pytest.raises(InvalidInput, match=message):
        record(owner, movie, behaviour, **arguments)
    assert not Profile.objects.exists()


def test_only_a_saved_item_can_be_acted_on(owner, movie):
    movie.delete()
    for item in (movie, Movie(code="unsaved"), owner, "A"):
        with pytest.raises(InvalidInput, match="not a saved"):
            record(owner, item, "view")


def test_an_event_id_counts_once_for_each_shopper(owner, outsider, movie):
    events = [record(who, movie, "view", client_id="1") for who in (owner, owner, outsider)]
    assert events[0] == events[1] != events[2]


def test_an_act_from_a_fast_clock_does_not_outrank_the_next(owner, movie):
    record(owner, movie, "rating", 1, time=time.time() + 3600)
    record(owner, movie, "rating", 5)
    assert rating_summary(movie).mean == 5


def test_figures_count_each_persons_standing_rating(owner, outsider, staff, movie):
    record(owner, movie, "rating", 4)
    record(owner, movie, "rating", 1, time=1000)
    record(outsider, movie, "rating", 3)
    record(staff, movie, "rating", 5)
    for _ in range(2):
        withdraw(staff, movie, "rating")
    summary = rating_summary(movie)
    assert (summary.count, summary.mean, summary.histogram) == (2, 3.5, {3: 1, 4: 1})
    assert history(staff).count() == 2


def test_tags_are_counted_by_people_and_withdrawn_by_their_text(owner, outsider, movie):
    for who, text in [(owner, "Été"), (owner, "été"), (outsider, "ÉTÉ"), (outsider, "heist")]:
        record(who, movie, "tag", text=text)
    assert tag_summary(movie) == [("été", 2), ("heist", 1)]
    assert list(tagged("éTÉ")) == list(tagged("HEIST")) == [movie]
    withdraw(outsider, movie, "tag", text="heist")
    assert tag_summary(movie) == [("été", 2)]
    assert list(tagged("heist")) == list(tagged("\0")) == []


def test_a_host_can_add_a_behaviour(owner, movie):
    Behaviour.objects.create(name="trailer", kind="count")
    record(owner, movie, "trailer")
    assert Event.objects.get().value == 1


def test_keys_that_no_item_can_have_are_left_out(movie, settings):
    many = [str(n) for n in range(2000)]
    assert items_by_key(["A", "a\0", "\ud800", *many]) == {"A": movie}
    settings.RECOMMENDER = settings.RECOMMENDER | {"KEY_FIELD": "pk"}
    assert items_by_key([str(movie.pk), "A", "9" * 30]) == {str(movie.pk): movie}

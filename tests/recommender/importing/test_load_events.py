from datetime import UTC, datetime

import pytest
from django.db.models import F

from movieshop.reviews.models import Comment, Rating, Report
from recommender.models import Profile
from recommender.shortcuts import InvalidInput, load_events

THEN = datetime(2021, 2, 1, 12, 30, 5, 123456, tzinfo=UTC)


@pytest.fixture
def ratings(owner, outsider, make_movie):
    heat = make_movie("heat")
    Rating.objects.create(user=owner, movie=heat, stars=4.5, time=THEN)
    Rating.objects.create(user=outsider, movie=heat, stars=2, time=THEN)
    return Rating.objects.order_by("pk")


def test_rows_become_events_of_their_accounts_once(ratings, stored):
    for added in (2, 0):
        assert (
            load_events(ratings, "rating", item="movie", value="stars", time="time").added == added
        )
    assert stored("profile__user__username", "item__key", "value", "time") == [
        ("owner", "heat", 4.5, THEN.timestamp()),
        ("outsider", "heat", 2, THEN.timestamp()),
    ]
    assert not Profile.objects.exclude(outside_id=None).exists()


def test_filters_slices_and_annotations_are_honoured(ratings, stored):
    load_events(ratings.annotate(half=F("stars") / 2)[1:], "rating", item="movie", value="half")
    assert stored("value") == [1]


def test_lookups_may_span_relations_and_empty_words_are_left_out(owner, make_movie, stored):
    for text in ("Superb", " "):
        comment = Comment.objects.create(user=owner, movie=make_movie(text), text=text)
        Report.objects.create(user=owner, comment=comment)
    load_events(
        Report.objects.all(),
        "comment",
        user="comment__user",
        item="comment__movie",
        text="comment__text",
    )
    assert stored("text") == ["Superb"]


def only_owner(request, user):
    return user.username == "owner"


def test_accounts_without_consent_are_left_out(ratings, stored, settings):
    settings.RECOMMENDER = {
        **settings.RECOMMENDER,
        "CONSENT": "tests.recommender.importing.test_load_events.only_owner",
    }
    result = load_events(ratings, "purchase", item="movie")
    assert (result.added, result.without_consent) == (1, 1)
    assert Profile.objects.get().user.username == "owner"


@pytest.mark.parametrize(
    ("lookups", "message"),
    [
        ({}, "`item` must be a lookup that leads from reviews.Rating to catalog.Movie"),
        ({"item": "movie", "user": "movie"}, "`user` must be a lookup"),
        ({"item": "movie", "value": "score"}, "Cannot resolve keyword 'score'"),
        ({"item": "movie"}, "a rating needs a value"),
    ],
)
def test_a_wrong_lookup_is_explained(ratings, lookups, message):
    with pytest.raises(InvalidInput, match=message):
        load_events(ratings, "rating", **lookups)

from datetime import UTC, datetime
from random import Random

import pytest
from django.core.exceptions import PermissionDenied

from movieshop.reviews import actions
from movieshop.reviews.models import MAX_TAGS_PER_MOVIE
from recommender.shortcuts import InvalidInput, history, rating_summary
from tests.movieshop.pages import acts

LONG_AGO = datetime(2015, 3, 1, tzinfo=UTC)


@pytest.fixture
def heat(make_movie):
    return make_movie("heat")


@pytest.mark.parametrize(
    ("act", "arguments", "rows"),
    [
        (actions.rate, {"stars": 4}, "ratings"),
        (actions.vote, {"value": -1}, "votes"),
        (actions.bookmark, {}, "bookmarks"),
        (actions.tag, {"text": "tense"}, "tags"),
        (actions.comment, {"text": "Tense."}, "comments"),
    ],
)
def test_an_act_makes_one_dated_row_and_one_event_however_often(owner, heat, act, arguments, rows):
    for _ in range(2):
        act(who=owner, movie=heat, time=LONG_AGO, **arguments)
    assert getattr(owner, rows).get().time == history(owner).get().when == LONG_AGO


def test_an_uploaded_rating_does_not_replace_a_later_one(owner, heat):
    actions.rate(who=owner, movie=heat, stars=2)
    actions.rate(who=owner, movie=heat, stars=5, time=LONG_AGO)
    assert owner.ratings.get().stars == rating_summary(heat).mean == 2


def test_the_row_is_not_kept_when_its_event_is_refused(owner, heat):
    with pytest.raises(InvalidInput):
        actions.rate(who=owner, movie=heat, stars=4, time=datetime(2999, 1, 1, tzinfo=UTC))
    assert not owner.ratings.exists()


def test_rows_and_events_agree_after_any_run_of_ratings(owner, heat):
    chance = Random(1)
    for _ in range(40):
        if stars := chance.choice([None, 0.5, 3, 5]):
            actions.rate(who=owner, movie=heat, stars=stars)
        else:
            actions.unrate(who=owner, movie=heat)
        assert rating_summary(heat).mean == stars
        assert [rating.stars for rating in owner.ratings.all()] == ([stars] if stars else [])


@pytest.mark.parametrize(
    ("act", "arguments"),
    [
        (actions.rate, {"stars": 0}),
        (actions.rate, {"stars": 4.2}),
        (actions.rate, {"stars": float("nan")}),
        (actions.vote, {"value": 2}),
        (actions.tag, {"text": "  "}),
        (actions.tag, {"text": "x" * 51}),
        (actions.comment, {"text": "x" * 10_001}),
        (actions.comment, {"text": "a\0b"}),
    ],
)
def test_bad_input_is_refused(owner, heat, act, arguments):
    with pytest.raises(InvalidInput):
        act(who=owner, movie=heat, **arguments)
    assert acts(owner) == []


def test_tags_stop_at_their_limit(owner, heat):
    for number in range(MAX_TAGS_PER_MOVIE):
        actions.tag(who=owner, movie=heat, text=str(number))
    with pytest.raises(InvalidInput, match="at most"):
        actions.tag(who=owner, movie=heat, text="one more")
    assert owner.tags.count() == MAX_TAGS_PER_MOVIE


def test_only_the_author_changes_a_comment(owner, outsider, heat):
    comment = actions.comment(who=owner, movie=heat, text="Mine.")
    with pytest.raises(PermissionDenied):
        actions.edit_comment(who=outsider, comment=comment, text="Theirs.")
    with pytest.raises(PermissionDenied):
        actions.delete_comment(who=outsider, comment=comment)

from math import log1p, nan

import numpy as np
import pytest

from recommender.engine.denoising import OWNED, RATED
from recommender.engine.events import Noise
from recommender.engine.preferences import preferences
from tests.recommender.engine.acts import (
    NAMES,
    Act,
    events_of,
    preferences_of,
    random_acts,
    scheme_with,
)

TIGHT = Noise(burst_per_minute=8, crawler_views=40)


def squashed(total):
    return total / (1 + abs(total))


def liking(*acts, scheme=None):
    [value] = preferences_of(acts, scheme).value
    return value


def listed(cells):
    pairs = zip(cells.user.tolist(), cells.item.tolist(), cells.value.tolist(), strict=True)
    return [pair for pair in pairs if pair[2]]


@pytest.mark.parametrize(
    ("acts", "total"),
    [
        ([Act("rating", 5)], 2),
        ([Act("rating", 1)], 2 * -1.5 / 2.5),
        ([Act("rating", 2.5)], 0),
        ([Act("rating", 4), Act("rating", 5)], 2),
        ([Act("vote", 1), Act("vote", -1)], -1.5),
        ([Act("bookmark"), Act("bookmark")], 0.8),
        ([Act("purchase", 12), Act("purchase", 1)], 1.2),
        ([Act("tag", -0.5)], 0.6 * -0.5),
        ([Act("tag", 0)], 0.6 * 0.3),
        ([Act("rating", 5), Act("purchase"), Act("view"), Act("dwell", 30)], 2 + 1.2 + 0.3 + 0.3),
    ],
)
def test_a_preference_is_the_squashed_sum_of_its_weighted_parts(acts, total):
    assert liking(*acts) == pytest.approx(squashed(total))


def test_views_are_damped_and_dwell_is_capped_before_each_is_divided_by_its_maximum():
    views = [Act("view", 1, item=0), Act("view", 4, item=1), Act("view", 5, item=1)]
    dwell = [Act("dwell", 60, item=2), Act("dwell", 1000, item=3), Act("dwell", 900, item=3)]
    expected = 0.3 * np.array([log1p(1) / log1p(9), 1, 60 / 600, 1])
    assert preferences_of(views + dwell).value == pytest.approx(squashed(expected))


def test_a_rating_at_a_neutral_point_that_floats_cannot_hold_is_neither_like_nor_dislike():
    assert liking(Act("rating", 2.7), scheme=scheme_with(neutral_rating=2.7)) == 0


@pytest.mark.parametrize("dislike", [Act("rating", 2, 500), Act("vote", -1, 500)])
def test_a_dislike_outweighs_the_purchase_and_views_before_it(dislike):
    before = [Act("view", 9, 0), Act("dwell", 90, 90), Act("bookmark", 1, 95)]
    assert liking(*before, Act("purchase", 1, 99), dislike) == liking(dislike) < 0


@pytest.mark.parametrize("time", [nan, 500])
def test_a_dislike_outweighs_a_purchase_that_is_later_only_in_the_file(time):
    assert liking(Act("rating", 2, time), Act("purchase", 1, time)) < 0


def test_buying_an_item_after_disliking_it_counts():
    assert liking(Act("rating", 2, 0), Act("purchase", 1, 500)) > 0


@pytest.mark.parametrize("people", [1, 5, 50])
@pytest.mark.parametrize(
    "flood",
    [
        lambda user: [Act("view", 100_000, user=user)],
        lambda user: [Act("view", user=user)] * 100_000,
        lambda user: [Act("view", 1, 60.0 * n, item=n % 2, user=user) for n in range(100_000)],
    ],
    ids=["in one event", "with no times", "too slowly to be a crawler"],
)
def test_one_account_with_100_000_views_does_not_flatten_the_others(people, flood):
    acts = [Act("view", 1 + 2 * item, 0, item, user) for user in range(people) for item in (0, 1)]
    alone, flooded = preferences_of(acts), preferences_of(acts + flood(people))
    assert flooded.value[: len(alone.value)].tolist() == alone.value.tolist()
    assert flooded.value.max() == alone.value.max()


def test_weight_0_leaves_an_item_owned_and_its_stars_known():
    scheme = scheme_with({"purchase": 0, "rating": 0})
    cells = preferences_of([Act("purchase"), Act("rating", 4)], scheme)
    assert [*cells.value, *cells.state, *cells.stars] == [0, OWNED | RATED, 4]


@pytest.mark.parametrize("name", NAMES)
@pytest.mark.parametrize("seed", range(6))
def test_weight_0_is_as_if_the_behaviour_had_never_been_recorded(name, seed):
    acts = [act._replace(marks=0) for act in random_acts(seed)]
    without = [act for act in acts if act.behaviour != name]
    ignored = preferences_of(acts, scheme_with({name: 0}, noise=TIGHT))
    assert listed(ignored) == listed(preferences_of(without, scheme_with(noise=TIGHT)))


@pytest.mark.parametrize("seed", range(10))
def test_a_request_reads_a_shopper_exactly_as_the_rebuild_did(seed):
    acts, scheme = random_acts(seed), scheme_with({"view": 100, "vote": 100}, noise=TIGHT)
    everyone = preferences_of(acts, scheme)
    assert (abs(everyone.value) <= 1).all()
    for user in range(everyone.users):
        own = events_of([act._replace(user=0) for act in acts if act.user == user])
        alone = preferences(own, scheme, users=1, items=everyone.items, scales=everyone.scales)
        assert listed(alone) == listed(everyone.of(user))


def test_no_events_give_an_empty_matrix():
    cells = preferences(events_of([]), scheme_with(), users=0, items=0)
    assert cells.matrix(cells.value).shape == (0, 0)
    assert np.isfinite(cells.scales).all()

from collections import Counter
from math import log1p, nan

import numpy as np
import pytest

from recommender.engine.denoising import CROWD, MUTED, OWNED, RATED, REFUSED, RULES, denoise
from recommender.engine.events import IMPORT, MUTE, Noise
from tests.recommender.engine import plain_denoising
from tests.recommender.engine.acts import (
    NAMES,
    Act,
    events_of,
    random_acts,
    scheme_with,
    sizes_of,
)


def cells_of(acts, scheme=None):
    return denoise(events_of(acts), scheme or scheme_with(), **sizes_of(acts))


def dropped_in(cells):
    return {rule: n for rule, n in zip(RULES, cells.dropped.tolist(), strict=True) if n}


def totals_in(cells):
    return {name: n for name, n in zip(NAMES, cells.raw.sum(0).tolist(), strict=True) if n}


def run_of(behaviour, count, *, every, value=1, marks=0):
    """One act on each of `count` items."""
    return [Act(behaviour, value, n * every, item=n, marks=marks) for n in range(count)]


CASES = {
    "a reload": ([Act("view", 1, 0), Act("view", 1, 2)], {"view": log1p(1)}, {"repeats": 1}),
    "a second visit": ([Act("view", 1, 0), Act("view", 1, 5)], {"view": log1p(2)}, {}),
    "a quick change of mind": ([Act("rating", 4, 0), Act("rating", 5, 1)], {"rating": 2.5}, {}),
    "three tags at once": (
        [Act("tag", 0, 0), Act("tag", 0, 0), Act("tag", -0.75, 0)],
        {"tag": -0.25},
        {},
    ),
    "a slip": ([Act("bookmark", 1, 0), Act("bookmark", 0, 3)], {}, {"undone": 1}),
    "a later withdrawal": ([Act("vote", 1, 0), Act("vote", 0, 3600)], {}, {}),
    "a slip, then the same act": (
        [Act("vote", 1, 0), Act("vote", 0, 1), Act("vote", 1, 2)],
        {"vote": 1},
        {"undone": 1},
    ),
    "a bounce": ([Act("view", 1, 0), Act("dwell", 1, 1)], {}, {"bounces": 2}),
    "a bounce after a real visit": (
        [Act("view", 1, 0), Act("dwell", 50, 50), Act("view", 1, 900), Act("dwell", 1, 901)],
        {"view": log1p(1), "dwell": 50},
        {"bounces": 2},
    ),
    "a glance back at the tab": (
        [Act("view", 1, 0), Act("dwell", 20, 20), Act("dwell", 1, 40)],
        {"view": log1p(1), "dwell": 20},
        {"bounces": 1},
    ),
    "a tab left open": (
        [Act("view", 1, 0), Act("dwell", 7200, 7200)],
        {"view": log1p(1)},
        {"idle_tabs": 1},
    ),
    "a refund": ([Act("purchase", 1, 0), Act("purchase", 0, 9e5)], {}, {"refunds": 1}),
    "a purchase after a refund": (
        [Act("purchase", 1, 0), Act("purchase", 0, 100), Act("purchase", 3, 200)],
        {"purchase": 1},
        {"refunds": 1},
    ),
    "a burst of views": (run_of("view", 121, every=0.1), {}, {"bursts": 121}),
    "views at the limit": (run_of("view", 120, every=0.1), {"view": 120 * log1p(1)}, {}),
    "a burst of votes": (run_of("vote", 300, every=0.1), {}, {"bursts": 300}),
    "a crawler": (run_of("view", 2001, every=10), {}, {"crawlers": 2001}),
    "years of views": (run_of("view", 3000, every=9000), {"view": 3000 * log1p(1)}, {}),
    "fifty ratings in a sitting": (run_of("rating", 50, every=1, value=4.5), {"rating": 100}, {}),
    "an imported history": (
        run_of("rating", 3000, every=0.01, value=4.5, marks=IMPORT),
        {"rating": 6000},
        {},
    ),
    "ratings sent in one go": (run_of("rating", 500, every=0, value=4.5), {"rating": 1000}, {}),
    "a big order": (run_of("purchase", 500, every=0.01), {"purchase": 500}, {}),
    "views with only a date": (run_of("view", 500, every=0), {"view": 500 * log1p(1)}, {}),
    "views with no time": ([Act("view")] * 5000, {"view": log1p(5000)}, {}),
}


@pytest.mark.parametrize(("acts", "totals", "dropped"), CASES.values(), ids=CASES)
def test_each_rule_drops_its_noise_and_nothing_else(acts, totals, dropped):
    cells = cells_of(acts)
    assert totals_in(cells) == pytest.approx(totals, rel=1e-4)
    assert dropped_in(cells) == dropped


def test_what_was_rated_or_refused_in_a_burst_is_still_not_offered_again():
    cells = cells_of(
        run_of("rating", 200, every=0.1, value=5) + run_of("vote", 200, every=0.1, value=-1)
    )
    assert not cells.raw.any()
    assert np.isnan(cells.stars).all()
    assert cells.state.tolist() == [RATED | REFUSED] * 200


def test_a_crawlers_purchase_counts_and_other_people_are_untouched():
    others = [Act("purchase", 1, 5), Act("view", 1, 5, user=1)]
    cells = cells_of(run_of("view", 2500, every=1) + others)
    assert totals_in(cells) == pytest.approx({"purchase": 1, "view": log1p(1)})


def test_the_latest_act_goes_by_time_and_an_unknown_time_is_long_ago():
    cells = cells_of([Act("rating", 5, 200), Act("rating", 1, 100), Act("rating", 2, nan)])
    assert cells.stars.tolist() == [5]


def test_a_muted_item_says_nothing_but_stays_owned():
    cells = cells_of([Act("purchase", 1, 0, marks=MUTE), Act("view", 1, 100)])
    assert not cells.raw.any()
    assert cells.state.tolist() == [OWNED | MUTED]


@pytest.mark.parametrize("seed", range(60))
def test_the_kernel_agrees_with_its_plain_twin(seed):
    acts = random_acts(seed, count=[30, 150, 400][seed % 3])
    weights = {NAMES[seed % len(NAMES)]: 0} if seed % 2 else {}
    scheme = scheme_with(weights, noise=Noise(burst_per_minute=8, crawler_views=40))
    cells, (expected, dropped) = cells_of(acts, scheme), plain_denoising.denoise(acts, scheme)
    assert Counter(dropped_in(cells)) == dropped
    for user, theirs in expected.items():
        own = slice(*cells.indptr[user : user + 2])
        assert cells.item[own].tolist() == [cell[0] for cell in theirs]
        for n, (_, raw, *rest) in enumerate(theirs, own.start):
            np.testing.assert_allclose(cells.raw[n], raw, rtol=1e-6)
            np.testing.assert_array_equal([cells.stars[n], cells.time[n], cells.state[n]], rest)


def test_the_random_histories_set_off_every_rule():
    scheme = scheme_with(noise=Noise(burst_per_minute=8, crawler_views=40))
    assert sum(cells_of(random_acts(seed), scheme).dropped for seed in range(20))[:CROWD].all()

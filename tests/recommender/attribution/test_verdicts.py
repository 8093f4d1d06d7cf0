"""Seeded simulations of whole A/B tests, in which the manager looks every day."""

import numpy as np
import pytest
from scipy.stats import ttest_ind

from recommender.attribution.seeds import in_variant
from recommender.attribution.verdicts import Sample, Verdict, interval, judge

DAYS, SHOPPERS, TESTS = 14, 2800, 1000
WINS = (Verdict.A_WINS, Verdict.B_WINS)


def run(rng, *, goal, lift):
    """The first verdict. Shoppers differ: some come twenty times, and some click on anything."""
    on_b = rng.random(SHOPPERS) < 0.5
    visits, keenness = rng.geometric(0.3, SHOPPERS), rng.beta(0.5, 8, SHOPPERS)
    acts = rng.binomial(visits, np.minimum(keenness * np.where(on_b, lift, 1), 1))
    outcomes = acts * rng.lognormal(2, 0.6, SHOPPERS) if goal == "revenue" else 1.0 * (acts > 0)
    for day in range(1, DAYS + 1):
        so_far, side = outcomes[: SHOPPERS * day // DAYS], on_b[: SHOPPERS * day // DAYS]
        verdict = judge(Sample.of(so_far[~side]), Sample.of(so_far[side]), finished=day == DAYS)
        if verdict != Verdict.TOO_EARLY:
            return verdict
    raise AssertionError("a finished test of this size has a verdict")


@pytest.mark.parametrize("goal", ["click", "revenue"])
def test_identical_sides_get_a_winner_about_one_time_in_twenty(goal):
    rng = np.random.default_rng(0)
    share = np.mean([run(rng, goal=goal, lift=1) in WINS for _ in range(TESTS)])
    print(f"A/A, {goal}: {share:.1%}")
    assert 0.03 < share < 0.07


@pytest.mark.parametrize("goal", ["click", "revenue"])
def test_a_planted_lift_is_found_and_never_for_the_wrong_side(goal):
    rng = np.random.default_rng(1)
    verdicts = [run(rng, goal=goal, lift=1.5) for _ in range(TESTS // 5)]
    print(f"Lift, {goal}: {verdicts.count(Verdict.B_WINS) / len(verdicts):.1%}")
    assert verdicts.count(Verdict.B_WINS) > 0.8 * len(verdicts)
    assert Verdict.A_WINS not in verdicts


def test_the_interval_is_welchs():
    rng = np.random.default_rng(2)
    a, b = rng.exponential(1, 150), rng.exponential(3, 110)
    expected = ttest_ind(b, a, equal_var=False).confidence_interval()
    assert interval(Sample.of(a), Sample.of(b)) == pytest.approx(tuple(expected))


@pytest.mark.parametrize(
    ("a", "b"),
    [([], []), ([0] * 99, [1] * 99), ([0] * 500, [0] * 490 + [1] * 10), ([0] * 500, [0] * 500)],
)
def test_too_few_shoppers_or_acts_give_no_verdict(a, b):
    sides = (Sample.of(np.array(side, float)) for side in (a, b))
    assert judge(*sides, finished=True) == Verdict.TOO_EARLY


def test_each_test_halves_the_shoppers_afresh():
    first, second = (np.array([in_variant(seed, n) for seed in range(10_000)]) for n in (1, 2))
    assert first.mean() == pytest.approx(0.5, abs=0.02)
    assert (first == second).mean() == pytest.approx(0.5, abs=0.02)

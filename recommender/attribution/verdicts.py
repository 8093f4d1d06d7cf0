"""Judging an A/B test from one outcome for each shopper.

The interval is Welch's, for the difference of two means. Looking every day and stopping at the
first 95% result would crown a false winner far more than one time in twenty. So before its
planned end a test needs p < 0.0001 (the Haybittle-Peto rule), and only at the end p < 0.05.
"""

from enum import StrEnum
from typing import NamedTuple

import numpy as np
from scipy.special import stdtrit

#: On each side. With fewer, or with fewer who did anything, the interval cannot be trusted.
FEWEST_SHOPPERS = 100
FEWEST_SUCCESSES = 20
FINAL_LEVEL, EARLY_LEVEL = 0.05, 0.0001


class Verdict(StrEnum):
    TOO_EARLY = "too_early"
    NO_DIFFERENCE = "no_difference"
    A_WINS = "a_wins"
    B_WINS = "b_wins"


class Sample(NamedTuple):
    """One side's outcomes, in brief."""

    shoppers: int
    successes: int
    mean: float
    #: The standard error of the mean.
    error: float

    @classmethod
    def of(cls, outcomes: np.ndarray) -> "Sample":
        count = len(outcomes)
        mean = float(outcomes.mean()) if count else 0.0
        error = float(outcomes.std(ddof=1) / count**0.5) if count > 1 else 0.0
        return cls(count, int(np.count_nonzero(outcomes)), mean, error)


def enough(a: Sample, b: Sample) -> bool:
    fewest = min(a.shoppers, b.shoppers)
    return fewest >= FEWEST_SHOPPERS and a.successes + b.successes >= FEWEST_SUCCESSES


def interval(a: Sample, b: Sample, level: float = FINAL_LEVEL) -> tuple[float, float]:
    """For B's mean less A's. Each side needs two shoppers."""
    difference, variance = b.mean - a.mean, a.error**2 + b.error**2
    if variance == 0:
        return difference, difference
    freedom = variance**2 / sum(side.error**4 / (side.shoppers - 1) for side in (a, b))
    margin = float(stdtrit(freedom, 1 - level / 2)) * variance**0.5
    return difference - margin, difference + margin


def judge(a: Sample, b: Sample, *, finished: bool) -> Verdict:
    """`finished` says that the test ran for as long as was planned."""
    if not enough(a, b):
        return Verdict.TOO_EARLY
    low, high = interval(a, b, FINAL_LEVEL if finished else EARLY_LEVEL)
    if low > 0:
        return Verdict.B_WINS
    if high < 0:
        return Verdict.A_WINS
    return Verdict.NO_DIFFERENCE if finished else Verdict.TOO_EARLY

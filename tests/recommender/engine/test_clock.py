from math import nan

import numpy as np
import pytest

from recommender.engine.clock import DAY, days_ago


@pytest.mark.parametrize(
    ("days", "ago"),
    [
        ([10, 10.5, 11, 10], [1, 0.5, 0, 1]),
        ([10, 10.5, 4000], [1.5, 1, 0]),
        ([nan, 10, 11], [1, 1, 0]),
        ([nan, nan], [0, 0]),
        ([], []),
    ],
)
def test_the_clock_skips_idle_gaps_and_takes_unknown_times_as_oldest(days, ago):
    assert days_ago(np.array(days) * DAY).tolist() == ago

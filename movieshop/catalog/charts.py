"""Figures shaped for the small SVG charts on pages."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from movieshop.reviews.models import STARS


class Bar(NamedTuple):
    label: Any
    value: float
    #: Whole per cent of the longest bar.
    length: int


def bars(values: Sequence[tuple[Any, float]]) -> list[Bar]:
    longest = max((value for _label, value in values), default=0) or 1
    return [Bar(label, value, round(100 * value / longest)) for label, value in values]


def star_bars(histogram: Mapping[float, int]) -> list[Bar]:
    """One bar for each half star. An imported rating off that scale joins the nearest."""
    counts = dict.fromkeys(STARS, 0)
    for stars, count in histogram.items():
        counts[min(STARS, key=lambda step: abs(step - stars))] += count
    return bars(list(counts.items()))

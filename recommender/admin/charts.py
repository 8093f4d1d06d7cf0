"""Charts, described as the JSON that console.js draws."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

Chart = dict[str, Any]


def bar_chart(
    labels: Sequence[Any], series: Mapping[str, Sequence[float]], **options: bool
) -> Chart | None:
    """Several series are stacked. The options are `horizontal` and `percent`."""
    if not labels:
        return None
    lines = [{"label": label, "data": list(values)} for label, values in series.items()]
    return {"labels": [str(label) for label in labels], "series": lines, **options}


def interval_chart(bars: Iterable[tuple[str, float, float]], **options: bool) -> Chart | None:
    """A bar for each label and mean, with a whisker as long as its margin on each side."""
    bars = list(bars)
    means = {"": [mean for _, mean, _ in bars]}
    chart = bar_chart([bar[0] for bar in bars], means, horizontal=True, **options)
    return chart and chart | {"ranges": [[max(0, mean - m), mean + m] for _, mean, m in bars]}


def score_chart(rows: Iterable[Mapping[str, Any]]) -> Chart | None:
    return interval_chart((row["label"], row["mean"], row["margin"]) for row in rows)

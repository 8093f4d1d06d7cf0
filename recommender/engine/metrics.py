"""How good lists are, given what shoppers went on to want."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

SHELF = 10
#: A history of up to this many items is short.
SHORT_HISTORY = 10


def discounts(count: int) -> np.ndarray:
    return 1 / np.log2(np.arange(count) + 2)


def accuracy(shown: Sequence[int], wanted: Iterable[int], *, k: int = SHELF) -> dict[str, float]:
    """Precision, recall and NDCG of the first k."""
    truth = set(wanted)
    hits = np.array([item in truth for item in shown[:k]], bool)
    gain = discounts(len(hits))[hits].sum() / discounts(min(k, len(truth))).sum()
    return {"precision": hits.sum() / k, "recall": hits.sum() / len(truth), "ndcg": gain}


def mean_and_error(values: np.ndarray, shoppers: np.ndarray) -> dict[str, float]:
    """The standard error is by shopper, since one shopper's cases are not independent."""
    mean = float(values.mean())
    residuals = np.bincount(np.unique(shoppers, return_inverse=True)[1], values - mean)
    return {"mean": mean, "error": float(np.linalg.norm(residuals) / len(values))}


def summarise(
    lists: Sequence[Sequence[int]],
    wanted: Sequence[np.ndarray],
    *,
    shoppers: np.ndarray,
    history_sizes: np.ndarray,
    likes: np.ndarray,
) -> dict[str, Any]:
    """`likes` counts, for each item, the people who liked it in the training data.

    coverage         the share of liked items that some list shows
    novelty          the mean of -log2(the item's share of all likes), in bits
    popularity_bias  the mean likes of what is shown over that of what was wanted
    """
    scored = [accuracy(*case) for case in zip(lists, wanted, strict=True)]
    columns = {name: np.array([case[name] for case in scored]) for name in scored[0]}
    summary: dict[str, Any] = {name: mean_and_error(v, shoppers) for name, v in columns.items()}
    short = history_sizes <= SHORT_HISTORY
    for name, part in (("ndcg_short", short), ("ndcg_long", ~short)):
        summary[name] = (
            mean_and_error(columns["ndcg"][part], shoppers[part]) if part.any() else None
        )
    shown = np.array([item for items in lists for item in items], int)
    truth, count = np.concatenate(wanted), max(len(shown), 1)
    return summary | {
        "coverage": min(1.0, len(np.unique(shown)) / max(int(np.count_nonzero(likes)), 1)),
        "novelty": float(-np.log2((likes[shown] + 1) / (likes.sum() + len(likes))).sum() / count),
        "popularity_bias": float(likes[shown].sum() / count / max(likes[truth].mean(), 1e-9)),
    }

"""Keeping near-identical items, such as sequels, from crowding a list."""

import numpy as np
from numba import njit

from .content import Content

#: No more than `MOST_KIN` near-identical items stand in any `WINDOW` places in a row.
WINDOW, MOST_KIN = 5, 2


def spread_out(items: np.ndarray, content: Content, *, count: int, variety: float) -> np.ndarray:
    """The first `count` places of a new order for `items`, which are best first.

    Nothing is dropped: an item only waits until it has room. More variety counts looser
    matches as near-identical.
    """
    if variety == 0:
        return np.arange(min(count, len(items)))
    vectors, threshold = content.vectors, 0.6 - 0.55 * variety**0.5
    return _spread_out(items, vectors.indptr, vectors.indices, vectors.data, count, threshold)


@njit(nogil=True, cache=True)
def _spread_out(
    items: np.ndarray,
    indptr: np.ndarray,
    features: np.ndarray,
    weights: np.ndarray,
    count: int,
    threshold: float,
) -> np.ndarray:
    order, taken = np.empty(min(count, len(items)), np.int64), np.zeros(len(items), np.bool_)
    first = 0
    for n in range(len(order)):
        while taken[first]:
            first += 1
        order[n] = first
        for place in range(first, len(items)):
            if taken[place]:
                continue
            kin = 0
            for earlier in order[max(0, n - WINDOW + 1) : n]:
                a, b, cosine = indptr[items[place]], indptr[items[earlier]], 0.0
                while a < indptr[items[place] + 1] and b < indptr[items[earlier] + 1]:
                    if features[a] == features[b]:
                        cosine += weights[a] * weights[b]
                    a, b = a + (features[a] <= features[b]), b + (features[b] <= features[a])
                kin += cosine >= threshold
            if kin < MOST_KIN:
                order[n] = place
                break
        taken[order[n]] = True
    return order

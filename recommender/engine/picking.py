"""Choosing the best few of many scores, for callers that have no shortlist of their own."""

import numpy as np
from numba import njit

from .selection import POSITIVE, Shortlist, keep_best


@njit(nogil=True, cache=True)
def best(scores: np.ndarray, count: int) -> np.ndarray:
    """The places of the `count` highest positive float32 scores, in order of place."""
    size = len(scores)
    rows = np.empty((5, size + 1), np.int32)
    space = Shortlist(rows[0], rows[1], rows[2], rows[3], rows[4])
    # Positive floats sort as their bits do.
    bits = scores.view(np.int32)
    for place in range(size):
        space.keys[place], space.ids[place] = bits[place], place
    return space.best_ids[: keep_best(space, space.ids, size, count, POSITIVE)].copy()

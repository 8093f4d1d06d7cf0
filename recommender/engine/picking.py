"""Choosing the best few of many scores."""

import numpy as np
from numba import njit


@njit(nogil=True, cache=True)
def best(scores: np.ndarray, count: int) -> np.ndarray:
    """The places of the `count` highest positive float32 scores, in order of place.

    Positive floats sort as their bits do, so a histogram of the leading bits finds the cut
    without sorting. Ties at the cut go to the lower place.
    """
    bits = scores.view(np.int32)
    floor, room = 0, count
    if len(scores) > count:
        tally = np.empty(2048, np.int32)
        for shift in (20, 9):
            tally[:] = 0
            for b in bits:
                if b > 0 and b >> (shift + 11) == floor >> (shift + 11):
                    tally[(b >> shift) & 2047] += 1
            bucket = 2047
            while bucket > 0 and tally[bucket] < room:
                room -= tally[bucket]
                bucket -= 1
            floor |= bucket << shift
    chosen, found = np.empty(min(count, len(scores)), np.int32), 0
    for place in range(len(bits)):
        if bits[place] >= max(floor, 1):
            if bits[place] >> 9 == floor >> 9:
                if room == 0:
                    continue
                room -= 1
            chosen[found] = place
            found += 1
    return chosen[:found]

"""Picks the k best of a row of scores, with ties going to the lower id.

A heap spends its time on mispredicted branches. Here scores become integer keys in the same
order, and the k-th largest is found by bisection: each probe is one vectorised count.
"""

from typing import NamedTuple

import numpy as np

from recommender.engine.compiling import int64, step, uint64

# Below the key of every score, minus infinity included.
REJECTED = -(2**31)
# The key of the smallest positive score.
POSITIVE = 1
# The longest list that `write_by_id` sorts.
SORTED_UP_TO = 512


class Shortlist(NamedTuple):
    """Working space: `keys` and `ids` go in, `best_keys` and `best_ids` come out."""

    keys: np.ndarray
    ids: np.ndarray
    best_keys: np.ndarray
    best_ids: np.ndarray
    spare: np.ndarray


def new_shortlist(size: int) -> Shortlist:
    # Branch-free loops write one place past the last entry that they keep.
    return Shortlist(*np.empty((5, size + 1), np.int32))


def floor_key(threshold: float | None) -> int:
    """The lowest key at or above `threshold`; without one, the lowest positive key."""
    if threshold is None:
        return POSITIVE
    with np.errstate(over="ignore"):
        return max(int(to_key.py_func(threshold)), POSITIVE if threshold > 0 else REJECTED + 1)


@step
def to_key(score: float) -> np.int32:
    """Round to float32, and give an integer that sorts as the score does."""
    bits = np.float32(np.float32(score) + np.float32(0)).view(np.int32)  # Adding 0 clears -0.
    return np.int32(bits ^ ((bits >> 31) & 0x7FFFFFFF))


@step
def to_score(key: int) -> np.float32:
    return np.int32(key ^ ((key >> 31) & 0x7FFFFFFF)).view(np.float32)


@step
def _count_from(keys: np.ndarray, size: int, pivot: int) -> np.int32:
    count, least = np.int32(0), np.int32(pivot)
    for at in range(size):
        count = np.int32(count + np.int32(keys[at] >= least))
    return count


@step
def _cut(keys: np.ndarray, size: int, k: int, floor: int, slack: int) -> int:
    """A key from `floor` up that k to k + `slack` keys reach, or else the k-th largest key."""
    lowest, highest = np.int32(2**31 - 1), np.int32(REJECTED)
    for at in range(size):
        lowest, highest = min(lowest, keys[at]), max(highest, keys[at])
    low, high = max(int64(lowest), floor), int64(highest)
    while low < high:
        middle = (low + high + 1) >> 1
        count = _count_from(keys, size, middle)
        if k <= count <= k + slack:
            return middle
        low, high = (middle, high) if count > k else (low, middle - 1)
    return low


@step
def _gather(
    keys: np.ndarray, ids: np.ndarray, start: int, stop: int, floor: int, to: Shortlist, kept: int
) -> int:
    for at in range(uint64(start), uint64(stop)):
        key = keys[at]
        to.best_keys[uint64(kept)], to.best_ids[uint64(kept)] = key, ids[at]
        kept += key >= floor
    return kept


@step
def _sift(space: Shortlist, ids: np.ndarray, size: int, k: int, floor: int) -> int:
    """Keep a few more than the k best, looking at most keys only once, in vectors.

    Keys are dealt into groups. If k groups peak at or above some key, nothing below it can be
    among the k best, and the other groups need no second look.
    """
    keys, peaks = space.keys, space.spare
    depth = int(np.sqrt(size / k))
    if depth < 2:
        return _gather(keys, ids, int64(0), size, floor, space, int64(0))
    groups = size // depth
    for group in range(groups):
        peaks[group] = keys[group]
    for layer in range(1, depth):
        layer_keys = keys[layer * groups :]
        for group in range(groups):
            peaks[group] = max(peaks[group], layer_keys[group])
    floor = _cut(peaks, groups, k, floor, k // 8)
    chosen = 0
    for group in range(groups):
        peak = peaks[group]
        peaks[uint64(chosen)] = group
        chosen += peak >= floor
    kept = int64(0)
    for layer in range(depth):
        for place in range(chosen):
            at = uint64(layer * groups + peaks[place])
            key = keys[at]
            space.best_keys[uint64(kept)], space.best_ids[uint64(kept)] = key, ids[at]
            kept += key >= floor
    return _gather(keys, ids, depth * groups, size, floor, space, kept)


@step
def keep_best(space: Shortlist, ids: np.ndarray, size: int, k: int, floor: int) -> int:
    """Of the first `size` keys, keep the k best that reach `floor`, and return how many.

    `ids` names the keys. What is kept stays in the order in which it came.
    """
    size = _sift(space, ids, size, k, floor)
    if size <= k:
        return size
    keys, ids, tied = space.best_keys, space.best_ids, space.spare
    cut = _cut(keys, size, k, floor, int64(0))
    above, ties = int64(0), int64(0)
    for at in range(size):
        tied[uint64(ties)] = -ids[at]
        ties += keys[at] == cut
        above += keys[at] > cut
    last_id = -_cut(tied, ties, k - above, int64(REJECTED), int64(0)) if above < k else -1
    kept = 0
    for at in range(size):
        key, name = keys[at], ids[at]
        keys[uint64(kept)], ids[uint64(kept)] = key, name
        kept += (key > cut) | ((key == cut) & (name <= last_id))
    return kept


@step
def write_by_id(space: Shortlist, size: int, ids: np.ndarray, scores: np.ndarray) -> None:
    """Write out what was kept, by rising id: each goes to the place that a count gives it.

    Counting is quadratic, so long lists are written as they are, for the caller to sort.
    """
    names = space.best_ids
    in_order = True
    for at in range(1, size):
        in_order &= names[at - 1] < names[at]
    for at in range(size):
        place = at
        if not in_order and size <= SORTED_UP_TO:
            place = size - _count_from(names, size, int64(names[at]))
        ids[uint64(place)], scores[uint64(place)] = names[at], to_score(space.best_keys[at])

"""The best unseen items for every user at once, by an item table or by factors.

Both give `(items, scores)`, each users x count, best first, with ties going to the lower item.
A row with too few candidates ends in items of -1 and scores of minus infinity.
"""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from recommender.engine.arguments import (
    MAX_INDEX,
    Rows,
    as_csr,
    as_factors,
    check_count,
    frozen,
    frozen_rows,
)
from recommender.engine.compiling import int64, kernel, step, uint64
from recommender.engine.selection import (
    POSITIVE,
    REJECTED,
    Shortlist,
    keep_best,
    new_shortlist,
    to_key,
    to_score,
)
from recommender.engine.threads import balanced_blocks, blas_threads, even_blocks, run_blocks

# A tile of scores, users x items, stays in a core's own cache.
TILE_USERS, TILE_ITEMS = 192, 768
# Scoring every item in vectors beats listing those met, from one step for this many items.
SWEEP_RATIO = 8
SMALLEST_BLOCK = 5000
# A pick is one int64, its key above its inverted item, so that plain sorting ranks picks.
NO_PICK = -(2**63)


def top_by_table(user_items: Any, table: Any, count: int) -> tuple[np.ndarray, np.ndarray]:
    """By the positive scores in `user_items @ table`, whose rows are the history's items."""
    check_count("count", count, most=MAX_INDEX)
    histories, weights = as_csr(user_items, "user_items"), as_csr(table, "table")
    users, size = histories.shape
    if weights.shape != (size, size):
        raise ValueError(f"table must be {size} x {size}, like the columns of user_items.")
    picks = np.full((users, count), NO_PICK)
    rows, table_rows = frozen_rows(histories), frozen_rows(weights)
    every_id = np.arange(size, dtype=np.int32)

    def work(start: int, stop: int) -> None:
        sums, space = np.zeros(size, np.float32), new_shortlist(size)
        _pick_by_table(rows, start, table_rows, sums, space, every_id, picks[start:stop])

    run_blocks(work, balanced_blocks(np.diff(histories.indptr) + 5, SMALLEST_BLOCK))
    return _ranked(picks)


def top_by_factors(
    user_items: Any, user_factors: ArrayLike, item_factors: ArrayLike, count: int
) -> tuple[np.ndarray, np.ndarray]:
    """By `user_factors @ item_factors.T`, leaving out each user's entries in `user_items`.

    Items are met from the longest vector down. As x·y ≤ ‖x‖ ‖y‖, a user is finished once no
    item left is long enough to enter their list (Teflioudi, Gemulla and Mykytiuk, 2015).
    """
    check_count("count", count, most=MAX_INDEX)
    seen = as_csr(user_items, "user_items")
    users = as_factors(user_factors, "user_factors")
    items = as_factors(item_factors, "item_factors")
    if seen.shape != (len(users), len(items)) or users.shape[1] != items.shape[1]:
        raise ValueError("The factors must match each other and the shape of user_items.")
    item_norms = _norms(items)
    order = np.argsort(-item_norms).astype(np.int32)
    places = np.empty_like(order)
    places[order] = np.arange(len(order))
    tiles = [
        (first, np.ascontiguousarray(items[order[first : first + TILE_ITEMS]].T))
        for first in range(0, len(items), TILE_ITEMS)
    ]
    rows, picks = frozen_rows(seen), np.full((len(users), count), NO_PICK)
    floors = np.full(len(users), -np.inf, np.float32)
    reach = _norms(users) * (1 + 1e-4)  # The margin covers float32's rounding of a score.

    def work(start: int, stop: int) -> None:
        space, active = new_shortlist(TILE_ITEMS + count), np.arange(start, stop)
        for first, tile in tiles:
            active = active[reach[active] * item_norms[order[first]] >= floors[active]]
            if not len(active):
                break
            scores = users[active] @ tile
            _merge_tile(scores, active, first, order, places, rows, space, floors, picks)

    with blas_threads(1):
        run_blocks(work, even_blocks(len(users), TILE_USERS))
    return _ranked(picks)


def _norms(vectors: np.ndarray) -> np.ndarray:
    return np.sqrt(np.einsum("ij,ij->i", vectors, vectors, dtype=np.float64))


def _ranked(picks: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    picks.sort(axis=1)
    items, scores = np.empty(picks.shape, np.int32), np.empty(picks.shape, np.float32)
    _unpack(frozen(picks, np.int64), items, scores)
    return items, scores


@kernel
def _unpack(picks: np.ndarray, items: np.ndarray, scores: np.ndarray) -> None:
    users, count = picks.shape
    for user in range(users):
        for at in range(count):
            pick = picks[user, count - 1 - at]
            items[user, at] = ~np.int32(pick)
            scores[user, at] = -np.inf if pick == NO_PICK else to_score(pick >> 32)


@step
def _pack(space: Shortlist, kept: int, picks: np.ndarray) -> None:
    for at in range(kept):
        picks[at] = (int64(space.best_keys[at]) << 32) | (~int64(space.best_ids[at]) & 0xFFFFFFFF)


@kernel
def _pick_by_table(
    histories: Rows,
    start: int,
    table: Rows,
    sums: np.ndarray,
    space: Shortlist,
    every_id: np.ndarray,
    picks: np.ndarray,
) -> None:
    indptr, indices, data = histories
    starts, others, weights = table
    for user in range(len(picks)):
        first, last = indptr[start + user], indptr[start + user + 1]
        steps, met = 0, int64(0)
        for at in range(first, last):
            steps += starts[indices[at] + 1] - starts[indices[at]]
        sweep = steps * SWEEP_RATIO > len(sums)
        for at in range(first, last):
            begin, end, x = uint64(starts[indices[at]]), uint64(starts[indices[at] + 1]), data[at]
            if not sweep:
                for place in range(begin, end):
                    space.ids[uint64(met)] = others[place]
                    met += sums[uint64(others[place])] == 0
            for place in range(begin, end):
                sums[uint64(others[place])] += x * weights[place]
        for at in range(first, last):
            sums[indices[at]] = 0
        if sweep:
            met = len(sums)
            for item in range(len(sums)):
                space.keys[item], sums[item] = to_key(sums[item]), 0
        else:
            for at in range(met):
                item = uint64(space.ids[at])
                space.keys[at], sums[item] = to_key(sums[item]), 0
        ids = every_id if sweep else space.ids
        _pack(space, keep_best(space, ids, met, picks.shape[1], int64(POSITIVE)), picks[user])


@kernel
def _merge_tile(
    scores: np.ndarray,
    active: np.ndarray,
    first: int,
    order: np.ndarray,
    places: np.ndarray,
    seen: Rows,
    space: Shortlist,
    floors: np.ndarray,
    picks: np.ndarray,
) -> None:
    """Merge scores for `order[first:]` into the picks. A full list's floor is its lowest score."""
    size, count, names = scores.shape[1], picks.shape[1], order[first:]
    for row in range(len(active)):
        user, line = active[row], scores[row]
        floor, hopeful = floors[user], np.int32(0)
        for at in range(size):
            hopeful = np.int32(hopeful + np.int32(line[at] >= floor))
        if hopeful == 0:
            continue
        for at in range(size):
            space.keys[at], space.ids[at] = to_key(line[at]), names[at]
        for at in range(uint64(seen[0][user]), uint64(seen[0][user + 1])):
            # An item of another tile wraps round, and lands harmlessly past this one.
            place = uint64(places[uint64(seen[1][at])] - first)
            space.keys[min(place, uint64(size))] = REJECTED
        for at in range(count):
            pick = picks[user, at]
            space.keys[size + at], space.ids[size + at] = pick >> 32, ~np.int32(pick)
        kept = keep_best(space, space.ids, size + count, count, int64(to_key(floor)))
        _pack(space, kept, picks[user])
        if kept == count:
            lowest = space.best_keys[0]
            for at in range(count):
                lowest = min(lowest, space.best_keys[at])
            floors[user] = to_score(int64(lowest))

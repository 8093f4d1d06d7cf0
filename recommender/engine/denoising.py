"""From raw events to one cell for each shopper and item, leaving out the noise."""

from typing import NamedTuple

import numpy as np
from numba import njit

from .events import IMPORT, MUTE, Events, Kind, Scheme

RULES = ("repeats", "undone", "bounces", "idle_tabs", "bursts", "crawlers", "refunds")
REPEAT, UNDONE, BOUNCE, IDLE, BURST, CRAWLER, REFUND = range(len(RULES))
KEPT = -1

#: Bits of `Cells.state`. They hold whatever the weights are.
RATED, OWNED, REFUSED, MUTED = 1, 2, 4, 8

#: What a tag or comment that is neither praise nor complaint says: it shows interest.
INTEREST = 0.3
DWELL_CAP_SECONDS = 600.0


class Cells(NamedTuple):
    """Shopper u has cells `indptr[u]:indptr[u + 1]`, ordered by their latest act."""

    indptr: np.ndarray
    item: np.ndarray
    #: Cells x behaviours, before normalising and weighting; 0 where there is nothing.
    raw: np.ndarray
    stars: np.ndarray
    time: np.ndarray
    state: np.ndarray
    #: Events dropped by each of `RULES`.
    dropped: np.ndarray


def denoise(events: Events, scheme: Scheme, *, users: int, items: int) -> Cells:
    counts = scheme.weights > 0
    columns = _denoise(
        *events, scheme.kinds, counts, scheme.neutral_rating, *scheme.noise, users, items
    )
    return Cells(*columns)


@njit(nogil=True, cache=True)
def group_rows(group: np.ndarray, groups: int) -> tuple[np.ndarray, np.ndarray]:
    """A stable counting sort: group g is at rows `order[starts[g]:starts[g + 1]]`."""
    starts = np.zeros(groups + 1, np.int64)
    for g in group:
        starts[g + 1] += 1
    for g in range(groups):
        starts[g + 1] += starts[g]
    free = starts.copy()
    order = np.empty(len(group), np.int32)
    for row in range(len(group)):
        order[free[group[row]]] = row
        free[group[row]] += 1
    return starts, order


@njit(nogil=True, cache=True)
def _in_time_order(rows: np.ndarray, time: np.ndarray) -> np.ndarray:
    keys = np.empty(len(rows))
    ordered = True
    for n in range(len(rows)):
        keys[n] = -np.inf if np.isnan(time[rows[n]]) else time[rows[n]]
        ordered &= n == 0 or keys[n - 1] <= keys[n]
    if ordered:
        return rows
    result = np.empty_like(rows)
    for n, source in enumerate(np.argsort(keys, kind="mergesort")):
        result[n] = rows[source]
    return result


@njit(nogil=True, cache=True)
def _find_machines(
    rows: np.ndarray,
    behaviour: np.ndarray,
    time: np.ndarray,
    marks: np.ndarray,
    kinds: np.ndarray,
    burst_per_minute: float,
    crawler_views: float,
) -> np.ndarray:
    """The rule that drops each of one shopper's events for being too fast, or KEPT.

    Deliberate acts are never too fast if they were imported, and count as one if they share
    a time. Purchases cost money, so no pace makes them noise.
    """
    verdict = np.full(len(rows), KEPT, np.int8)
    if len(rows) <= min(burst_per_minute, crawler_views):
        return verdict
    place, when = np.empty(len(rows), np.int32), np.empty(len(rows))
    pace = np.empty(len(rows), np.int32)
    crawler = False
    for b in range(len(kinds)):
        if kinds[b] == Kind.PURCHASE:
            continue
        count = minute = day = marked = 0
        for n in range(len(rows)):
            now = time[rows[n]]
            if behaviour[rows[n]] != b or np.isnan(now):
                continue
            if marks[rows[n]] & IMPORT and kinds[b] < Kind.COUNT:
                continue
            step = count == 0 or kinds[b] >= Kind.COUNT or now > when[count - 1]
            place[count], when[count] = n, now
            pace[count] = (pace[count - 1] if count else 0) + step
            while now - when[minute] >= 60:
                minute += 1
            while now - when[day] >= 86400:
                day += 1
            if pace[count] - pace[minute] >= burst_per_minute and now > when[minute]:
                for inside in range(max(minute, marked), count + 1):
                    verdict[place[inside]] = BURST
                marked = count + 1
            crawler |= kinds[b] == Kind.COUNT and count - day >= crawler_views
            count += 1
    if crawler:
        for n in range(len(rows)):
            if kinds[behaviour[rows[n]]] >= Kind.COUNT:
                verdict[n] = CRAWLER
    return verdict


@njit(nogil=True, cache=True)
def _is_withdrawal(kind: int, value: float) -> bool:
    return np.isnan(value) or (value == 0 and kind != Kind.RATING and kind != Kind.TEXT)


@njit(nogil=True, cache=True)
def _rule_against(
    kind: int, value: float, gap: float, previous: float, repeat: float, bounce: float, idle: float
) -> int:
    """`gap` is the time since this shopper last did this to this item, with value `previous`."""
    if kind == Kind.SECONDS and value < bounce:
        return BOUNCE
    if kind == Kind.SECONDS and value > idle:
        return IDLE
    if gap < repeat and value == previous:
        return REPEAT
    return KEPT


@njit(nogil=True, cache=True)
def _settle(
    raw: np.ndarray,
    total: np.ndarray,
    acts: np.ndarray,
    turn: np.ndarray,
    kinds: np.ndarray,
    counts: np.ndarray,
    neutral: float,
) -> tuple[float, int]:
    """Fill one cell's `raw` from its totals; return its stars and state."""
    stars, state, opinion = np.nan, 0, -1
    for b in range(len(kinds)):
        raw[b] = 0
        if acts[b] == 0:
            continue
        value = total[b]
        if kinds[b] == Kind.RATING:
            stars = value if np.isnan(stars) else stars
            state |= RATED
            value -= neutral
        elif kinds[b] == Kind.VOTE and value < 0:
            state |= REFUSED
        elif kinds[b] == Kind.PURCHASE:
            state |= OWNED
            value = 1.0
        elif kinds[b] == Kind.TEXT:
            value /= acts[b]
            value = value if value < 0 else max(value, INTEREST)
        elif kinds[b] == Kind.COUNT:
            value = np.log1p(value)
        elif kinds[b] == Kind.SECONDS:
            value = min(value, DWELL_CAP_SECONDS)
        if counts[b]:
            raw[b] = value
            if kinds[b] <= Kind.VOTE and (opinion < 0 or turn[b] > turn[opinion]):
                opinion = b
    if opinion >= 0 and raw[opinion] < 0:
        # A dislike cancels every sign of interest, short of buying the item after all.
        for b in range(len(kinds)):
            if raw[b] > 0 and not (kinds[b] == Kind.PURCHASE and turn[b] > turn[opinion]):
                raw[b] = 0
    return stars, state


@njit(nogil=True, cache=True)
def _denoise(
    user: np.ndarray,
    item: np.ndarray,
    behaviour: np.ndarray,
    value: np.ndarray,
    time: np.ndarray,
    marks: np.ndarray,
    kinds: np.ndarray,
    counts: np.ndarray,
    neutral: float,
    repeat: float,
    undo: float,
    bounce: float,
    idle: float,
    burst_per_minute: float,
    crawler_views: float,
    users: int,
    items: int,
) -> tuple[np.ndarray, ...]:
    starts, order = group_rows(user, users)
    size, width, most = len(user), len(kinds), 0
    for u in range(users):
        most = max(most, min(starts[u + 1] - starts[u], items))
    indptr, dropped = np.zeros(users + 1, np.int64), np.zeros(len(RULES), np.int64)
    out_item, out_time = np.empty(size, np.int32), np.empty(size)
    out_raw, out_stars = np.empty((size, width), np.float32), np.empty(size, np.float32)
    out_state = np.empty(size, np.uint8)

    # One shopper's cells so far. `turn` is the place in their history of the latest act.
    cell_of = np.zeros(items, np.int32)
    total, previous = np.empty((most + 1, width)), np.empty((most + 1, width))
    acts, turn = np.empty((most + 1, width), np.int32), np.empty((most + 1, width), np.int32)
    silenced, open_view = np.empty(most + 1, np.bool_), np.empty(most + 1, np.int32)
    latest = np.empty(most + 1, np.int32)
    written = 0
    for u in range(users):
        rows = _in_time_order(order[starts[u] : starts[u + 1]], time)
        verdict = _find_machines(
            rows, behaviour, time, marks, kinds, burst_per_minute, crawler_views
        )
        cells = 0
        for n in range(len(rows)):
            row = rows[n]
            b, v, c = behaviour[row], value[row], cell_of[item[row]]
            kind = kinds[b]
            if c == 0:
                cells += 1
                c = cell_of[item[row]] = cells
                silenced[c], open_view[c] = False, -1
                for each in range(width):
                    total[c, each], acts[c, each], turn[c, each] = 0, 0, -1
            silenced[c] |= marks[row] & MUTE != 0
            gap = time[row] - time[rows[turn[c, b]]] if acts[c, b] else np.nan
            if _is_withdrawal(kind, v) and not (v == 0 and kind >= Kind.COUNT):
                if acts[c, b] and kind == Kind.PURCHASE:
                    dropped[REFUND] += acts[c, b]
                elif gap < undo:
                    dropped[UNDONE] += 1
                total[c, b], acts[c, b] = 0, 0
                continue
            rule = verdict[n]
            if rule == KEPT:
                rule = _rule_against(kind, v, gap, previous[c, b], repeat, bounce, idle)
            if kind == Kind.SECONDS:
                view, open_view[c] = open_view[c], -1
                bounced = rule == BOUNCE and counts[b] and view >= 0 and acts[c, view] > 0
                if bounced and time[row] - time[rows[turn[c, view]]] < 60:
                    total[c, view] -= previous[c, view]
                    acts[c, view] -= 1
                    dropped[BOUNCE] += 1
            if rule != KEPT:
                dropped[rule] += 1
                continue
            total[c, b] = v + total[c, b] if kind >= Kind.TEXT else v
            acts[c, b] += 1
            turn[c, b], previous[c, b] = n, v
            if kind == Kind.COUNT:
                open_view[c] = b

        for c in range(1, cells + 1):
            # An act of weight 0 must not even make the cell more recent.
            counted = other = -1
            for b in range(width):
                if acts[c, b] and counts[b]:
                    counted = max(counted, turn[c, b])
                elif acts[c, b] and kinds[b] <= Kind.PURCHASE:
                    other = max(other, turn[c, b])
            latest[c] = counted if counted >= 0 else other
        for n in range(len(rows)):
            c = cell_of[item[rows[n]]]
            if latest[c] == n:
                raw = out_raw[written]
                stars, state = _settle(raw, total[c], acts[c], turn[c], kinds, counts, neutral)
                if silenced[c]:
                    raw[:] = 0
                out_item[written], out_time[written] = item[rows[n]], time[rows[n]]
                out_stars[written], out_state[written] = stars, state | MUTED * silenced[c]
                written += 1
        for row in rows:
            cell_of[item[row]] = 0
        indptr[u + 1] = written
    return (
        indptr,
        out_item[:written],
        out_raw[:written],
        out_stars[:written],
        out_time[:written],
        out_state[:written],
        dropped,
    )

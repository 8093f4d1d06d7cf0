"""Hiding part of a log, to learn the blend from and to score it on.

A case is what one shopper had done by some moment, and the items that they went on to want.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from .events import Events, Kind, Scheme
from .grouping import group_rows
from .model import Log
from .preferences import Preferences

#: A case asks for this many items, or more where they share a time.
WANTED = 5
CASES_PER_SHOPPER = 30
#: The share of a log in each slice of time, and of a shopper's likes hidden at random.
SLICE, HIDDEN = 0.12, 0.2
#: A rating is a like from this far between neutral and the top: 4 stars of 5.
CLEAR_LIKE = 0.6


class Goal(StrEnum):
    #: Items that the shopper has not met yet, and will like.
    DISCOVER = "discover"
    #: Items that they will buy, met or not.
    BUY = "buy"


class Case(NamedTuple):
    shopper: int
    #: Rows of the log.
    rows: np.ndarray
    wanted: np.ndarray


@dataclass(frozen=True)
class Split:
    kind: str
    #: All that a model may learn from.
    train: Events
    cases: dict[Goal, list[Case]]


class Splitter:
    """Splits one log. `cells`, the preferences of the whole of it, settle what is liked."""

    def __init__(self, log: Log, cells: Preferences, scheme: Scheme) -> None:
        self.events, self.cells, self.items = log.events, cells, log.items
        self.counts = (scheme.weights > 0)[log.events.behaviour]
        self.is_purchase = (scheme.kinds == Kind.PURCHASE)[log.events.behaviour] & self.counts
        self.starts, self.order = group_rows(log.events.user, log.users)
        enough = np.where(scheme.kinds == Kind.RATING, CLEAR_LIKE - 1e-6, 0) * scheme.weights
        shown = cells.parts > enough
        liked = shown[:, scheme.kinds < Kind.COUNT].any(axis=1) & (cells.value > 0)
        bought = shown[:, scheme.kinds == Kind.PURCHASE].any(axis=1)
        # A site that records only views has nothing better to go by.
        self.wanted = {Goal.DISCOVER: liked if liked.any() else cells.value > 0}
        if bought.any() and not self.is_purchase[self.counts].all():
            self.wanted[Goal.BUY] = bought

    @cached_property
    def times(self) -> np.ndarray:
        times = self.events.time[self.counts]
        return times[~np.isnan(times)]

    def by_time(self, *, slices: int, cases: int, share: float = SLICE) -> Iterator[Split]:
        """The latest slice first. Untimed events count as long ago, so they are learnt from."""
        if 2 * len(self.times) <= self.counts.sum():
            return
        edges = np.quantile(self.times, 1 - share * np.arange(slices + 1), method="lower")
        edges[0] = np.inf
        for seed, (stop, start) in enumerate(pairwise(edges)):
            before = ~(self.events.time >= start)
            known = np.bincount(self.events.item[before & self.counts], minlength=self.items) > 0
            chance = np.random.default_rng(seed)
            found = {
                goal: self._cases_between(goal, start, stop, known, cases, chance)
                for goal in self.wanted
            }
            yield Split("time", self.events.take(before), found)

    def at_random(self, *, cases: int) -> Split:
        """Hides some likes of some shoppers, and for others one purchase but not what led to it."""
        chance, hidden = np.random.default_rng(0), np.zeros(self.events.size, bool)
        found: dict[Goal, list[Case]] = {goal: [] for goal in self.wanted}
        goals = list(found)
        for turn, shopper in enumerate(chance.permutation(self.cells.users).tolist()):
            goal = goals[turn % len(goals)]
            if all(len(each) >= cases for each in found.values()):
                break
            rows, liked = self._rows(shopper), self._wanted(goal, shopper)
            count = 1 if goal == Goal.BUY else max(1, round(HIDDEN * len(liked)))
            wanted = chance.permutation(liked)[:count]
            hide = np.isin(self.events.item[rows], wanted)
            if goal == Goal.BUY:
                hide &= self.is_purchase[rows]
            if len(found[goal]) < cases and hide.any() and not hide.all():
                hidden[rows[hide]] = True
                found[goal].append(Case(shopper, rows[~hide], wanted))
        return Split("random", self.events.take(~hidden), found)

    def _rows(self, shopper: int) -> np.ndarray:
        rows = self.order[self.starts[shopper] : self.starts[shopper + 1]]
        return rows[self.counts[rows]]

    def _wanted(self, goal: Goal, shopper: int) -> np.ndarray:
        own = slice(*self.cells.indptr[shopper : shopper + 2])
        return self.cells.item[own][self.wanted[goal][own]]

    def _cases_between(
        self,
        goal: Goal,
        start: float,
        stop: float,
        known: np.ndarray,
        most: int,
        chance: np.random.Generator,
    ) -> list[Case]:
        events = self.events
        inside = (events.time >= start) & (events.time < stop) & self.counts
        shoppers = chance.permutation(np.unique(events.user[inside]))
        cases = []
        for shopper in shoppers[: 2 * most].tolist():
            rows = self._rows(shopper)
            time = np.nan_to_num(events.time[rows], nan=-np.inf)
            order = np.argsort(time, kind="stable")
            rows, time = rows[order], time[order]
            acts = np.flatnonzero(self.is_purchase[rows] | (goal == Goal.DISCOVER))
            first = np.sort(acts[np.unique(events.item[rows[acts]], return_index=True)[1]])
            items, met = events.item[rows[first]], time[first]
            ahead = (met >= start) & (met < stop) & (met > time[0]) & known[items]
            ahead &= np.isin(items, self._wanted(goal, shopper))
            items, met = items[ahead], met[ahead]
            for moment in chance.permutation(np.unique(met))[:CASES_PER_SHOPPER]:
                begin = met.searchsorted(moment)
                end = met.searchsorted(met[begin : begin + WANTED][-1], side="right")
                cases.append(Case(shopper, rows[: time.searchsorted(moment)], items[begin:end]))
        return [cases[n] for n in chance.permutation(len(cases))[:most]]


def history_of(case: Case, events: Events) -> Events:
    return events.take(case.rows)._replace(user=np.zeros(len(case.rows), np.int32))

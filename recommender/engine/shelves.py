"""Filling a shelf: leave out, rank, steer, vary, and fall back."""

from dataclasses import dataclass
from itertools import groupby
from typing import NamedTuple

import numpy as np

from . import sources
from .algorithms import ALGORITHMS, Algorithm
from .denoising import MUTED, OWNED, RATED, REFUSED
from .events import Events
from .model import Model
from .ranking import Ask, History, Ranking, Reason, Source
from .variety import spread_out

FALLBACKS = (sources.top_rated, sources.trending, sources.catalogue)


@dataclass(frozen=True)
class ShelfKind:
    rank: Algorithm
    source: Source
    #: Tried in turn when the shelf would be empty.
    fallbacks: tuple[Algorithm, ...] = ()
    #: Whether the fallbacks also fill a list that is merely short.
    topped_up: bool = False
    #: Whether it leaves out what the shopper has rated, bought or turned down.
    for_shopper: bool = False
    needs_item: bool = False

    @property
    def personal(self) -> bool:
        return self.source == Source.PERSONAL

    @property
    def about_items(self) -> bool:
        return self.source == Source.RELATED


def _personal(rank: Algorithm, *, topped_up: bool = False) -> ShelfKind:
    return ShelfKind(rank, Source.PERSONAL, FALLBACKS, topped_up, for_shopper=True)


SHELVES = {
    "for_you": _personal(sources.by_algorithm, topped_up=True),
    "because_you_liked": _personal(sources.like_the_latest),
    "people_like_you": _personal(sources.by_algorithm),
    "new_for_you": _personal(sources.among_the_new),
    "likely_to_buy": _personal(sources.by_algorithm, topped_up=True),
    "also_bought": ShelfKind(sources.chosen_together, Source.RELATED, needs_item=True),
    "also_viewed": ShelfKind(sources.chosen_together, Source.RELATED, needs_item=True),
    "similar": ShelfKind(sources.alike, Source.RELATED, FALLBACKS, needs_item=True),
    "with_basket": ShelfKind(
        sources.chosen_together, Source.RELATED, (sources.alike,), True, for_shopper=True
    ),
    "trending": ShelfKind(sources.trending, Source.TRENDING, (sources.catalogue,)),
    "top_rated": ShelfKind(sources.top_rated, Source.TOP_RATED, FALLBACKS[1:]),
}


class Pick(NamedTuple):
    item: int
    #: Never above that of the pick before, even after steering, variety or a fallback.
    score: float
    ranking: Ranking


def left_out(model: Model, history: History, ask: Ask) -> np.ndarray:
    """True for each item that this shopper must not be shown on this shelf."""
    blocked = np.zeros(model.size, bool) if ask.blocked is None else ask.blocked.copy()
    blocked[ask.anchors] = True
    if SHELVES[ask.shelf].for_shopper:
        done = RATED | REFUSED | MUTED | (0 if model.recipe.repeat_purchases else OWNED)
        cells = history.cells
        blocked[cells.item[(cells.state & done != 0) | (cells.value < 0)]] = True
    if ask.min_rating is not None and model.ratings is not None:
        open_ = np.flatnonzero(~blocked)
        stars = model.ratings.predict(history, open_, model.recipe.predictor)
        blocked[open_] = stars <= ask.min_rating
    return blocked


def fill(model: Model, history: History, ask: Ask) -> list[Pick]:
    kind, blocked = SHELVES[ask.shelf], left_out(model, history, ask)
    picks: list[Pick] = []
    for rank in (kind.rank, *kind.fallbacks):
        ranking = rank(model, history, ask, blocked)
        order = np.arange(len(ranking.items))
        if ask.lift is not None:
            order = np.argsort(
                (order + 1) / np.maximum(ask.lift[ranking.items], 1e-9), kind="stable"
            )
        variety = ask.variety if kind.personal else 0
        room = ask.count - len(picks)
        items, scores = ranking.items[order], ranking.scores[order]
        order = spread_out(items, scores, model.content, count=room, variety=variety)
        items, scores = items[order], -np.sort(-scores[order])
        if picks and len(items):
            scores = scores * (picks[-1].score / scores[0] / 2)
        picks += [
            Pick(*pair, ranking) for pair in zip(items.tolist(), scores.tolist(), strict=True)
        ]
        if len(picks) == ask.count or (picks and not kind.topped_up):
            break
        blocked[items] = True
    return picks


def explain(picks: list[Pick]) -> list[Reason]:
    reasons: list[Reason] = []
    for _, run in groupby(picks, lambda pick: id(pick.ranking)):
        together = list(run)
        reasons += together[0].ranking.explain(np.array([p.item for p in together], np.int32))
    return reasons


def rehearse(model: Model) -> None:
    """Run every path once, so that no shopper waits for Numba to load or compile it."""
    if not model.size:
        return
    items = np.argsort(-model.popularity.popular)[:3] if model.items else np.zeros(1, int)
    zeros = np.zeros(len(items))
    history = model.history(Events.of(zeros, items, zeros, zeros + 5, zeros))
    asks = [Ask(algorithm=name, min_rating=0) for name in ALGORITHMS]
    asks += [Ask(shelf=name, table="overall", anchors=history.cells.item[:1]) for name in SHELVES]
    for ask in asks:
        explain(fill(model, history, ask))

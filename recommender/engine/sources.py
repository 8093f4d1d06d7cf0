"""Where the shelves that are not simply an algorithm get their items."""

from dataclasses import replace

import numpy as np

from .algorithms import ALGORITHMS, Algorithm
from .model import Model
from .ranking import NOTHING, Ask, History, Ranking, Reason, Source, Why, ranked, strongest
from .rows import entries, sum_rows

#: An item is new for this long after its first event, and half as new after a third of it.
NEW_DAYS = 90
#: How much a match of features counts in `similar`, beside a shared audience.
CONTENT_SHARE = 0.5
#: How many of the latest likes `because_you_liked` tries before it gives up.
ANCHOR_TRIES = 3


def by_algorithm(model: Model, history: History, ask: Ask, blocked: np.ndarray) -> Ranking:
    return ALGORITHMS[ask.algorithm](model, history, ask, blocked)


def like_the_latest(model: Model, history: History, ask: Ask, blocked: np.ndarray) -> Ranking:
    """The algorithm, given only the latest clear like; failing that, that item's features."""
    liking = history.cells.value
    clear = np.flatnonzero((liking > 0) & (liking >= 0.7 * liking.max(initial=0)))
    for cell in clear[::-1][:ANCHOR_TRIES]:
        alone = np.where(np.arange(len(liking)) == cell, liking, np.minimum(liking, 0))
        single = History(replace(history.cells, value=alone), history.row)
        for algorithm in (by_algorithm, ALGORITHMS["content"]):
            if len((ranking := algorithm(model, single, ask, blocked)).items):
                return ranking
    return NOTHING


def among_the_new(model: Model, history: History, ask: Ask, blocked: np.ndarray) -> Ranking:
    """The algorithm's new items, the newest counting most, and those since the build double."""
    newness = np.full(model.size, 2, np.float32)
    newness[: model.items] = np.exp2(-3 * model.popularity.age / NEW_DAYS)
    deeper = replace(ask, count=ask.count + 200)
    found = by_algorithm(model, history, deeper, blocked | (newness < 1 / 8))
    if not len(found.items):
        return NOTHING
    scores = np.zeros(model.size, np.float32)
    scores[found.items] = found.scores * newness[found.items]
    return ranked(scores, blocked, ask.depth, found.source, found.explain)


def chosen_together(model: Model, history: History, ask: Ask, blocked: np.ndarray) -> Ranking:
    """The table's public neighbours of the item, or their sum over the basket."""
    if ask.table not in model.item_tables:
        return NOTHING
    table, anchors = model.item_tables[ask.table].public, ask.anchors[ask.anchors < model.items]

    def explain(shown: np.ndarray) -> list[Reason]:
        causes = strongest(anchors, entries(table, anchors, shown))
        return [Reason(Why.TOGETHER, items) for items in causes]

    scores = sum_rows(table, anchors, np.ones(len(anchors)), model.size)
    return ranked(scores, blocked, ask.depth, Source.RELATED, explain)


def alike(model: Model, history: History, ask: Ask, blocked: np.ndarray) -> Ranking:
    """A shared audience plus shared features, so that an item with no events has some too."""
    audience = chosen_together(model, history, replace(ask, count=ask.count + 1000), blocked)
    features, by_feature = model.content.match(
        ask.anchors, np.full(len(ask.anchors), CONTENT_SHARE)
    )
    together = np.zeros(model.size, np.float32)
    together[audience.items] = audience.scores

    def explain(shown: np.ndarray) -> list[Reason]:
        return [
            (audience.explain if together[item] >= features[item] else by_feature)(item[None])[0]
            for item in shown
        ]

    return ranked(together + features, blocked, ask.depth, Source.RELATED, explain)


def _for_anyone(figure: str, source: Source, why: Why) -> Algorithm:
    def rank(model: Model, history: History, ask: Ask, blocked: np.ndarray) -> Ranking:
        scores = getattr(model.popularity, figure)
        items, liking = history.latest(model.items)
        if (disliked := liking < 0).any() and (table := model.item_tables.get("overall")):
            aversion = sum_rows(table.neighbours, items[disliked], -liking[disliked], model.items)
            scores = scores / (1 + 4 * np.maximum(aversion, 0))
        return ranked(scores, blocked, ask.depth, source, why)

    return rank


top_rated = _for_anyone("top_rated", Source.TOP_RATED, Why.TOP_RATED)
trending = _for_anyone("trending", Source.TRENDING, Why.TRENDING)


def catalogue(model: Model, history: History, ask: Ask, blocked: np.ndarray) -> Ranking:
    """The last resort: whatever there is."""
    return ranked(
        np.ones(model.size, np.float32), blocked, ask.depth, Source.CATALOGUE, Why.CATALOGUE
    )

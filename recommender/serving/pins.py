"""Putting pinned items into a list."""

from dataclasses import replace

import numpy as np
from django.utils.translation import gettext as _

from ..engine.ranking import Ask, History
from ..engine.shelves import left_out
from .edition import Edition
from .results import Recommendation, Recommendations
from .steering import Steer
from .stock import Stock

#: Their titles say what people did, which no pin may make untrue.
FACTUAL_SHELVES = ("also_bought", "also_viewed")
#: How many of a class to ask the database about, before reading the whole stock.
FIRST_TRY = 5

Pin = tuple[int, np.ndarray]


def open_pins(
    steer: Steer, edition: Edition, history: History, ask: Ask, stock: Stock, first_position: int
) -> list[Pin]:
    """The pins on this page, each with only the items that this shopper may be shown."""
    pins = [pin for pin in steer.pins if 0 <= pin[0] - first_position < ask.count]
    if not pins:
        return []
    model = edition.model
    # No shelf pushes what the shopper owns or turned down, even if it would list it.
    barred = left_out(model, history, replace(ask, shelf="for_you"))
    if ask.shelf in FACTUAL_SHELVES:
        true = np.zeros(model.size, bool)
        if table := model.item_tables.get(ask.table):
            pairs = table.public[ask.anchors[ask.anchors < model.items]]
            true[pairs.indices[pairs.data > 0]] = True
        barred |= ~true
    pins = [(position, columns[~barred[columns]]) for position, columns in pins]
    stock.expect(column for pin in pins for column in pin[1][:FIRST_TRY].tolist())
    return pins


def with_pins(
    listed: Recommendations, pins: list[Pin], edition: Edition, stock: Stock
) -> Recommendations:
    """The list keeps its length, positions and scores; what no longer fits drops off its end."""
    if not pins or not listed:
        return listed
    ranked = edition.columns_of(result.key for result in listed)
    chosen: dict[int, int] = {}
    for position, columns in pins:
        best_first = np.concatenate([ranked[np.isin(ranked, columns)], columns])
        column = _first_in_stock(best_first[~np.isin(best_first, list(chosen))], stock)
        if column is not None:
            chosen[column] = position - listed[0].position
    results = [r for r, column in zip(listed, ranked, strict=True) if column not in chosen]
    place = -1
    for column, wanted in chosen.items():
        place = max(min(wanted, len(listed) - 1), place + 1)
        featured = Recommendation(
            item=stock.get([column])[column],
            key=edition.keys[column],
            score=0,
            reason=_("Featured"),
            source="featured",
            position=0,
            featured=True,
        )
        results.insert(place, featured)
    placed = (
        replace(result, position=slot.position, score=slot.score)
        for result, slot in zip(results, listed, strict=False)
    )
    return replace(listed, results=tuple(placed))


def _first_in_stock(columns: np.ndarray, stock: Stock) -> int | None:
    for column in columns[:FIRST_TRY].tolist():
        if stock.get([column])[column] is not None:
            return column
    rest = columns[FIRST_TRY:]
    for column in rest[~stock.missing[rest]].tolist() if len(rest) else ():
        if stock.get([column])[column] is not None:
            return column
    return None

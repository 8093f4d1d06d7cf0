"""What the live build says about items and tastes, apart from lists."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from ..engine.features import WORD
from ..engine.rows import sum_rows
from ..profiles import Who
from .live import current
from .shopper import read_history
from .stock import Stock


class ItemFigures(NamedTuple):
    key: str
    rating_count: int
    rating_mean: float | None
    #: The damped mean by which `top_rated` sorts; 0 if the item does not qualify.
    top_rated: float
    popularity: float


def item_figures() -> Iterator[ItemFigures]:
    snapshot = current().edition.snapshot
    known = snapshot.model.popularity
    columns = (known.rating_count, known.rating_mean, known.top_rated, known.popular)
    for key, count, mean, *scores in zip(
        snapshot.keys, *(c.tolist() for c in columns), strict=True
    ):
        yield ItemFigures(key, count, mean if count else None, *scores)


def taste(who: Who, *, count: int = 10) -> dict[str, list[tuple[str, float]]]:
    """For each label, the values with the highest sum of the shopper's preferences."""
    edition = current().edition
    cells, features = read_history(who, edition).cells, edition.model.content.features
    totals = sum_rows(features.has, cells.item, cells.value, len(features.values))
    favourites: dict[str, list[tuple[str, float]]] = {}
    liked = np.flatnonzero(totals > 0)
    for feature in liked[np.argsort(-totals[liked], kind="stable")].tolist():
        label, value = features.name(feature)
        if label != WORD and len(favourites.setdefault(label, [])) < count:
            favourites[label].append((value, float(totals[feature])))
    return favourites


def taste_groups(*, count: int = 8, size: int = 6) -> list[tuple[str, list[Any]]]:
    """The busiest clusters of items that the same people like, each with its best known items."""
    edition = current().edition
    groups = {name: items[: 2 * size].tolist() for name, items in edition.model.groups.items()}
    chosen = list(groups.items())[:count]
    items = Stock(edition).get(item for _, members in chosen for item in members)
    shown = [
        (name, [items[m] for m in members if items[m] is not None]) for name, members in chosen
    ]
    return [(name, members[:size]) for name, members in shown if members]

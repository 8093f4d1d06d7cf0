"""From the engine's picks to the host's items, refilling what turns out to be unavailable."""

from collections.abc import Collection
from dataclasses import replace

import numpy as np

from ..engine.ranking import Ask, History, Reason
from ..engine.shelves import SHELVES, Pick, explain, fill
from ..errors import InvalidInput
from ..models.tuning import MAX_SHELF_SIZE, Algorithm, ShelfOptions
from .edition import Edition
from .results import Recommendation, Recommendations
from .stock import Stock
from .wording import Wording


def ask_for(
    shelf: str, options: ShelfOptions, *, count: int | None = None, algorithm: str | None = None
) -> Ask:
    """What the operator set for `shelf`, unless the caller says otherwise."""
    if count is not None and not 1 <= count <= MAX_SHELF_SIZE:
        raise InvalidInput(f"The count is from 1 to {MAX_SHELF_SIZE}, not {count}.")
    if algorithm and algorithm not in Algorithm.values:
        known = ", ".join(Algorithm.values)
        raise InvalidInput(f"Unknown algorithm {algorithm!r}. Use one of: {known}.")
    return Ask(
        shelf=shelf,
        count=count or options.size,
        algorithm=algorithm or options.algorithm or Algorithm.BLEND.value,
        table=options.table.name if options.table else "",
        variety=options.variety,
        min_rating=options.rating_cutoff if options.require_rating else None,
    )


def make_list(
    edition: Edition,
    history: History,
    ask: Ask,
    stock: Stock,
    *,
    basket: Collection[int] = (),
    first_position: int = 1,
) -> Recommendations:
    picks, reasons = _available_picks(edition, history, ask, stock)
    named = stock.nameable.get(item for reason in reasons for item in reason.items)
    items = stock.get(pick.item for pick in picks)
    wording = Wording(edition.model, history, ask, named, basket)
    source = picks[0].ranking.source if picks else SHELVES[ask.shelf].source
    results = tuple(
        Recommendation(
            item=items[pick.item],
            key=edition.keys[pick.item],
            score=pick.score,
            reason=wording.sentence(pick.item, reason),
            because=wording.own_items(reason),
            source=pick.ranking.source.value,
            position=position,
            shares=reason.shares,
        )
        for position, (pick, reason) in enumerate(zip(picks, reasons, strict=True), first_position)
    )
    title = wording.title(source, reasons[0] if reasons else None)
    return Recommendations(
        shelf=ask.shelf, title=title, source=source.value, results=results, build=edition.build
    )


def _available_picks(
    edition: Edition, history: History, ask: Ask, stock: Stock
) -> tuple[list[Pick], list[Reason]]:
    """Most lists need only the first try, which asks the database about a handful of items."""
    picks = fill(edition.model, history, ask)
    reasons = explain(picks)
    # Fetch the items that the reasons name in the same query, if that query can see them.
    causes = (
        [item for reason in reasons for item in reason.items] if stock.nameable is stock else []
    )
    items = stock.get([*(pick.item for pick in picks), *causes])
    if all(items[pick.item] is not None for pick in picks):
        return picks, reasons

    longer = fill(edition.model, history, replace(ask, count=2 * ask.count + 10))
    items = stock.get(pick.item for pick in longer)
    picks = [pick for pick in longer if items[pick.item] is not None][: ask.count]
    if len(picks) < ask.count or picks[-1].ranking.source != longer[0].ranking.source:
        blocked = np.logical_or(stock.missing, False if ask.blocked is None else ask.blocked)
        picks = fill(edition.model, history, replace(ask, blocked=blocked))
        items = stock.get(pick.item for pick in picks)
        picks = [pick for pick in picks if items[pick.item] is not None]
    return picks, explain(picks)

"""One list, for one shopper, now."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

import numpy as np
from django.db.models import Model, QuerySet

from ..attribution.tokens import write_token
from ..catalogue import key_of
from ..engine.shelves import SHELVES
from ..errors import InvalidInput
from ..profiles import Who
from ..signals import list_served
from .lists import ask_for, make_list
from .live import current
from .paging import read_page, write_page
from .pins import open_pins, with_pins
from .results import Recommendations
from .shopper import read_history
from .sides import Side, side_of
from .stock import Stock

MAX_BASKET = 500


def recommend(
    who: Who = None,
    shelf: str = "for_you",
    *,
    item: Model | None = None,
    basket: Iterable[Model] = (),
    among: QuerySet[Any] | None = None,
    exclude: Iterable[Model | str] = (),
    count: int | None = None,
    algorithm: str | None = None,
    page: str | None = None,
) -> Recommendations:
    """Fill `shelf` for a request, a user or an `Outsider`, from what they have done so far.

    `item` or `basket` is what the list is about; a personal shelf counts it as just bought.
    `among` narrows the list to any QuerySet of items, and `exclude` leaves out some items or keys.
    """
    live = current()
    edition = live.edition
    # A caller who names the algorithm would get it on both sides of a test.
    side = Side(live.shelf(shelf)) if algorithm else side_of(who, shelf, live)
    ask = ask_for(shelf, side.options, count=count, algorithm=algorithm)
    about = [key_of(each) for each in (*([] if item is None else [item]), *basket)]
    if len(about) > MAX_BASKET:
        raise InvalidInput(f"A basket holds at most {MAX_BASKET} items.")
    if SHELVES[shelf].needs_item and not about:
        raise InvalidInput(f"The shelf {shelf} needs an item.")
    if any(key not in edition.columns for key in about):
        edition = edition.refreshed()  # Another process added the item a moment ago.

    earlier = read_page(page)
    blocked = edition.mask_of(each if isinstance(each, str) else key_of(each) for each in exclude)
    if len(earlier):
        blocked |= np.isin(edition.digests, earlier)
    steer = live.rulebook.steer(shelf, edition)
    ask = steer.applied_to(replace(ask, anchors=edition.columns_of(about), blocked=blocked))
    bought = ask.anchors.tolist() if SHELVES[shelf].personal else []
    history = read_history(who if SHELVES[shelf].for_shopper else None, edition, basket=bought)
    stock = Stock(edition, among)
    first = len(earlier) + 1
    # Even a shelf that is the same for everyone must not pin what this shopper owns.
    own = read_history(who, edition) if steer.pins and not SHELVES[shelf].for_shopper else history
    pins = open_pins(steer, edition, own, ask, stock, first)
    listed = make_list(edition, history, ask, stock, basket=bought, first_position=first)
    listed = with_pins(listed, pins, edition, stock)
    if len(listed) == ask.count:
        shown = edition.digests[edition.columns_of(result.key for result in listed)]
        listed = replace(listed, next_page=write_page(earlier, shown))
    token = write_token(
        shelf=shelf,
        source=listed.source,
        keys=(result.key for result in listed),
        build=edition.build,
        experiment=side.experiment,
        variant=side.variant,
        first_position=first,
    )
    listed = replace(listed, token=token)
    list_served.send_robust(Recommendations, recommendations=listed)
    return listed

"""Keeping a crowd of fresh accounts from pushing an item on everyone else."""

from dataclasses import replace

import numpy as np

from .clock import days_ago
from .preferences import Preferences

FRESH_DAYS = 7
#: An item is being pushed once its fresh fans outnumber its established ones by this many.
PUSH = 10
#: So many of them still count, which is enough for a public shelf.
HEARD = 3


def without_crowds(cells: Preferences) -> tuple[Preferences, int]:
    """The preferences less the pushing likes, and how many those were.

    The cells are removed, not scaled down, which a cosine would undo. They count again once
    the accounts are a week old, or established shoppers join in. In a shop that is itself
    new, everyone is fresh, and nothing is removed.
    """
    ago = np.where(np.isnan(cells.time), np.inf, days_ago(cells.time))
    # A shopper's first cell is their oldest.
    fresh, liked = ago[cells.indptr[cells.user]] < FRESH_DAYS, cells.value > 0
    new, old = (np.bincount(cells.item[liked & f], minlength=cells.items) for f in (fresh, ~fresh))
    pushed = np.flatnonzero(liked & fresh & (new > old + PUSH)[cells.item])
    if not len(pushed) or new.sum() > old.sum():
        return cells, 0
    pushed = pushed[np.lexsort((cells.time[pushed], cells.item[pushed]))]
    items = cells.item[pushed]
    unheard = pushed[np.arange(len(items)) - items.searchsorted(items) >= HEARD]
    value, parts, stars = cells.value.copy(), cells.parts.copy(), cells.stars.copy()
    value[unheard], parts[unheard], stars[unheard] = 0, 0, np.nan
    return replace(cells, value=value, parts=parts, stars=stars), len(unheard)

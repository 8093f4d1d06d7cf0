"""Keeping a crowd of fresh accounts from pushing an item on everyone else."""

from dataclasses import replace

import numpy as np

from .denoising import CROWD
from .preferences import Preferences

FRESH_DAYS = 7
#: An item is being pushed once its fresh fans outnumber its established ones by this many.
PUSH = 10


def without_crowds(cells: Preferences) -> Preferences:
    """The preferences and stars less the pushing likes. The `parts` stay: those acts did happen.

    The cells are removed, not scaled down, which a cosine would undo. They count again once
    the accounts are a week old, or established shoppers join in. In a shop that is itself
    new, everyone is fresh, and nothing is removed.
    """
    ago = np.where(np.isnan(cells.time), np.inf, cells.days_ago)
    # A shopper's first cell is their oldest.
    fresh, liked = ago[cells.indptr[cells.user]] < FRESH_DAYS, cells.value > 0
    new, old = (np.bincount(cells.item[liked & f], minlength=cells.items) for f in (fresh, ~fresh))
    pushed = np.flatnonzero(liked & fresh & (new > old + PUSH)[cells.item])
    if not len(pushed) or new.sum() > old.sum():
        return cells
    value, stars, dropped = cells.value.copy(), cells.stars.copy(), cells.dropped.copy()
    value[pushed], stars[pushed], dropped[CROWD] = 0, np.nan, len(pushed)
    return replace(cells, value=value, stars=stars, dropped=dropped)

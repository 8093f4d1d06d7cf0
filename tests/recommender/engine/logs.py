"""Small simulated logs with a known pattern: each shopper works through one group of items."""

import numpy as np

from recommender.engine.events import IMPORT, Events, Kind, Scheme
from recommender.engine.features import Features
from recommender.engine.model import Log, Recipe

RATING, PURCHASE, VIEW = range(3)
SCHEME = Scheme(
    names=("rating", "purchase", "view"),
    kinds=np.array([Kind.RATING, Kind.PURCHASE, Kind.COUNT], np.int8),
    weights=np.array([2.0, 1.2, 0.3]),
)
RECIPE = Recipe(scheme=SCHEME, tables={})
GROUPS, GROUP_SIZE, DAY = 8, 30, 86400.0
ITEMS = GROUPS * GROUP_SIZE


def log_of(rows, *, items=ITEMS):
    """From (user, item, behaviour, value, time)."""
    events = Events.of(*np.array(rows, float).reshape(-1, 5).T, np.full(len(rows), IMPORT))
    facts = [(item, "genre", f"genre {item // GROUP_SIZE}") for item in range(items)]
    return Log(events, Features().adding(facts, items=items), int(events.user.max(initial=-1)) + 1)


def serial_rows(*, users=400, seed=0, timed=True):
    """Shoppers like twelve items of their group, in rising order, over 100 days in all."""
    chance, rows = np.random.default_rng(seed), []
    for user in range(users):
        group, first = chance.integers(GROUPS), chance.integers(GROUP_SIZE)
        start = chance.uniform(0, 100 * DAY)
        for step in range(12):
            item = group * GROUP_SIZE + (first + step) % GROUP_SIZE
            rows.append((user, item, RATING, 5, start + 600 * step if timed else np.nan))
    return rows


def history_of(model, *acts):
    """From (item, behaviour, value), a minute apart."""
    rows = [(0, *act, 101 * DAY + 60 * n) for n, act in enumerate(acts)]
    return model.history(log_of(rows).events)

"""Writing events by name, for the engine's tests."""

from math import nan
from typing import NamedTuple

import numpy as np

from recommender.engine.events import Events, Kind, Scheme
from recommender.engine.preferences import preferences

BEHAVIOURS = {
    "rating": (Kind.RATING, 2.0),
    "vote": (Kind.VOTE, 1.5),
    "bookmark": (Kind.FLAG, 0.8),
    "tag": (Kind.TEXT, 0.6),
    "view": (Kind.COUNT, 0.3),
    "dwell": (Kind.SECONDS, 0.3),
    "purchase": (Kind.PURCHASE, 1.2),
}
NAMES = tuple(BEHAVIOURS)


class Act(NamedTuple):
    behaviour: str
    value: float = 1
    time: float = nan
    item: int = 0
    user: int = 0
    marks: int = 0


def scheme_with(weights=None, **settings):
    return Scheme(
        names=NAMES,
        kinds=np.array([kind for kind, _ in BEHAVIOURS.values()], np.int8),
        weights=np.array([(weights or {}).get(n, w) for n, (_, w) in BEHAVIOURS.items()], float),
        **settings,
    )


def events_of(acts):
    rows = [(a.user, a.item, NAMES.index(a.behaviour), a.value, a.time, a.marks) for a in acts]
    return Events.of(*np.array(rows, float).reshape(-1, 6).T)


def sizes_of(acts):
    return {
        "users": max((act.user for act in acts), default=0) + 1,
        "items": max((act.item for act in acts), default=0) + 1,
    }


def preferences_of(acts, scheme=None):
    return preferences(events_of(acts), scheme or scheme_with(), **sizes_of(acts))


def random_acts(seed, *, count=400, users=3, items=6):
    """Dense enough in time and in items to set off every rule that has tight thresholds."""
    random = np.random.default_rng(seed)
    values = {
        "rating": [0, 1, 2.5, 4, 5, nan],
        "vote": [1, -1, 0, nan],
        "bookmark": [1, 1, 0],
        "tag": [-0.75, 0, 0.125, 0.875, nan],
        "view": [1, 1, 1, 1, 4, 0, nan],
        "dwell": [0, 1, 2, 40, 40, 500, 4000],
        "purchase": [1, 2, 0],
    }
    spread = random.choice([40, 400, 4000, 200_000])
    return [
        Act(
            behaviour=str(name),
            value=float(random.choice(values[name])),
            time=nan if random.random() < 0.1 else float(random.integers(spread)),
            item=int(random.integers(items)),
            user=int(random.integers(users)),
            marks=int(random.choice([0, 1, 2], p=[0.79, 0.01, 0.2])),
        )
        for name in random.choice([*NAMES, "view", "view"], count)
    ]

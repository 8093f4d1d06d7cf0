"""Lay each simulated shopper's visits out in time."""

from random import Random

import numpy as np

from . import noise
from .acts import DAY, MINUTE, Act, shopper_id
from .films import read_films, series_of
from .funnel import visit
from .tastes import draw_affinity, draw_stars, draw_visited

DAYS = 180
#: This many films are having a moment: their visits come late, so that something is trending.
IN_THE_NEWS = 12


def simulate(*, now: float, shoppers: int = 800, seed: int = 0) -> list[Act]:
    """The acts of the `DAYS` days up to `now`, in order. A seed fixes all but the clock."""
    rng, chance = np.random.default_rng(seed), Random(seed)
    films = read_films()
    affinity = draw_affinity(films, shoppers, rng)
    visited = draw_visited(films, affinity, rng)
    stars = draw_stars(films, affinity, rng)

    turn, thrift = rng.random((2, *visited.shape))
    turn[:, rng.choice(len(films), IN_THE_NEWS, replace=False)] += 0.7
    for places in series_of(films):
        turn[:, places] = np.sort(turn[:, places], axis=1)
        # Whoever buys one film of a series tends to collect the rest.
        thrift[:, places] = thrift[:, places[:1]]

    acts: list[Act] = []
    for shopper in range(shoppers):
        route = [place for place in turn[shopper].argsort() if visited[shopper, place]]
        for place, time in zip(route, _visit_times(len(route), now, chance), strict=True):
            acts += visit(
                user=shopper_id(shopper),
                film=films[place],
                affinity=float(affinity[shopper, place]),
                stars=float(stars[shopper, place]),
                thrift=float(thrift[shopper, place]),
                time=time,
                chance=chance,
            )
    acts += list(noise.slips(acts, films, chance))
    acts += noise.crawler(shopper_id(shoppers), films, now - 20 * DAY)
    acts += noise.burst(shopper_id(shoppers + 1), films, now - 9 * DAY)
    # What was still to come leaves funnels open: bookmarks not bought, purchases not yet rated.
    return sorted((act for act in acts if act.time <= now), key=lambda act: act.time)


def _visit_times(visits: int, now: float, chance: Random) -> list[float]:
    """Sittings of about five films, between the day a shopper found the shop and now."""
    known_for = DAY * min(DAYS, chance.uniform(3, 2 * DAYS))
    starts = [now - known_for * chance.random() for _ in range(1 + visits // 5)]
    times = []
    for sitting in chance.choices(range(len(starts)), k=visits):
        starts[sitting] += chance.uniform(MINUTE, 5 * MINUTE)
        times.append(starts[sitting])
    return sorted(times)

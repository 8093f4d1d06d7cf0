"""A little of everything that denoising exists to remove."""

from collections.abc import Iterator
from random import Random

from .acts import DAY, HOUR, Act
from .films import Film


def slips(acts: list[Act], films: list[Film], chance: Random) -> Iterator[Act]:
    """Reloads, bounces, tabs left open, slips of the finger and refunds, among real acts."""
    for act in acts:
        luck = chance.random()
        if act.behaviour == "purchase" and luck < 0.01:
            yield act._replace(value=0, time=act.time + chance.uniform(HOUR, 3 * DAY))
        elif act.behaviour == "view" and luck < 0.015:
            yield act._replace(time=act.time + 1)
        elif act.behaviour == "view" and luck < 0.045:
            stray = act._replace(item=chance.choice(films).code, time=act.time - 10)
            yield stray
            yield stray._replace(behaviour="dwell", value=1, time=stray.time + 1)
        elif act.behaviour == "view" and luck < 0.05:
            yield act._replace(behaviour="bookmark", time=act.time + 1)
            yield act._replace(behaviour="bookmark", value=0, time=act.time + 3)
        elif act.behaviour == "dwell" and luck < 0.005:
            seconds = chance.randrange(HOUR, 9 * HOUR)
            yield act._replace(value=seconds, time=act.time + seconds)


def crawler(user: str, films: list[Film], start: float) -> Iterator[Act]:
    """Reads the whole catalogue six times in a day, too steadily to make a burst."""
    for step, film in enumerate(films * 6):
        yield Act(user, film.code, "view", 1, start + 20 * step)


def burst(user: str, films: list[Film], start: float) -> Iterator[Act]:
    """A script that opens 200 pages in under a minute."""
    for step, film in enumerate(films[-200:]):
        yield Act(user, film.code, "view", 1, start + step / 4)

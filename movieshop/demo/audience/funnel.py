"""What a simulated shopper does about one film: look, linger, bookmark, buy, judge."""

from collections.abc import Iterator
from random import Random

from .acts import DAY, HOUR, Act
from .films import Film
from .remarks import comment_on, tag_for


def visit(
    *,
    user: str,
    film: Film,
    affinity: float,
    stars: float,
    thrift: float,
    time: float,
    chance: Random,
) -> Iterator[Act]:
    """The acts that follow from opening a film's page at `time`, some of them days later.

    `thrift`, from 0 to 1, is how much it takes to make the shopper buy it.
    """

    def act(behaviour: str, value: float | None = 1, text: str = "") -> Act:
        return Act(user, film.code, behaviour, value, time, text)

    def happens(probability: float) -> bool:
        return chance.random() < probability

    yield act("view")
    seconds = 4 + round(chance.lognormvariate(2.6 + affinity, 0.6))
    time += seconds
    yield act("dwell", seconds)

    if affinity == 0 and happens(0.08):
        yield act("vote", -1)
        return
    keenness = (0.2 + 0.8 * affinity) * stars / 5
    bookmarked = happens(0.3 * keenness)
    if bookmarked:
        yield act("bookmark")
    if bookmarked or happens(0.15 * keenness):
        time += chance.uniform(HOUR, 6 * DAY)
        yield act("view")
    bought = 0.65 * keenness + 0.1 * bookmarked > thrift
    if bought:
        time += chance.uniform(20, 120)
        yield act("purchase")
        time += chance.uniform(2 * HOUR, 4 * DAY)
    elif bookmarked or not happens(0.45):
        # The others have seen it elsewhere, and so have an opinion too.
        return

    time += chance.uniform(3, 20)
    if happens(0.8):
        yield act("rating", stars)
    if not 2 < stars < 4 and happens(0.25):
        yield act("vote", 1 if stars >= 4 else -1)
    if stars >= 4 and happens(0.08):
        yield act("share")
    if happens(0.2):
        time += chance.uniform(5, 30)
        yield act("tag", None, tag_for(film, stars, chance))
    if happens(0.08):
        time += chance.uniform(30, 200)
        yield act("comment", None, comment_on(film, stars, chance))

"""Simulated impressions, clicks, A/B tests and rules, so that the admin's reports have a story.

The audience's visits and purchases are already drawn. This invents only which shelf was on the
screen before each visit, and whether it led there: its rates are set here, and measure nothing.
"""

from collections.abc import Iterable
from datetime import UTC, datetime, timedelta
from random import Random

from django.db import transaction

from movieshop.catalog.models import Movie
from recommender.models import Experiment, Item, ItemClass, Rule, Shelf
from recommender.shortcuts import PastList, PastSale, load_traffic

from .audience.acts import DAY, Act

DAYS = 30
#: How often each shelf is the one on screen, how often it then leads to the visit, and its source.
SHELVES = {
    "for_you": (8, 0.26, "personal"),
    "because_you_liked": (3, 0.3, "personal"),
    "people_like_you": (2, 0.2, "personal"),
    "similar": (3, 0.24, "related"),
    "also_bought": (3, 0.34, "related"),
    "trending": (2, 0.14, "trending"),
}
#: Side B of the finished test is made to be clicked this many times as often.
PLANTED_LIFT = 1.8
FALLBACK_RATE = 0.07
#: A shopper with more visits than this in the period is one of the audience's machines.
MOST_VISITS = 300


@transaction.atomic
def simulate_traffic(*, acts: Iterable[Act], now: float, seed: int = 0) -> None:
    today = datetime.fromtimestamp(now, UTC)
    _make_rules(today)
    tests = {
        "for_you": _make_test("more variety", "for_you", today - timedelta(days=20)),
        "people_like_you": _make_test(
            "fewer sequels", "people_like_you", today - timedelta(days=3)
        ),
    }
    prices = dict(Movie.objects.values_list("code", "price"))
    histories: dict[str, list[Act]] = {}
    for act in acts:
        if act.behaviour in ("view", "purchase") and act.time > now - DAYS * DAY:
            histories.setdefault(act.user, []).append(act)

    chance = Random(seed)
    lists: list[PastList] = []
    sales: list[PastSale] = []
    for user, recent in histories.items():
        on_b = {shelf: chance.random() < 0.5 for shelf in tests}
        refunded = {act.item for act in recent if act.behaviour == "purchase" and not act.value}
        clicks: dict[str, int] = {}
        for act in recent if len(recent) <= MOST_VISITS else ():
            time = datetime.fromtimestamp(act.time, UTC)
            if act.behaviour == "view":
                lists.append(_list_before(act, time, tests, on_b, chance))
                if lists[-1].click:
                    clicks[act.item] = len(lists) - 1
            elif act.item not in refunded:
                sales.append(PastSale(user, act.item, time, prices[act.item], clicks.get(act.item)))
    load_traffic(lists=lists, sales=sales)


def _list_before(
    visit: Act,
    time: datetime,
    tests: dict[str, Experiment],
    on_b: dict[str, bool],
    chance: Random,
) -> PastList:
    (shelf,) = chance.choices(list(SHELVES), [share for share, _, _ in SHELVES.values()])
    _, pull, source = SHELVES[shelf]
    test = tests.get(shelf)
    test = test if test and test.started <= time < test.end else None
    variant = test is not None and on_b[shelf]
    if variant and shelf == "for_you":
        pull *= PLANTED_LIFT
    if source == "personal" and chance.random() < FALLBACK_RATE:
        source = "top_rated"
    positions = range(1, chance.choice([3, 6, 6, 12]) + 1)
    (position,) = chance.choices(positions, [place**-0.7 for place in positions])
    click = (visit.item, position) if chance.random() < pull else None
    return PastList(visit.user, time, shelf, source, positions, click, test, variant)


def _make_test(idea: str, name: str, started: datetime) -> Experiment:
    test = Experiment.against(Shelf.objects.get(name=name), variety=0.7)
    test.name, test.started = f"Simulated: {idea}", started
    test.save()
    return test


def _make_rules(today: datetime) -> None:
    Rule.objects.create(
        action=Rule.Action.PIN,
        item=Item.objects.get(key="amelie-2001"),
        shelf=Shelf.objects.get(name="trending"),
        position=3,
        ends=today + timedelta(days=30),
        note="Simulated: film of the month",
    )
    Rule.objects.create(
        action=Rule.Action.BOOST,
        # The first rebuild gives the class its films.
        item_class=ItemClass.objects.get_or_create(source="genre", name="Animation")[0],
        shelf=Shelf.objects.get(name="new_for_you"),
        starts=today + timedelta(days=7),
        ends=today + timedelta(days=21),
        note="Simulated: school holidays",
    )

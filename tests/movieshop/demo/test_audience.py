from collections import Counter, defaultdict

import numpy as np
import pytest

from movieshop.demo.audience import simulate
from movieshop.demo.audience.acts import DAY
from movieshop.demo.audience.films import read_films, series_of
from movieshop.demo.audience.tastes import KINDRED
from recommender.engine.denoising import CROWD, denoise
from recommender.engine.events import IMPORT, Events, Kind, Scheme
from recommender.sentiment import score

NOW = 1_800_000_000.0


@pytest.fixture(scope="module")
def acts():
    return simulate(now=NOW)


@pytest.fixture(scope="module")
def buyers(acts):
    bought = defaultdict(set)
    for act in acts:
        if act.behaviour == "purchase":
            (bought[act.item].add if act.value else bought[act.item].discard)(act.user)
    return dict(bought)


def test_every_film_is_described_and_draws_a_known_taste():
    films = read_films()
    assert len({film.code for film in films}) == len(films) >= 360
    for film in films:
        assert film.code.endswith(str(film.year))
        assert film.genres and film.directors and len(film.cast) >= 2
    assert {taste for film in films for taste in film.tastes} == set(KINDRED)


def test_a_seed_fixes_everything_but_the_clock():
    today, tomorrow = (simulate(now=now, shoppers=20) for now in (NOW, NOW + DAY))
    assert [act._replace(time=0) for act in today] == [act._replace(time=0) for act in tomorrow]
    assert tomorrow[0].time - today[0].time == pytest.approx(DAY)
    assert simulate(now=NOW, shoppers=20, seed=1) != today


def test_all_nine_behaviours_fill_the_last_six_months(acts):
    behaviours = Counter(act.behaviour for act in acts)
    assert len(behaviours) == 9
    assert min(behaviours.values()) > 300
    assert 60_000 < len(acts) < 90_000
    assert NOW - 181 * DAY < acts[0].time < NOW - 175 * DAY
    assert NOW - DAY < acts[-1].time <= NOW
    assert all(act.user.startswith("simulated-") for act in acts)


def test_toy_story_buyers_buy_other_family_films(buyers):
    family = {film.code for film in read_films() if "family" in film.tastes}
    fans = buyers["toy-story-1995"]
    closest = sorted(buyers, key=lambda code: -len(buyers[code] & fans))[1:11]
    assert len(family.intersection(closest)) >= 9
    assert "toy-story-2-1999" in closest


def test_nine_films_in_ten_have_three_co_buyers(buyers):
    paired = [
        code
        for code, people in buyers.items()
        if any(len(people & others) >= 3 for other, others in buyers.items() if other != code)
    ]
    assert len(paired) > 0.9 * len(read_films())


def test_popularity_is_skewed(buyers):
    sales = sorted(map(len, buyers.values()))
    assert sales[-1] > 3 * sales[len(sales) // 2]


def test_sequels_are_visited_after_their_originals(acts):
    films = read_films()
    first_stay = {}
    for act in acts:
        if act.behaviour == "dwell" and act.value > 1:
            first_stay.setdefault(act.item, {}).setdefault(act.user, act.time - act.value)
    in_order = []
    for places in series_of(films):
        original, sequel = (first_stay[films[place].code] for place in places[:2])
        in_order += [original[user] < sequel[user] for user in original.keys() & sequel.keys()]
    assert len(in_order) > 500
    assert all(in_order)


def test_remarks_agree_with_the_stars_beside_them(acts):
    stars = {(act.user, act.item): act.value for act in acts if act.behaviour == "rating"}
    signs = defaultdict(set)
    for act in acts:
        given = stars.get((act.user, act.item))
        if act.text and given and not 2 < given < 4:
            signs[given >= 4].add(score(act.text) < 0)
    assert signs == {True: {False}, False: {True}}


def test_no_films_subject_reads_as_a_complaint():
    tags = {tag for film in read_films() for tag in film.tags + film.genres}
    assert [tag for tag in tags if score(tag) < 0] == []


def test_every_denoising_rule_finds_a_little_to_drop(acts):
    kinds = {"rating": Kind.RATING, "vote": Kind.VOTE, "share": Kind.FLAG, "bookmark": Kind.FLAG}
    kinds |= {"tag": Kind.TEXT, "comment": Kind.TEXT, "view": Kind.COUNT, "dwell": Kind.SECONDS}
    kinds |= {"purchase": Kind.PURCHASE}
    users, items, behaviours, values, times, _ = zip(*acts, strict=True)
    user, item = (np.unique(column, return_inverse=True)[1] for column in (users, items))
    behaviour = [list(kinds).index(name) for name in behaviours]
    events = Events.of(
        user, item, behaviour, [value or 0 for value in values], times, [IMPORT] * len(acts)
    )
    scheme = Scheme(names=tuple(kinds), kinds=np.int8(list(kinds.values())), weights=np.ones(9))
    dropped = denoise(events, scheme, users=user.max() + 1, items=item.max() + 1).dropped
    assert dropped[:CROWD].min() > 50
    assert dropped.sum() < 0.1 * len(acts)

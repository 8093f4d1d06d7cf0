from datetime import timedelta
from random import Random

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from movieshop.catalog.models import Movie
from recommender.models import ItemClass, Rule
from recommender.serving.batch import Lister
from recommender.serving.shopper import read_history
from recommender.shortcuts import recommend, record

THRILLERS = {"heat", "thief", "ronin", "drive"}


def keys(*args, **options):
    return [result.key for result in recommend(*args, **options)]


def featured(*args, **options):
    return [result.key for result in recommend(*args, **options) if result.featured]


@pytest.fixture
def crime(shop):
    return ItemClass.objects.get(source="genre", name="Crime")


def test_a_pin_takes_its_place_at_once_with_no_made_up_reason(fan, rule):
    before = keys(fan, count=3)
    pin = rule("pin", "heat", shelf="for_you", position=2)
    listed = recommend(fan, count=3)
    assert [result.key for result in listed] == [before[0], "heat", before[1]]
    assert (listed[1].featured, listed[1].reason, listed[1].because) == (True, "Featured", ())
    assert not featured(fan, "trending")
    pin.delete()
    assert keys(fan, count=3) == before


@pytest.mark.parametrize("shelf", ["for_you", "trending"])
@pytest.mark.parametrize(("behaviour", "value"), [("purchase", 1), ("vote", -1), ("rating", 4)])
def test_a_pin_never_pushes_what_is_owned_or_judged(shop, fan, rule, shelf, behaviour, value):
    rule("pin", "heat")
    assert featured(fan, shelf) == ["heat"]
    record(fan, shop.heat, behaviour, value)
    assert not featured(fan, shelf)


def test_a_pin_yields_to_filters_hiding_and_withdrawal(shop, fan, rule):
    rule("pin", "heat")
    assert "heat" not in keys(fan, among=Movie.objects.exclude(code="heat"))
    assert "heat" not in keys(fan, exclude=[shop.heat]) + keys(fan, exclude=["heat"])
    assert "heat" not in keys(fan, "similar", item=shop.heat)
    hide = rule("hide", "heat")
    assert "heat" not in keys(fan)
    hide.delete()
    shop.heat.delete()
    assert len(keys(fan, count=4)) == 4 and not featured(fan)


def test_also_bought_takes_only_a_pin_that_is_true(shop, rule):
    rule("pin", "heat")
    rule("pin", "up")
    assert keys(None, "also_bought", item=shop.toy)[0] == "up"
    assert "heat" not in keys(None, "also_bought", item=shop.toy)


def test_a_pinned_class_gets_one_place_for_an_item_in_stock(fan, rule, crime):
    rule("pin", item_class=crime)
    assert len(featured(fan)) == 1 and set(featured(fan)) < THRILLERS
    assert featured(fan, among=Movie.objects.filter(code__in=["up", "drive"])) == ["drive"]


def test_boost_and_bury_move_an_item_and_hide_removes_it(shop, rule):
    before = keys(None, "trending")
    rule("boost", before[-1], strength=20)
    rule("bury", before[0])
    rule("hide", before[1])
    assert keys(None, "trending") == [before[-1], *before[2:-1], before[0]]


def test_a_hidden_class_covers_an_item_added_since_the_build(fan, rule, crime, make_movie):
    rule("hide", item_class=crime)
    make_movie("new-crime", genres=["Crime"])
    make_movie("new-cartoon", genres=["Animation"])
    assert set(keys(fan)) == {"nemo", "up", "lion", "new-cartoon"}


def test_a_rule_starts_and_ends_by_the_clock_alone(fan, rule, monkeypatch):
    now, day = timezone.now(), timedelta(days=1)
    rule("hide", "up", starts=now + day, ends=now + 3 * day)
    shown = []
    for days in (0, 2, 4):
        monkeypatch.setattr(timezone, "now", lambda days=days: now + days * day)
        shown.append("up" in keys(fan))
    assert shown == [True, False, True]


def test_lists_made_in_bulk_are_steered_alike(fan, rule):
    rule("pin", "heat")
    rule("hide", "up")
    lister = Lister("for_you")
    assert [r.key for r in lister.list_for(read_history(fan, lister.edition))] == keys(fan)


def test_rules_cost_a_personal_list_no_query(fan, rule):
    def queries():
        recommend(fan, count=3)
        with CaptureQueriesContext(connection) as made:
            recommend(fan, count=3)
        return len(made)

    before = queries()
    rule("pin", "heat")
    rule("boost", "up")
    assert queries() == before


def test_under_any_rules_pages_hold_each_allowed_item_once(shop, fan, rule):
    chance, codes = Random(0), list(vars(shop))
    for _ in range(40):
        Rule.objects.all().delete()
        rules = [
            rule(chance.choice(Rule.Action.values), code, position=chance.randint(1, 9))
            for code in chance.choices(codes, k=5)
        ]
        count, page, shown = chance.randint(1, 5), None, []
        while page or not shown:
            listed = recommend(fan, count=count, page=page)
            scores = [result.score for result in listed]
            assert scores == sorted(scores, reverse=True)
            page, shown = listed.next_page, [*shown, *listed]
        hidden = {each.item.key for each in rules if each.action == "hide"}
        assert sorted(result.key for result in shown) == sorted({*codes} - hidden - {"toy"})
        assert [result.position for result in shown] == list(range(1, len(shown) + 1))

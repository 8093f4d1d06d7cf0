"""Each of the eleven shelves holds what its title says."""

import time

import pytest

from recommender.building.rebuild import rebuild
from recommender.engine.shelves import SHELVES
from recommender.models import Behaviour, Shelf, SimilarityTable
from recommender.shortcuts import Outsider, recommend, record, withdraw
from tests.recommender.scenes import (
    DAY,
    acts,
    build,
    crowd,
    film,
    like,
    likes,
    listed,
    load,
    two_tastes,
)

pytestmark = pytest.mark.django_db

PERSONAL = ["for_you", "because_you_liked", "people_like_you", "new_for_you", "likely_to_buy"]
OTHER_WESTERNS = {f"W{n}" for n in range(1, 6)}


def test_every_shelf_has_its_settings():
    assert set(Shelf.objects.values_list("name", flat=True)) == set(SHELVES)
    assert len(SHELVES) == 11


@pytest.mark.parametrize("shelf", PERSONAL)
def test_a_personal_shelf_follows_the_taste_and_leaves_out_what_is_done_with(tastes, owner, shelf):
    fallback = recommend(owner, shelf)
    assert (fallback.source, fallback.title) == ("top_rated", "Top rated")
    like(owner, "W0")
    record(owner, film("W1"), "purchase")
    record(owner, film("HIT"), "vote", -1)
    shown = recommend(owner, shelf, count=50)
    assert shown.source == "personal"
    assert shown[0].key in OTHER_WESTERNS
    assert not {"W0", "W1", "HIT"} & {result.key for result in shown}


def test_because_you_liked_names_the_latest_like(tastes, owner):
    like(owner, "W0", "M0")
    shown = recommend(owner, "because_you_liked")
    assert shown.title == "Because you liked M0"
    assert not OTHER_WESTERNS & {result.key for result in shown}


def test_people_like_you_names_nobody(tastes, owner):
    like(owner, "W0")
    assert not any("fan" in repr(result) for result in recommend(owner, "people_like_you"))


def test_new_for_you_leaves_out_what_has_long_been_there(make_movie, owner):
    for code in ("LIKED", "OLD", "NEW"):
        make_movie(code, genres=["Western"])
    now = int(time.time())
    daily = [(f"u{n}", "OLD", "view", 1, now - n * DAY) for n in range(200)]
    build([*daily, ("u0", "NEW", "view", 1, now)])
    like(owner, "LIKED")
    assert listed(owner, "new_for_you") == ["NEW"]


def test_likely_to_buy_leads_with_what_was_viewed_or_bookmarked_and_not_bought(tastes, owner):
    for code, behaviour in [("W3", "view"), ("M2", "bookmark"), ("W0", "view"), ("W0", "purchase")]:
        record(owner, film(code), behaviour)
    assert set(listed(owner, "likely_to_buy")[:2]) == {"W3", "M2"}


@pytest.mark.parametrize(
    ("shelf", "expected"), [("also_bought", ["BOUGHT"]), ("also_viewed", ["VIEWED"])]
)
def test_also_bought_and_also_viewed_hold_only_their_own_behaviour(shelf, expected):
    rows = acts("purchase", **crowd("a", 3, "A BOUGHT")) + acts("view", **crowd("a", 3, "A VIEWED"))
    build(rows + likes(**crowd("a", 3, "A RATED")))
    assert listed(None, shelf, item=film("A")) == expected
    assert listed(None, shelf, item=film("RATED")) == []


@pytest.mark.parametrize("shelf", ["also_bought", "with_basket", "similar"])
def test_a_public_pair_needs_three_people_whatever_the_table_allows(shelf):
    def related():
        shown = recommend(None, shelf, item=film("A"))
        return [result.key for result in shown if result.source == "related"]

    SimilarityTable.objects.update(min_overlap=1)
    again = acts("purchase", at=1_700_000_000, ann="A B")
    build(acts("purchase", ann="A B", bob="A B") + again)
    assert related() == []
    build(acts("purchase", cy="A B"))
    assert related() == ["B"]
    withdraw(Outsider("cy"), film("B"), "purchase")
    rebuild()
    assert related() == []


def test_similar_joins_a_shared_audience_and_shared_features(tastes):
    shown = listed(None, "similar", item=film("W0"))
    assert shown[0] == "W1"
    assert set(shown) == OTHER_WESTERNS | {"HIT"}


def test_with_basket_goes_with_all_of_it_and_leaves_out_what_is_owned(owner):
    pairs = crowd("a", 3, "A BOTH OWNED") | crowd("b", 3, "B BOTH") | crowd("c", 3, "A ONE")
    build(acts("purchase", **pairs))
    record(owner, film("OWNED"), "purchase")
    assert listed(owner, "with_basket", basket=[film("A"), film("B")]) == ["BOTH", "ONE"]


def test_top_rated_damps_a_few_perfect_ratings():
    many = acts("rating", 4.5, **crowd("a", 40, "MANY")) + acts("rating", 2, **crowd("a", 9, "BAD"))
    build(many + likes(**crowd("b", 3, "FEW")))
    assert listed(None, "top_rated") == ["MANY", "FEW"]


@pytest.mark.parametrize("end", [time.time() - DAY, 1_000_000_000], ids=["yesterday", "in 2001"])
def test_trending_is_the_logs_own_recent_past_before_and_after_a_live_click(end, owner):
    def views(item, people, days_ago):
        return acts("view", at=int(end - days_ago * DAY), **crowd(item, people, item))

    daily = [(f"u{n}", f"QUIET{n}", "view", 1, int(end - n * DAY)) for n in range(60)]
    build(views("FADED", 30, days_ago=59) + views("RISING", 6, days_ago=1) + daily)
    assert listed(None, "trending")[:2] == ["RISING", "FADED"]
    record(owner, film("QUIET9"), "view")
    rebuild()
    shown = listed(None, "trending")
    assert shown[0] == "RISING"
    assert "FADED" in shown[:3]


def test_a_log_that_ended_years_ago_gives_personal_lists_after_a_live_click(make_movie, owner):
    build(two_tastes(make_movie, end=1_000_000_000))
    assert listed("W-fan2")[0] == "W2"
    record(owner, film("M0"), "view")
    rebuild()
    assert listed("W-fan2")[0] == "W2"
    assert listed(owner)[0].startswith("M")


def test_one_account_with_100_000_views_does_not_lead_trending():
    now = int(time.time())
    rows = acts("view", at=now - DAY, ann="REAL", bob="REAL")
    pushed = [("bot", "PUSHED", "view", 100, now - 60 * n) for n in range(1000)]
    build(rows + pushed + [("bot", "PUSHED", act, 1, now) for act in ("purchase", "vote", "share")])
    assert listed(None, "trending")[0] == "REAL"


def test_weight_0_takes_purchases_out_of_every_list_but_what_is_owned_stays_out():
    rows = acts("purchase", u="A", **crowd("a", 5, "A BOUGHT"))
    load(rows + acts("view", u="V", **crowd("b", 3, "V VIEWED")))
    rebuild()
    assert listed("u", algorithm="item")[0] == "BOUGHT"
    Behaviour.objects.filter(name="purchase").update(weight=0)
    rebuild()
    shown = recommend(Outsider("u"), algorithm="item")
    assert (shown[0].key, shown[-1].key, shown[-1].source) == ("VIEWED", "BOUGHT", "catalogue")
    assert "A" not in listed("u")
    assert "BOUGHT" not in listed(None, "trending")


def test_tags_become_features_unless_they_are_complaints():
    tags = [("ann", "A", "Time Travel"), ("bob", "B", "time  travel"), ("cy", "C", "heist")]
    tags += [("ann", "A", "boring"), ("cy", "C", "boring")]
    build([(user, item, "tag", None, None, text) for user, item, text in tags])
    [kin] = recommend(None, "similar", item=film("A"))
    assert kin.key == "B"
    assert "time travel" in kin.reason

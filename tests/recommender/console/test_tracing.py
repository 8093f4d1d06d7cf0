import pytest

from recommender.console.finding import find_item, find_shopper
from recommender.console.tracing import trace
from recommender.engine.shelves import SHELVES
from recommender.models import Profile, Shelf
from recommender.shortcuts import InvalidInput, Outsider, recommend, record


def fate(who, item, shelf="for_you", **options):
    last = trace(who=who, shelf=shelf, item=item, **options)[-1]
    return f"{last.name}: {last.text}"


def configure(name="for_you", **options):
    shelf = Shelf.objects.get(name=name)
    vars(shelf).update(options)
    shelf.save()


def test_the_trace_agrees_with_every_shelf_about_every_item(shop, fan, rule):
    rule("pin", "heat", position=2)
    rule("bury", "up")
    for shelf, kind in SHELVES.items():
        configure(shelf, size=3)
        shown = recommend(fan, shelf, item=shop.nemo if kind.about_items else None).items
        for item in vars(shop).values():
            steps = trace(who=fan, shelf=shelf, item=item, about=shop.nemo)
            assert steps[-1].passed == (item in shown), (shelf, item)
            assert all(step.passed for step in steps[:-1])


def test_it_names_what_the_shopper_did(shop, fan):
    record(fan, shop.up, "purchase")
    record(fan, shop.lion, "vote", -1)
    assert "already rated it" in fate(fan, shop.toy)
    assert "already bought it" in fate(fan, shop.up)
    assert "already turned it down" in fate(fan, shop.lion)


def test_it_names_the_rule(shop, fan, rule):
    configure(size=2, variety=0)
    first, second = recommend(fan).items
    pin = rule("pin", "heat")
    assert "featured at place 1" in fate(fan, shop.heat)
    assert "pinned item pushed it off" in fate(fan, second)
    pin.delete()
    rule("bury", first.code)
    assert f"A rule buries it: Bury {first}" in fate(fan, first)
    rule("hide", first.code)
    assert f"A rule hides it: Hide {first}" in fate(fan, first)


def test_it_gives_the_rank_of_an_item_that_was_outranked(shop, fan):
    configure(variety=0)
    third = recommend(fan)[2].item
    configure(size=2)
    assert "It ranks 3, and the shelf holds 2" in fate(fan, third)
    assert "no score" in fate(fan, shop.heat, "also_bought", about=shop.toy)


def test_it_names_variety(shop):
    # Popularity ranks every film, so there is always something different to move up.
    configure(size=3, variety=1, algorithm="popular")
    fates = [fate(Outsider("new"), item) for item in vars(shop).values()]
    assert sum(each.startswith("Variety") for each in fates) == 1, fates


def test_it_names_withdrawal_and_the_rating_cut_off(shop, fan):
    shop.up.available = False
    shop.up.save()
    assert "withdrawn" in fate(fan, shop.up)
    configure(require_rating=True, rating_cutoff=5)
    assert "needs more than 5" in fate(fan, shop.nemo)


def test_items_are_found_by_key_or_name_and_never_guessed(films, make_movie):
    make_movie("toy-2", title="Toy Story 2")
    assert find_item("toy") == find_item("toy story") == films.toy
    assert find_item("the lion king") == films.lion
    make_movie("heat-1986", title="Heat")
    with pytest.raises(InvalidInput, match=r"Several.*heat-1986"):
        find_item("Heat")
    with pytest.raises(InvalidInput, match="No item"):
        find_item("100%")


def test_an_account_and_an_imported_id_of_one_name_are_told_apart(fan):
    account = find_shopper("owner")
    assert account.user == fan and find_shopper("owner@example.com") == account
    imported = Profile.objects.create(outside_id="owner")
    with pytest.raises(InvalidInput, match="Several"):
        find_shopper("owner")
    assert find_shopper(f"#{imported.pk}") == imported

"""What holds for every algorithm."""

import math

import pytest

from movieshop.catalog.models import Movie
from recommender.building.rebuild import rebuild
from recommender.shortcuts import mute, recommend, record
from tests.recommender.scenes import ALGORITHMS, film, like, listed, printed_items

PERSONAL = [name for name in ALGORITHMS if name != "popular"]


@pytest.mark.parametrize("algorithm", ALGORITHMS)
def test_a_list_is_full_ordered_explained_and_repeatable(tastes, owner, algorithm):
    like(owner, "W0")
    record(owner, film("W1"), "purchase")
    record(owner, film("M0"), "vote", -1)
    shown = recommend(owner, algorithm=algorithm, count=50)
    keys, scores = [result.key for result in shown], [result.score for result in shown]
    rest = Movie.objects.exclude(code__in=["W0", "W1", "M0"])
    assert sorted(keys) == sorted(movie.code for movie in rest)
    assert all(map(math.isfinite, scores))
    assert scores == sorted(scores, reverse=True)
    assert all(result.reason for result in shown)
    assert {cause.code for result in shown for cause in result.because} <= {"W0", "W1"}
    assert listed(owner, algorithm=algorithm, count=50) == keys
    assert listed(owner, algorithm=algorithm, count=3) == keys[:3]
    assert printed_items("recommend", "owner", "--algorithm", algorithm, "--count=50") == keys


@pytest.mark.parametrize("algorithm", ALGORITHMS)
def test_a_list_keeps_to_the_filter_and_serves_a_stranger(tastes, algorithm):
    musicals = Movie.objects.filter(genres__name="Musical")
    for who in ("W-fan0", "stranger", None):
        shown = listed(who, algorithm=algorithm, among=musicals, exclude=[film("M1")])
        assert sorted(shown) == ["M0", "M2", "M3", "M4", "M5"]


@pytest.mark.parametrize("algorithm", ALGORITHMS)
def test_films_newer_than_the_build_or_deleted_since_do_no_harm(
    tastes, owner, make_movie, algorithm
):
    make_movie("NEW", genres=["Western"])
    like(owner, "W0", "NEW")
    film("W0").delete()
    assert len(listed(owner, algorithm=algorithm, count=50)) == Movie.objects.count() - 1


@pytest.mark.parametrize("algorithm", PERSONAL)
def test_each_taste_gets_its_own_films_whether_or_not_the_build_knew_the_shopper(
    tastes, owner, algorithm
):
    assert listed("W-fan2", algorithm=algorithm)[0] == "W2"
    assert listed("M-fan4", algorithm=algorithm)[0] == "M4"
    like(owner, "HIT", "M0", "M1")
    for _ in range(2):
        shown = recommend(owner, algorithm=algorithm)
        assert (shown.source, shown[0].key[0]) == ("personal", "M")
        rebuild()


@pytest.mark.parametrize("algorithm", PERSONAL)
def test_a_muted_film_shapes_nothing_until_it_is_unmuted(tastes, owner, algorithm):
    like(owner, "W0")
    before = listed(owner, algorithm=algorithm)
    mute(owner, film("W0"))
    shown = recommend(owner, algorithm=algorithm, count=50)
    assert shown.source != "personal"
    assert not any("W0" in result.key + result.reason for result in shown)
    mute(owner, film("W0"), False)
    assert listed(owner, algorithm=algorithm) == before


def test_popular_leads_with_the_hit(tastes):
    assert listed(None, algorithm="popular")[0] == "HIT"

"""Cases that can be worked out on paper."""

import numpy as np
import pytest

from recommender.building.rebuild import live_model, rebuild
from recommender.models import Behaviour, Shelf, SimilarityTable, Tuning
from recommender.shortcuts import Outsider, rating_summary, recommend, record
from tests.recommender.scenes import (
    ALGORITHMS,
    acts,
    build,
    crowd,
    film,
    likes,
    listed,
    load,
    printed_items,
    run,
    table,
)

pytestmark = pytest.mark.django_db

# The example in Leskovec, Rajaraman and Ullman's course Mining of Massive Datasets.
# A row is a movie and a column a user, both counted from 1.
SIX_MOVIES = """
    1.3..5..5.4.
    ..54..4..213
    24.12.3.435.
    .24.5..4..2.
    ..4342....25
    1.3.3..2..4.
"""
BY_TWO_NEIGHBOURS = ["--algorithm=item", "--measure=centred_cosine", "--neighbours=2"]


def six_movies():
    return [
        (user, movie, "rating", stars)
        for movie, row in enumerate(SIX_MOVIES.split(), 1)
        for user, stars in enumerate(row, 1)
        if stars != "."
    ]


def set_table(name, **fields):
    SimilarityTable.objects.filter(name=name).update(shrinkage=0, **fields)


def predicted(*arguments):
    return float(run("predict_rating", *arguments)[0].splitlines()[-1])


@pytest.mark.parametrize("like", [("rating", 5), ("vote", 1), ("purchase", 1), ("view", 1)])
class TestAShopWithThreeCustomers:
    def test_user_based_gives_what_the_nearest_user_liked(self, like):
        build(acts(*like, A="1 3", B="2", C="1 3 4"))
        assert printed_items("recommend", "A", "--algorithm=user")[0] == "4"

    def test_item_based_gives_the_nearest_item(self, like):
        build(acts(*like, A="1 3", B="1 2 3", C="1"))
        assert printed_items("recommend", "C", "--algorithm=item")[0] == "3"


def test_movie_1_is_nearest_to_6_and_3_by_centred_cosine():
    set_table("overall", measure="centred_cosine", behaviour=Behaviour.objects.get(name="rating"))
    build(six_movies())
    row = live_model().item_tables["overall"].neighbours.toarray()[0]
    assert row == pytest.approx([0, 0, 0.41, 0, 0, 0.59], abs=0.005)


def test_their_weighted_mean_predicts_2_6_which_a_cut_off_leaves_out():
    Tuning.objects.update(
        predictor="item", predictor_measure="centred_cosine", predictor_neighbours=2
    )
    build(six_movies())
    assert predicted(5, 1, *BY_TWO_NEIGHBOURS) == pytest.approx(2.6, abs=0.02)
    assert "1" in listed("5")
    shelf = Shelf.objects.get(name="for_you")
    shelf.require_rating = True
    shelf.save()
    assert "1" not in listed("5")


@pytest.mark.parametrize(("centre", "stars"), [(True, 3), (False, 5)])
def test_centring_allows_for_each_items_mean(centre, stars):
    Tuning.objects.update(centre_item_predictions=centre)
    target = [("a", "T", "rating", 1), ("b", "T", "rating", 3)]
    build([*target, ("a", "N", "rating", 3), ("b", "N", "rating", 4), ("u", "N", "rating", 5)])
    assert predicted("u", "T", *BY_TWO_NEIGHBOURS) == pytest.approx(stars)


@pytest.mark.parametrize(
    ("measure", "expected"), [("cosine", [0.208]), ("tanimoto", [0.109]), ("pearson", [])]
)
def test_an_operators_table_of_users_follows_the_definitions(measure, expected):
    Tuning.objects.update(neutral_rating=0)
    set_table("shoppers", measure=measure, behaviour=Behaviour.objects.get(name="rating"))
    stars = [("u", "A", 5), ("u", "B", 3), ("v", "A", 1), ("v", "C", 4)]
    build([(user, item, "rating", value) for user, item, value in stars])
    assert live_model().user_tables["shoppers"].row(0)[1] == pytest.approx(expected, abs=5e-4)


def test_tanimoto_on_purchases_is_the_share_of_items_in_common():
    set_table("shoppers", measure="tanimoto", behaviour=Behaviour.objects.get(name="purchase"))
    build(acts("purchase", 5, u="A B") + acts("purchase", 1, v="A C"))
    assert live_model().user_tables["shoppers"].row(0)[1] == pytest.approx([1 / 3])


@pytest.mark.parametrize(
    ("measure", "rows"),
    [
        ("cosine", acts("rating", 2.5, u="A B") + likes(v="A B C")),
        ("pearson", acts("rating", 3.7, u="A B C") + likes(v="A D") + acts("rating", 1, v="B")),
        ("euclidean", likes(u="A B", v="C D")),
    ],
    ids=["a zero vector", "constant ratings", "nothing in common"],
)
def test_an_undefined_similarity_gives_no_neighbour(measure, rows):
    set_table("shoppers", measure=measure)
    build(rows)
    shown = recommend(Outsider("u"), "people_like_you")
    assert shown.source != "personal"
    assert np.isfinite([result.score for result in shown]).all()


def test_rating_4_and_then_5_is_one_rating_of_5():
    load(acts("rating", 4, u="A"))
    record(Outsider("u"), film("A"), "rating", 5)
    assert rebuild().report["preferences"] == 1
    assert live_model().popularity.rating_mean.tolist() == [5]
    assert rating_summary(film("A")).histogram == {5: 1}


@pytest.mark.parametrize("rows", [[], likes(u="A"), likes(u="A B", v="B C", w="A C")])
def test_tiny_data_gives_finite_scores_or_a_fallback(rows, make_movie):
    make_movie("Z")
    assert (build(rows) if rows else rebuild()).published
    for algorithm in ALGORITHMS:
        shown = recommend(Outsider("u"), algorithm=algorithm)
        assert "Z" in [result.key for result in shown]
        assert np.isfinite([result.score for result in shown]).all()


def test_ids_keep_their_titles_when_one_is_deleted(make_movie):
    for code in ("7", "1000", "52", "tt0000007"):
        make_movie(code, title=f"Film {code}")
    build(likes(**crowd("a", 3, "7 52"), **crowd("b", 3, "1000 tt0000007"), u="1000"))
    film("52").delete()
    for _ in range(2):
        shown = recommend(Outsider("u"), algorithm="item")
        assert [result.item.title for result in shown] == ["Film tt0000007", "Film 7"]
        assert "Film 1000" in shown[0].reason
        rebuild()


def test_a_shopper_is_not_their_own_nearest_neighbour():
    set_table("shoppers", k=1)
    build(likes(u="A B", v="A B C", w="A D E F"))
    assert listed("u", "people_like_you") == ["C"]


def test_200_people_in_common_count_as_200():
    build(acts("purchase", **crowd("buyer", 200, "A B")))
    [row] = table("similar_items", "A", "--shelf=also_bought")
    shrinkage = SimilarityTable.objects.get(name="purchases").shrinkage
    assert float(row["score"]) == pytest.approx(200 / (200 + shrinkage), abs=1e-5)

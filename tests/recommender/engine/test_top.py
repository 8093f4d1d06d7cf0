import numpy as np
import pytest
from scipy import sparse

from recommender.engine import top
from recommender.engine.top import top_by_factors, top_by_table
from tests.recommender.engine.twins import random_matrix


def assert_best(found, scores, count):
    """`scores` is dense, with minus infinity for what may not be picked."""
    scores = np.hstack([scores, np.full((len(scores), count), -np.inf)])
    items = np.argsort(-scores, kind="stable")[:, :count]
    best = np.take_along_axis(scores, items, axis=1)
    assert np.array_equal(found[0], np.where(best > -np.inf, items, -1))
    assert np.array_equal(found[1], best)


@pytest.mark.parametrize("count", [1, 10, 500])
@pytest.mark.parametrize("density", [0.005, 0.2])
def test_a_table_gives_the_best_positive_unseen_items(count, density):
    histories = random_matrix(count, (80, 400), "signed", density)
    table = random_matrix(1, (400, 400), "signed", 0.02)
    scores = (histories @ table).toarray()
    scores[(scores <= 0) | (histories.toarray() != 0)] = -np.inf
    assert_best(top_by_table(histories, table, count), scores, count)


@pytest.mark.parametrize("count", [1, 10, 500])
@pytest.mark.parametrize("tile", [7, 768])
def test_factors_give_the_best_unseen_items(count, tile, monkeypatch):
    monkeypatch.setattr(top, "TILE_ITEMS", tile)
    rng = np.random.default_rng(count)
    # Whole numbers, so that scores are exact and often tie.
    users = rng.integers(-2, 3, (250, 3))
    items = rng.integers(-2, 3, (400, 3)) * rng.geometric(0.5, (400, 1))
    seen = random_matrix(2, (250, 400), "binary", 0.1)
    scores = np.where(seen.toarray() != 0, -np.inf, users @ items.T)
    assert_best(top_by_factors(seen, users, items, count), scores, count)


@pytest.mark.parametrize(("users", "items"), [(0, 0), (0, 3), (3, 0), (1, 1), (3, 3)])
def test_someone_who_has_seen_everything_gets_nothing(users, items):
    seen = sparse.csr_array(np.ones((users, items)))
    nothing = np.full((users, items), -np.inf)
    assert_best(top_by_table(seen, np.ones((items, items)), 2), nothing, 2)
    assert_best(top_by_factors(seen, np.ones((users, 64)), np.ones((items, 64)), 2), nothing, 2)


def test_mismatched_shapes_are_refused():
    with pytest.raises(ValueError, match="3 x 3"):
        top_by_table(np.eye(3), np.eye(2), 1)
    with pytest.raises(ValueError, match="must match"):
        top_by_factors(np.eye(3), np.eye(3), np.ones((2, 3)), 1)

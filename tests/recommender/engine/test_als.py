import numpy as np
import pytest
from scipy import sparse

from recommender.engine import als, factorize
from recommender.engine.als import AlsConfig, contributions, fit_als, fold_in
from recommender.engine.threads import thread_limit
from tests.recommender.engine.twins import random_matrix

STRENGTHS = {"alpha": 4, "regularization": 0.7}


def slow_solve(preferences, fixed, alpha, regularization):
    """The exact factors of each row of a dense matrix, with the other side held still."""
    fixed, ridge = fixed.astype(float), regularization * np.eye(fixed.shape[1])
    solved = []
    for row in preferences:
        weighted = fixed.T * (1 + alpha * np.abs(row))
        solved.append(np.linalg.solve(weighted @ fixed + ridge, weighted @ (row > 0)))
    return np.array(solved)


def loss(preferences, users, items, alpha, regularization):
    errors = (1 + alpha * np.abs(preferences)) * ((preferences > 0) - users @ items.T) ** 2
    return errors.sum() + regularization * ((users**2).sum() + (items**2).sum())


@pytest.mark.parametrize(("seed", "factors"), [(0, 3), (1, 16), (2, 50)])
def test_enough_steps_reach_the_exact_least_squares_solution(seed, factors):
    matrix = random_matrix(seed, (60, 40), "preferences")
    users, items = factorize(matrix, factors=factors, iterations=3, steps=60, **STRENGTHS)
    assert (users.shape, items.shape) == ((60, factors), (40, factors))
    assert items == pytest.approx(slow_solve(matrix.toarray().T, users, **STRENGTHS), abs=1e-3)


@pytest.mark.parametrize("seed", range(3))
def test_the_loss_falls_to_that_of_exact_alternation(seed):
    matrix = random_matrix(seed, (80, 50), "preferences")
    dense = matrix.toarray()
    fits = [factorize(matrix, factors=8, iterations=n, **STRENGTHS) for n in (1, 2, 5, 30)]
    losses = [loss(dense, *fit, **STRENGTHS) for fit in fits]
    assert losses == sorted(losses, reverse=True)
    items = np.random.default_rng(seed).normal(size=(50, 8))
    for _ in range(30):
        users = slow_solve(dense, items, **STRENGTHS)
        items = slow_solve(dense.T, users, **STRENGTHS)
    assert losses[-1] < 1.02 * loss(dense, users, items, **STRENGTHS)


def test_the_seed_decides_the_factors_and_the_thread_count_does_not(monkeypatch):
    monkeypatch.setattr(als, "SMALLEST_BLOCK", 100)
    matrix = random_matrix(0, (200, 50))

    def fit(threads, seed):
        with thread_limit(threads):
            return factorize(matrix, factors=8, iterations=3, seed=seed)[1]

    assert np.array_equal(fit(1, seed=1), fit(3, seed=1))
    assert not np.allclose(fit(1, seed=1), fit(1, seed=2))


@pytest.mark.parametrize("regularization", [None, 1e-6])
@pytest.mark.parametrize("value", [0, 1, -1, 1e-30, 1e30])
@pytest.mark.parametrize("shape", [(0, 0), (0, 3), (3, 0), (1, 1), (3, 3)])
def test_tiny_data_with_many_factors_gives_finite_scores(shape, value, regularization):
    matrix = sparse.csr_array(np.full(shape, value))
    users, items = factorize(matrix, factors=64, iterations=15, regularization=regularization)
    assert (users @ items.T).shape == shape
    assert np.isfinite(users @ items.T).all()
    model = fit_als(matrix, AlsConfig(regularization=regularization))
    assert not fold_in(model, [], []).vector.any()


def test_three_customers_are_enough_for_a_sensible_list():
    model = fit_als(np.array([[1, 0, 1, 0], [0, 1, 0, 0], [1, 0, 1, 1]]), AlsConfig())
    scores = model.item_factors @ fold_in(model, [0, 2], [1, 1]).vector
    assert scores[3] > abs(scores[1]) + 0.05


def test_a_history_folds_in_to_its_exact_factors_and_its_shares_add_up():
    matrix = random_matrix(4, (50, 30), "preferences")
    model = fit_als(matrix, AlsConfig(factors=8, **STRENGTHS))
    expected = slow_solve(matrix.toarray(), model.item_factors, **STRENGTHS)
    for row, vector in zip(matrix.toarray(), expected, strict=True):
        history = fold_in(model, np.flatnonzero(row), row[row != 0])
        assert history.vector == pytest.approx(vector, abs=1e-5)
        shares = contributions(model, history, [7, 2])
        assert shares.sum(axis=1) == pytest.approx(model.item_factors[[7, 2]] @ vector, abs=1e-5)


def test_the_reason_is_the_related_item_and_disliking_it_lowers_the_score():
    model = fit_als(np.kron(np.eye(2), np.ones((6, 3))), AlsConfig(factors=2))
    assert contributions(model, fold_in(model, [0, 3], [1, 1]), [1, 4]).argmax(1).tolist() == [0, 1]
    liked, mixed = fold_in(model, [0], [1]), fold_in(model, [0, 1], [1, -1])
    assert model.item_factors[2] @ mixed.vector < model.item_factors[2] @ liked.vector


@pytest.mark.parametrize(
    "options",
    [
        {"factors": 0},
        {"factors": 10**6},
        {"iterations": 1.5},
        {"alpha": -1},
        {"alpha": 1e30},
        {"regularization": 0},
        {"seed": None},
    ],
)
def test_a_bad_setting_is_named(options):
    with pytest.raises(ValueError, match=next(iter(options))):
        factorize(np.eye(3), **{"factors": 2, "iterations": 1, **options})

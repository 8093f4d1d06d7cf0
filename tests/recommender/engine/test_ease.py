import numpy as np
import pytest
from scipy import sparse

from recommender.engine.ease import EaseConfig, fit_ease
from tests.recommender.engine.twins import random_matrix


def slow_ease(dense, regularization):
    """A ridge regression of each item on all the others."""
    size = dense.shape[1]
    gram, weights = dense.T.astype(float) @ dense, np.zeros((size, size))
    for item in range(size):
        rest = np.delete(np.arange(size), item)
        system = gram[np.ix_(rest, rest)] + regularization * np.eye(size - 1)
        weights[rest, item] = np.linalg.solve(system, gram[rest, item])
    return weights


@pytest.mark.parametrize(("kind", "items"), [("binary", 5), ("stars", 40), ("preferences", 140)])
def test_weights_are_the_ridge_regressions(kind, items):
    matrix = random_matrix(0, (90, items), kind)
    table = fit_ease(matrix, EaseConfig(regularization=20, keep=1000))
    assert np.allclose(table.toarray(), slow_ease(matrix.toarray(), 20), atol=1e-4)


def test_each_row_keeps_its_largest_weights_of_either_sign():
    matrix = random_matrix(1, (200, 150), "preferences")
    whole = fit_ease(matrix, EaseConfig(keep=150)).toarray()
    np.put_along_axis(whole, np.argsort(-np.abs(whole), kind="stable")[:, 5:], 0, axis=1)
    table = fit_ease(matrix, EaseConfig(keep=5))
    assert np.array_equal(table.toarray(), whole)
    assert table.data.min() < 0 < table.data.max()


def test_only_the_most_active_items_are_covered():
    dense = np.array([[1, 1, 0, 1], [0, 1, 0, 1], [0, 1, 1, 1]])
    table = fit_ease(dense, EaseConfig(max_items=2, regularization=1))
    assert np.transpose(table.nonzero()).tolist() == [[1, 3], [3, 1]]
    assert table.data == pytest.approx(0.75, abs=1e-4)


@pytest.mark.parametrize("scale", [1e-25, 1e25])
def test_default_weights_do_not_depend_on_scale(scale):
    matrix = random_matrix(2, (30, 10))
    scaled, plain = fit_ease(matrix * scale, EaseConfig()), fit_ease(matrix, EaseConfig())
    assert np.allclose(scaled.toarray(), plain.toarray(), atol=1e-5)


@pytest.mark.parametrize("shape", [(0, 0), (0, 3), (3, 0), (1, 1), (3, 3), (5000, 4)])
def test_tiny_or_identical_items_give_finite_weights(shape):
    table = fit_ease(sparse.csr_array(np.ones(shape)), EaseConfig(regularization=1e-9))
    assert table.shape == (shape[1], shape[1])
    assert np.isfinite(table.data).all()


@pytest.mark.parametrize("name", ["max_items", "keep", "regularization"])
def test_a_bad_setting_is_named(name):
    with pytest.raises(ValueError, match=name):
        EaseConfig(**{name: 0})

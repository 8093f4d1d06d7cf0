import pickle
from dataclasses import is_dataclass, replace

import numpy as np
import pytest
from scipy import sparse

from recommender.engine import factorize, neighbours, similarity_kernels
from recommender.engine.als import AlsConfig, fit_als, fold_in
from recommender.engine.arguments import as_csr
from recommender.engine.ease import EaseConfig, fit_ease
from recommender.engine.ratings import RatingConfig, fit_ratings
from recommender.engine.ratings_knn import ItemPredictor, UserPredictor, index_ratings
from recommender.engine.top import top_by_table
from tests.recommender.engine.twins import as_dicts

DENSE = np.array([[5, 0, 3, 0], [0, 0, 0, 0], [1, 4, 0, 0], [2, 0, 1, 1]])
USES = {
    "neighbours": lambda matrix: neighbours(matrix, "euclidean").toarray(),
    "factorize": lambda matrix: factorize(matrix, factors=2, iterations=2)[0],
    "ease": lambda matrix: fit_ease(matrix, EaseConfig()).toarray(),
    "ratings": lambda matrix: fit_ratings(matrix, RatingConfig(iterations=2)).biases,
    "rating index": lambda matrix: index_ratings(matrix).item_biases,
    "top": lambda matrix: top_by_table(matrix, matrix, 2)[0],
}
every_use = pytest.mark.parametrize("use", USES.values(), ids=USES)


@pytest.mark.parametrize("layout", ["csr", "csc", "coo", "lil", "dok", "dia", "bsr"])
@pytest.mark.parametrize("family", [sparse.csr_array, sparse.csr_matrix])
@pytest.mark.parametrize("dtype", [bool, np.int8, np.uint64, np.float32, np.float64])
def test_every_sparse_format_and_type_reads_the_same(layout, family, dtype):
    rows = as_csr(family(DENSE.astype(dtype)).asformat(layout), "matrix")
    assert as_dicts(rows) == as_dicts(sparse.csr_array(DENSE.astype(dtype)))
    assert (rows.dtype, rows.indices.dtype, rows.indptr.dtype) == (np.float32, np.int32, np.int32)


@pytest.mark.parametrize("family", [sparse.csr_array, sparse.csc_array])
def test_duplicates_are_summed_without_wrapping_round_and_stored_zeros_stay(family):
    matrix = family((np.array([100, 0, 100], np.int8), [0, 1, 0], [0, 3, 3]), shape=(2, 2))
    assert as_csr(matrix, "matrix").data.tolist() == [200, 0]


@every_use
@pytest.mark.parametrize("tidy", [True, False])
def test_untidy_input_gives_the_same_answer_and_no_input_is_changed(use, tidy):
    untidy = ([3, 2, 3, 4, 1, 1, 2, 1], [2, 0, 0, 1, 0, 3, 0, 2], [0, 3, 3, 5, 8])
    matrix = sparse.csr_array(DENSE if tidy else untidy, dtype=np.float32)
    before = pickle.dumps(matrix)
    assert np.array_equal(use(matrix), use(DENSE))
    assert pickle.dumps(matrix) == before


@every_use
@pytest.mark.parametrize("value", [np.nan, np.inf, 1e300])
def test_a_value_that_is_not_finite_is_refused(use, value):
    with pytest.raises(ValueError, match="NaN, infinity"):
        use(sparse.csr_array([[1, value], [0, 1]]))


@pytest.mark.parametrize("matrix", [None, [1, 2], [["a"]], [[1j]], np.ones((1, 1, 1))])
def test_what_is_not_a_matrix_is_refused(matrix):
    with pytest.raises(ValueError, match="two-dimensional matrix of real numbers"):
        as_csr(matrix, "matrix")


def test_an_index_outside_the_shape_is_refused():
    with pytest.raises(ValueError, match="outside its shape"):
        as_csr(sparse.csr_array(([1.0], [9], [0, 1]), shape=(1, 2)), "matrix")


def mapped(value, folder):
    """A model as a web process holds it: every array read-only, from a file."""
    if is_dataclass(value):
        return replace(value, **{name: mapped(part, folder) for name, part in vars(value).items()})
    if sparse.issparse(value):
        parts = (mapped(part, folder) for part in (value.data, value.indices, value.indptr))
        return sparse.csr_array(tuple(parts), shape=value.shape)
    if isinstance(value, np.ndarray):
        path = folder / f"{len(list(folder.iterdir()))}.npy"
        np.save(path, value)
        return np.load(path, mmap_mode="r")
    return value


def test_memory_mapped_models_answer_the_same_without_compiling_again(tmp_path):
    index, history = index_ratings(DENSE), ([0, 2], [4, 1])
    for model in (fit_ratings(DENSE, RatingConfig()), ItemPredictor(index), UserPredictor(index)):
        expected = model.predict(*history, [1, 3])
        assert mapped(model, tmp_path).predict(*history, [1, 3]) == pytest.approx(expected)
    model = fit_als(DENSE, AlsConfig())
    expected = fold_in(model, *history).vector
    assert fold_in(mapped(model, tmp_path), *history).vector == pytest.approx(expected)
    assert len(similarity_kernels.by_moments.signatures) == 1

import numpy as np

from benchmarks.datasets import load_matrix, random_folds
from benchmarks.ratings import FOLDS, rmse
from tests.recommender.engine.twins import random_matrix


def test_each_rating_is_tested_once_and_never_in_its_own_training_part():
    stars = random_matrix(0, (40, 30))
    folds = random_folds(stars, FOLDS)
    assert sum(test.nnz for _, test in folds) == stars.nnz
    assert (sum(test for _, test in folds) != stars).nnz == 0
    for training, test in folds:
        assert training.nnz + test.nnz == stars.nnz
        assert (training + test != stars).nnz == 0


def test_the_default_predictor_reaches_its_target_on_movielens_1m(shared_data):
    folds = random_folds(load_matrix(shared_data / "movielens-1m"), FOLDS)
    assert np.mean([rmse("factors", *fold) for fold in folds]) <= 0.850

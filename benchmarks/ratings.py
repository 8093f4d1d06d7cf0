"""RMSE of the rating predictors over five random folds: `python -m benchmarks.ratings`.

Each test rating is predicted as it is for a live shopper, from the user's training ratings and
the fitted model. Every predictor has its default settings.
"""

import argparse
from collections.abc import Callable
from pathlib import Path

import numpy as np
from scipy import sparse

from benchmarks.datasets import DEFAULT_FOLDER, load_matrix, random_folds
from recommender.engine.ratings import RatingConfig, fit_ratings
from recommender.engine.ratings_baseline import RatingPredictor
from recommender.engine.ratings_knn import ItemPredictor, UserPredictor, index_ratings

DATA_SETS = ("movielens-small", "movietweetings", "movielens-1m")
PREDICTORS = ("factors", "item", "item-centred", "user")
FOLDS = 5


def fit(name: str, training: sparse.csr_array) -> Callable[[int], RatingPredictor]:
    """Gives the predictor for each user, who must not be their own neighbour."""
    if name == "factors":
        model = fit_ratings(training, RatingConfig())
        return lambda _: model
    index = index_ratings(training)
    if name == "user":
        return lambda user: UserPredictor(index, skip=user)
    return lambda _: ItemPredictor(index, centred=name == "item-centred")


def rmse(name: str, training: sparse.csr_array, test: sparse.csr_array) -> float:
    predictor_for, errors = fit(name, training), []
    for user in np.flatnonzero(np.diff(test.indptr)).tolist():
        known = slice(*training.indptr[user : user + 2])
        asked = slice(*test.indptr[user : user + 2])
        predictions = predictor_for(user).predict(
            training.indices[known], training.data[known], test.indices[asked]
        )
        errors.append(predictions - test.data[asked])
    return float(np.sqrt(np.mean(np.square(np.concatenate(errors)))))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--folder", type=Path, default=DEFAULT_FOLDER, help="of the data sets")
    parser.add_argument("--data", nargs="+", default=DATA_SETS)
    parser.add_argument("--predictors", nargs="+", choices=PREDICTORS, default=PREDICTORS[:1])
    options = parser.parse_args()
    for data in options.data:
        if not (options.folder / data).is_dir():
            parser.error(f"There is no data set {data!r} in {options.folder}.")
    print("| Data | Predictor | Mean RMSE | Folds |\n|---|---|---|---|")
    for data in options.data:
        folds = random_folds(load_matrix(options.folder / data), FOLDS)
        for name in options.predictors:
            errors = [rmse(name, *fold) for fold in folds]
            each = ", ".join(f"{error:.4f}" for error in errors)
            print(f"| {data} | {name} | {np.mean(errors):.4f} | {each} |", flush=True)


if __name__ == "__main__":
    main()

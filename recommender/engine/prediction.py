"""Predicted ratings, by whichever method the operator or the caller names."""

from dataclasses import dataclass, replace

import numpy as np

from .preferences import Preferences
from .ranking import History
from .ratings import RatingConfig, RatingModel, fit_ratings
from .ratings_baseline import RatingPredictor
from .ratings_knn import (
    NEAREST_ITEMS,
    NEAREST_USERS,
    ItemPredictor,
    RatingIndex,
    UserPredictor,
    index_ratings,
)
from .similarity import Neighbourhood

METHODS = ("als", "item", "user")


@dataclass(frozen=True, kw_only=True)
class Predictor:
    algorithm: str = "als"
    #: These three are for the neighbour methods. None keeps each method's own default.
    measure: str | None = None
    neighbours: int | None = None
    centre: bool = False

    def __post_init__(self) -> None:
        if self.algorithm not in METHODS:
            raise ValueError(f"Ratings are predicted by one of: {', '.join(METHODS)}.")
        self.neighbourhood(NEAREST_ITEMS)

    def neighbourhood(self, default: Neighbourhood) -> Neighbourhood:
        k = default.k if self.neighbours is None else self.neighbours
        return replace(default, measure=self.measure or default.measure, k=k)


@dataclass(frozen=True)
class Ratings:
    factors: RatingModel
    index: RatingIndex

    @classmethod
    def of(cls, cells: Preferences) -> "Ratings | None":
        stars = cells.matrix(cells.stars, cells.rated)
        return cls(fit_ratings(stars, RatingConfig()), index_ratings(stars)) if stars.nnz else None

    def predict(self, history: History, items: np.ndarray, predictor: Predictor) -> np.ndarray:
        method: RatingPredictor = self.factors
        if predictor.algorithm == "item":
            wanted = predictor.neighbourhood(NEAREST_ITEMS)
            method = ItemPredictor(self.index, wanted, centred=predictor.centre)
        elif predictor.algorithm == "user":
            own_row = history.row if history.row >= 0 else None
            method = UserPredictor(self.index, predictor.neighbourhood(NEAREST_USERS), skip=own_row)
        cells, rated = history.cells, history.cells.rated
        return method.predict(cells.item[rated], cells.stars[rated], items)

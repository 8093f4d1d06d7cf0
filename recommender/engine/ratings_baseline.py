"""What every rating predictor shares: the scale, the mean, and how a history is read."""

from dataclasses import dataclass
from typing import Protocol

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse

from recommender.engine.arguments import MAX_INDEX, as_indices, as_vector

# The scale always covers these, and is widened to whatever stars the data holds.
LOWEST, HIGHEST = 0.5, 5.0


class RatingPredictor(Protocol):
    def predict(
        self, history_items: ArrayLike, history_stars: ArrayLike, target_items: ArrayLike
    ) -> np.ndarray:
        """The stars that someone with this history would give each target."""


@dataclass(frozen=True)
class Scale:
    lowest: float
    highest: float
    mean: float

    def clip(self, stars: np.ndarray) -> np.ndarray:
        return np.clip(stars, self.lowest, self.highest)


def scale_of(stars: sparse.csr_array) -> Scale:
    mean = stars.data.mean(dtype=np.float64) if stars.nnz else (LOWEST + HIGHEST) / 2
    return Scale(
        float(stars.data.min(initial=LOWEST)), float(stars.data.max(initial=HIGHEST)), float(mean)
    )


def with_unknown_item(stars: sparse.csr_array) -> sparse.csr_array:
    """One more column, which nobody rated, to stand for every item newer than the model."""
    users, items = stars.shape
    return sparse.csr_array((stars.data, stars.indices, stars.indptr), shape=(users, items + 1))


def read_request(
    history_items: ArrayLike, history_stars: ArrayLike, target_items: ArrayLike, unknown: int
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The checked items, stars and targets, with each item that is too new read as `unknown`."""
    items, stars = as_vector(history_items, history_stars, MAX_INDEX)
    targets = as_indices(target_items, MAX_INDEX, "The targets")
    return np.minimum(items, unknown), stars, np.minimum(targets, unknown)

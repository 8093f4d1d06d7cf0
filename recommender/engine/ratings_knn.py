"""Rating prediction from neighbours, by any measure, chosen when predicting.

    by items   Σ s r / Σ s over the k nearest items that the user rated (Sarwar and others, 2001)
    by users   the user's mean + Σ s (r - the neighbour's mean) / Σ |s| (Resnick and others, 1994)

`centred` switches either between the plain form and the mean-centred one. With no neighbour
the answer is the baseline: the overall mean plus a damped bias each for the item and the user
(Koren, 2008).
"""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from recommender.engine.arguments import as_csr
from recommender.engine.ratings_baseline import Scale, read_request, scale_of, with_unknown_item
from recommender.engine.similarity import Neighbourhood, VectorIndex, index_vectors, nearest

NEAREST_ITEMS = Neighbourhood(measure="centred_cosine", k=20)
NEAREST_USERS = Neighbourhood(measure="pearson", threshold=0.1)
# A bias is worked out as if there were this many more ratings, all of them average.
DAMPING = 5


@dataclass(frozen=True)
class RatingIndex:
    users: VectorIndex
    item_means: np.ndarray
    item_biases: np.ndarray
    scale: Scale

    @property
    def unknown_item(self) -> int:
        return len(self.item_biases) - 1

    def baseline(self, items: np.ndarray, stars: np.ndarray, targets: np.ndarray) -> np.ndarray:
        bias = (stars - self.scale.mean - self.item_biases[items]).sum() / (len(items) + DAMPING)
        return self.scale.mean + bias + self.item_biases[targets]

    def ratings_of(self, item: int) -> tuple[np.ndarray, np.ndarray]:
        """The users who rated an item, in order, and their stars."""
        item_users = self.users.columns
        span = slice(item_users.indptr[item], item_users.indptr[item + 1])
        return item_users.indices[span], item_users.data[span]


def index_ratings(stars: Any) -> RatingIndex:
    """From a users x items matrix, in which a stored 0 is a rating of no stars."""
    user_items = with_unknown_item(as_csr(stars, "stars"))
    scale, size = scale_of(user_items), user_items.shape[1]
    counts = np.bincount(user_items.indices, minlength=size)
    excess = np.bincount(user_items.indices, user_items.data, size) - counts * scale.mean
    means = scale.mean + excess / np.maximum(counts, 1)
    return RatingIndex(index_vectors(user_items), means, excess / (counts + DAMPING), scale)


@dataclass(frozen=True)
class ItemPredictor:
    index: RatingIndex
    wanted: Neighbourhood = NEAREST_ITEMS
    centred: bool = False

    def predict(
        self, history_items: ArrayLike, history_stars: ArrayLike, target_items: ArrayLike
    ) -> np.ndarray:
        index = self.index
        items, stars, targets = read_request(
            history_items, history_stars, target_items, index.unknown_item
        )
        order = np.argsort(items)  # So that a tie goes to the lower item.
        items, stars = items[order], stars[order]
        predictions = index.baseline(items, stars, targets)
        rated = index_vectors(index.users.columns[items])
        places = {item: place for place, item in enumerate(items.tolist())}
        values = stars - index.item_means[items] if self.centred else stars
        for at, target in enumerate(targets.tolist()):
            near, weights = nearest(
                rated, *index.ratings_of(target), self.wanted, skip=places.get(target)
            )
            mean = _weighted_mean(values[near], weights, self.centred)
            if mean is not None:
                predictions[at] = mean + (index.item_means[target] if self.centred else 0)
        return index.scale.clip(predictions)


@dataclass(frozen=True)
class UserPredictor:
    """`wanted.k` counts among those who rated the target. `skip` is the user's own row."""

    index: RatingIndex
    wanted: Neighbourhood = NEAREST_USERS
    centred: bool = True
    skip: int | None = None
    max_per_column: int | None = None

    def predict(
        self, history_items: ArrayLike, history_stars: ArrayLike, target_items: ArrayLike
    ) -> np.ndarray:
        index = self.index
        items, stars, targets = read_request(
            history_items, history_stars, target_items, index.unknown_item
        )
        predictions = index.baseline(items, stars, targets)
        known = items != index.unknown_item
        near, similarities = nearest(
            index.users,
            items[known],
            stars[known],
            replace(self.wanted, k=None),
            skip=self.skip,
            max_per_column=self.max_per_column,
        )
        if not len(near):
            return index.scale.clip(predictions)
        for at, target in enumerate(targets.tolist()):
            raters, given = index.ratings_of(target)
            places = np.searchsorted(near, raters).clip(max=len(near) - 1)
            shared = np.flatnonzero(near[places] == raters)
            weights = similarities[places[shared]]
            best = np.argsort(-weights, kind="stable")[: self.wanted.k]
            chosen = shared[best]
            values = given[chosen] - (index.users.means[raters[chosen]] if self.centred else 0)
            mean = _weighted_mean(values, weights[best], self.centred)
            if mean is not None:
                predictions[at] = mean + (stars.mean() if self.centred else 0)
        return index.scale.clip(predictions)


def _weighted_mean(values: np.ndarray, weights: np.ndarray, centred: bool) -> float | None:
    # A negative weight can mirror a deviation from a mean, but means nothing for plain stars.
    weights = (weights if centred else weights.clip(min=0)).astype(np.float64)
    total = np.abs(weights).sum()
    return float(weights @ values / total) if total else None

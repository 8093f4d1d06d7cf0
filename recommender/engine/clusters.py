"""Spherical k-means (Dhillon and Modha, 2001) from k-means++ (Arthur and Vassilvitskii, 2007).

It maximises the sum of each vector's cosine with the centre of its cluster. Length is ignored,
because the length of an item's factors mostly says how popular it is.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse

from recommender.engine.arguments import as_factors, check_count

# Vectors this close in cosine are the same, as far as float32 can tell.
SAME = 1e-5


@dataclass(frozen=True, kw_only=True)
class ClusterConfig:
    count: int = 20  # The most clusters: there are fewer if there are fewer directions.
    iterations: int = 25
    seed: int = 0

    def __post_init__(self) -> None:
        check_count("count", self.count)
        check_count("iterations", self.iterations)
        check_count("seed", self.seed, least=0)


@dataclass(frozen=True)
class Clusters:
    """Clusters are numbered from the largest, and none is empty."""

    labels: np.ndarray  # -1 for a zero vector.
    closeness: np.ndarray  # Each vector's cosine with its centre.
    centres: np.ndarray


def cluster(vectors: ArrayLike, config: ClusterConfig) -> Clusters:
    units = _unit(as_factors(vectors, "vectors"))
    labels, closeness = np.full(len(units), -1, np.int32), np.zeros(len(units), np.float32)
    placed = units.any(axis=1)
    points = units[placed]
    if not len(points):
        return Clusters(labels, closeness, points)
    centres = _spread_out(points, config.count, np.random.default_rng(config.seed))
    nearest = (points @ centres.T).argmax(axis=1)
    for _ in range(config.iterations):
        members = sparse.csc_array(
            (np.ones(len(points), np.float32), nearest, np.arange(len(points) + 1)),
            shape=(len(centres), len(points)),
        )
        centres = _unit(members @ points)
        before, nearest = nearest, (points @ centres.T).argmax(axis=1)
        if np.array_equal(before, nearest):
            break
    sizes = np.bincount(nearest, minlength=len(centres))
    order = np.argsort(-sizes, kind="stable")
    labels[placed] = np.argsort(order)[nearest]
    closeness[placed] = np.einsum("ij,ij->i", points, centres[nearest])
    return Clusters(labels, closeness, centres[order[: np.count_nonzero(sizes)]])


def _unit(vectors: np.ndarray) -> np.ndarray:
    norms = np.sqrt(np.einsum("ij,ij->i", vectors, vectors, dtype=np.float64))
    return (vectors / np.where(norms > 0, norms, 1)[:, None]).astype(np.float32)


def _spread_out(points: np.ndarray, count: int, rng: np.random.Generator) -> np.ndarray:
    """First centres: each is the best of a few points drawn far from those already chosen."""
    chosen = [rng.integers(len(points))]
    gaps = 1 - points @ points[chosen[0]]
    while len(chosen) < count and gaps.max() > SAME:
        chances = np.where(gaps > SAME, gaps, 0).astype(np.float64)
        drawn = rng.choice(len(points), 2 + int(np.log(count)), p=chances / chances.sum())
        outcomes = np.minimum(gaps, 1 - points[drawn] @ points.T)
        best = outcomes.sum(axis=1).argmin()
        chosen.append(drawn[best])
        gaps = outcomes[best]
    return points[chosen]

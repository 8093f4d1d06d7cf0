"""Matrix factorisation for implicit feedback (Hu, Koren and Volinsky, 2008).

With r the preference of a user for an item, 0 where there is none, it minimises

    Σ c (p - x·y)² + regularization (Σ ‖x‖² + Σ ‖y‖²)

over every pair, where p = 1 if r > 0 and 0 otherwise, and c = 1 + alpha |r|. A dislike is
thus a zero that the model is confident of.

Users and items are solved in turn by conjugate gradient (Takács, Pilászy and Tikk, 2011).
Before each turn both sides move to the basis in which YᵀY + regularization I is the identity.
That takes the product with YᵀY out of every step, and preconditions the steps that remain.
"""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse
from scipy.linalg import lapack

from recommender.engine.als_kernels import improve_rows
from recommender.engine.arguments import (
    as_csr,
    as_indices,
    as_vector,
    check_count,
    check_number,
    frozen,
    frozen_rows,
)
from recommender.engine.projection import MAX_FACTORS, aligned_zeros, lanes_of, padded
from recommender.engine.threads import balanced_blocks, blas_threads, even_blocks, run_blocks

# Blocks do not depend on the number of threads, so neither does the order of any sum.
BLOCKS = 32
SMALLEST_BLOCK = 30_000
# A row's share of the dense work costs about as much as this many entries.
ROW_COST = 20
ROTATED_AT_ONCE = 4096
# Added to a diagonal, relative to it, so that rounding cannot make the matrix indefinite.
JITTER = 1e-5
START = 0.1
ALPHA_PER_SPARSITY = 0.4
REGULARIZATION_PER_NORM = 0.8


@dataclass(frozen=True, kw_only=True)
class AlsConfig:
    """`alpha` and `regularization` follow the data's density and scale unless they are given."""

    factors: int = 64
    iterations: int = 15
    alpha: float | None = None
    regularization: float | None = None
    steps: int = 2  # Of conjugate gradient, for each row in each iteration.
    seed: int = 0

    def __post_init__(self) -> None:
        check_count("factors", self.factors, most=MAX_FACTORS)
        check_count("iterations", self.iterations)
        check_count("steps", self.steps)
        check_count("seed", self.seed, least=0)
        if self.alpha is not None:
            check_number("alpha", self.alpha, least=0)
        if self.regularization is not None:
            check_number("regularization", self.regularization, above=0)


@dataclass(frozen=True)
class AlsModel:
    """What scoring a history needs. Scores are `item_factors @ fold_in(...).vector`."""

    item_factors: np.ndarray
    gram: np.ndarray  # YᵀY + regularization I
    alpha: float


@dataclass(frozen=True)
class FoldedHistory:
    vector: np.ndarray
    pulls: np.ndarray  # c p y, for each item of the history.
    cholesky: np.ndarray  # Of Yᵀ C Y + regularization I.


def factorize(
    preferences: Any, *, factors: int, iterations: int, **options: Any
) -> tuple[np.ndarray, np.ndarray]:
    """Float32 `(user_factors, item_factors)` for a users x items matrix.

    The options are the other fields of `AlsConfig`.
    """
    config = AlsConfig(factors=factors, iterations=iterations, **options)
    user_items = as_csr(preferences, "preferences")
    return _alternate(user_items, config, *strengths(user_items, config))


def fit_als(preferences: Any, config: AlsConfig) -> AlsModel:
    user_items = as_csr(preferences, "preferences")
    alpha, regularization = strengths(user_items, config)
    _, items = _alternate(user_items, config, alpha, regularization)
    wide = items.astype(np.float64)
    return AlsModel(items, wide.T @ wide + regularization * np.eye(config.factors), alpha)


def fold_in(model: AlsModel, items: ArrayLike, preferences: ArrayLike) -> FoldedHistory:
    """The exact user factors for one history: x = (Yᵀ C Y + regularization I)⁻¹ Yᵀ C p."""
    items, preferences = as_vector(items, preferences, len(model.item_factors))
    factors = np.asarray(model.item_factors).take(items, axis=0).astype(np.float64)
    extra = np.abs(preferences, dtype=np.float64) * model.alpha
    pulls = factors * ((1 + extra) * (preferences > 0))[:, None]
    factors *= np.sqrt(extra)[:, None]
    system = factors.T @ factors
    system += model.gram
    cholesky, vector, failed = lapack.dposv(system.T, pulls.sum(axis=0), lower=1, overwrite_a=1)
    if failed:
        raise ValueError("These preferences are too large for the model's regularization.")
    return FoldedHistory(vector.astype(np.float32), pulls, cholesky)


def contributions(model: AlsModel, history: FoldedHistory, targets: ArrayLike) -> np.ndarray:
    """Targets x history items: each row adds up to that target's score (section 5 of the paper).

    A dislike has no share of its own. It acts by shrinking the shares of the likes.
    """
    targets = as_indices(targets, len(model.item_factors), "targets")
    if not len(targets):
        return np.zeros((0, len(history.pulls)))
    solved, _ = lapack.dpotrs(history.cholesky, model.item_factors[targets].T, lower=1)
    return solved.T @ history.pulls.T


def strengths(user_items: sparse.csr_array, config: AlsConfig) -> tuple[float, float]:
    """Alpha and the regularization, as given or else from the data.

    The sparser the matrix, the more an entry must weigh to be heard among the zeros, so alpha
    grows as 1 / √density. The regularization follows the norm of a typical weighted row, which
    is about the size of the singular values that chance alone would give.
    """
    sizes = np.abs(user_items.data[user_items.data != 0])
    if not len(sizes):
        return config.alpha or 0.0, config.regularization or 1.0
    users = np.count_nonzero(np.diff(user_items.indptr))
    items = np.count_nonzero(np.bincount(user_items.indices))
    typical = float(sizes.mean(dtype=np.float64))
    alpha = config.alpha
    if alpha is None:
        alpha = ALPHA_PER_SPARSITY * math.sqrt(int(users) * int(items) / len(sizes)) / typical
    entries_a_row = len(sizes) / math.sqrt(int(users) * int(items))
    default = REGULARIZATION_PER_NORM * math.sqrt(entries_a_row) * (1 + alpha * typical)
    return float(alpha), float(config.regularization or default)


class _Side:
    """The users or the items during a fit. Their factors proper are `factors @ basis`."""

    def __init__(self, matrix: sparse.csr_array, width: int) -> None:
        self.rows = frozen_rows(matrix)
        self.lengths = np.diff(matrix.indptr)
        self.edges = balanced_blocks(self.lengths + ROW_COST, SMALLEST_BLOCK, most=BLOCKS)
        self.factors = aligned_zeros(matrix.shape[0], width)
        self.basis = np.eye(width)
        self.gram = np.zeros((width, width))

    def rotate(self, rotation: np.ndarray) -> None:
        def work(start: int, stop: int) -> None:
            self.factors[start:stop] = self.factors[start:stop] @ rotation

        run_blocks(work, even_blocks(len(self.factors), ROTATED_AT_ONCE))

    def solve(self, other: "_Side", alpha: float, regularization: float, steps: int) -> None:
        """Improve these factors, with the other side's held still."""
        width = len(self.basis)
        shared = other.gram + regularization * self.basis @ self.basis.T
        lower = np.linalg.cholesky(shared + JITTER * np.diag(shared.diagonal()))
        inverse, _ = lapack.dtrtri(lower, lower=1)
        other.rotate(np.ascontiguousarray(inverse.T, np.float32))
        self.basis, other.basis = inverse @ self.basis, lower.T @ other.basis
        rotation, fixed = lower.astype(np.float32), frozen(other.factors)
        lanes = lanes_of(width)

        def work(start: int, stop: int) -> np.ndarray:
            block = self.factors[start:stop] @ rotation
            vectors = np.empty((3, width), np.float32)
            terms = np.zeros((3, self.lengths[start:stop].max()), np.float32)
            improve_rows(lanes, self.rows, start, alpha, steps, fixed, block, vectors, terms)
            self.factors[start:stop] = block
            return block.T @ block

        self.gram = sum(run_blocks(work, self.edges), np.zeros((width, width)))


def _alternate(
    user_items: sparse.csr_array, config: AlsConfig, alpha: float, regularization: float
) -> tuple[np.ndarray, np.ndarray]:
    count = config.factors
    if alpha * float(np.abs(user_items.data).max(initial=0)) > 1e9:
        raise ValueError("alpha times the largest preference may be at most 1e9.")
    width = padded(count)
    users, items = _Side(user_items, width), _Side(user_items.T.tocsr(), width)
    # The padding starts at zero, and no step can move it.
    noise = np.random.default_rng(config.seed).random((len(items.factors), count), np.float32)
    # The start is small beside the regularization. From a large one, many iterations go on
    # evening out the sizes of the two sides.
    size = START * math.sqrt(regularization / (np.count_nonzero(items.lengths) or 1))
    items.factors[:, :count] = (noise - 0.5) * (size * (items.lengths > 0))[:, None]
    with blas_threads(1):
        items.gram = (items.factors.T @ items.factors).astype(np.float64)
        for _ in range(config.iterations):
            users.solve(items, alpha, regularization, int(config.steps))
            items.solve(users, alpha, regularization, int(config.steps))
        return (
            users.factors @ users.basis[:, :count].astype(np.float32),
            items.factors @ items.basis[:, :count].astype(np.float32),
        )

"""The default rating predictor: biased matrix factorisation, fitted by variational Bayes.

    stars = mean + user's bias + item's bias + x·y + noise

Each factor and bias has a normal posterior (Lim and Teh, 2007; Raiko, Ilin and Karhunen, 2007).
The noise and the priors are learnt with them, so there is no regularization to tune, and
factors that the data cannot support shrink to nothing.

What someone chose to rate says much about their taste (Koren, 2008). So the mean of each
user's prior is a learnt linear function of which items they rated and how many, and likewise
for items (Kim and Choi, 2014).
"""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse
from scipy.linalg import lapack

from recommender.engine.arguments import as_csr, check_count, frozen, frozen_rows
from recommender.engine.projection import MAX_FACTORS, aligned_zeros, lanes_of, padded
from recommender.engine.ratings_baseline import Scale, read_request, scale_of, with_unknown_item
from recommender.engine.ratings_kernels import Fixed, Moving, update_rows
from recommender.engine.threads import balanced_blocks, blas_threads, run_blocks

# Blocks do not depend on the number of threads, so neither does the order of any sum.
BLOCKS = 16
SMALLEST_BLOCK = 30_000
ROW_COST = 20
STEPS = 2
# How many directions sum up who rated what.
PATTERNS = 32
# First guesses, as shares of the stars' variance. Each keeps the weight of `GUESS_WEIGHT` rows.
NOISE, BIAS_VARIANCE, PRODUCT_VARIANCE = 0.6, 0.15, 0.15
GUESS_WEIGHT = 5
# A prior's slopes are fitted as if there were this many more rows that showed none.
SLOPE_RIDGE = 50


@dataclass(frozen=True, kw_only=True)
class RatingConfig:
    factors: int = 31  # With the bias, two whole vectors.
    iterations: int = 20
    seed: int = 0

    def __post_init__(self) -> None:
        check_count("factors", self.factors, most=MAX_FACTORS)
        check_count("iterations", self.iterations)
        check_count("seed", self.seed, least=0)


@dataclass(frozen=True)
class RatingModel:
    """Arrays have a row for each item and one for unknown items, in units of `spread` stars."""

    means: np.ndarray  # The last factor is 1, to meet the user's bias.
    variances: np.ndarray
    biases: np.ndarray
    hints: np.ndarray  # What having rated the item adds to a user's prior, before / √count.
    prior: np.ndarray  # The prior's constant, and its slope in the log of the count.
    fewest: int  # The counts that the slope was learnt over.
    most: int
    ridge: np.ndarray
    spread: float
    scale: Scale

    def predict(
        self, history_items: ArrayLike, history_stars: ArrayLike, target_items: ArrayLike
    ) -> np.ndarray:
        """Fold the history in exactly, and give the stars expected for each target."""
        items, stars, targets = read_request(
            history_items, history_stars, target_items, len(self.biases) - 1
        )
        count = len(items)
        prior = self.prior[0] + self.prior[1] * np.log(min(max(count, self.fewest), self.most))
        prior += self.hints[items].sum(axis=0) / np.sqrt(max(count, 1))
        means = self.means[items].astype(np.float64)
        system = means.T @ means + np.diag(self.variances[items].sum(axis=0) + self.ridge)
        excess = (stars - self.scale.mean) / self.spread - self.biases[items]
        _, user, _ = lapack.dposv(system, excess @ means + self.ridge * prior)
        expected = self.means[targets] @ user + self.biases[targets]
        return self.scale.clip(self.scale.mean + self.spread * expected)


def fit_ratings(stars: Any, config: RatingConfig) -> RatingModel:
    """Fit a users x items matrix, in which a stored 0 is a rating of no stars."""
    given = with_unknown_item(as_csr(stars, "stars"))
    given = given[np.diff(given.indptr) > 0]
    scale = scale_of(given)
    excess = given.data.astype(np.float64) - scale.mean
    # One more rating, a star from the mean, keeps this above 0 when all ratings agree.
    spread = float(np.sqrt((np.square(excess).sum() + 1) / (given.nnz + 1)))
    given.data = (excess / spread).astype(np.float32)
    rng = np.random.default_rng(config.seed)
    with blas_threads(1):
        item_users = given.T.tocsr()
        user_patterns, item_patterns, item_codes = _patterns(given, rng)
        users = _Side(given, user_patterns, config.factors)
        items = _Side(item_users, item_patterns, config.factors)
        items.means[:, : config.factors] = rng.normal(
            scale=np.sqrt(items.guess[0]), size=(len(items.means), config.factors)
        )
        noise = NOISE
        for _ in range(config.iterations):
            users.update(items, noise)
            error = items.update(users, noise)
            noise = (max(error, 0) + GUESS_WEIGHT * NOISE) / (given.nnz + GUESS_WEIGHT)
        fixed = items.held_still()
        return RatingModel(
            means=fixed.means,
            variances=fixed.variances,
            biases=fixed.biases,
            hints=(item_codes @ users.slopes[2:]).astype(np.float32),
            prior=users.slopes[:2].astype(np.float64),
            fewest=users.fewest,
            most=users.most,
            ridge=noise / users.prior_variances,
            spread=spread,
            scale=scale,
        )


def _patterns(given: sparse.csr_array, rng: np.random.Generator) -> tuple[np.ndarray, ...]:
    """Who rated what, in a few numbers for each user and each item, by subspace iteration.

    The third array holds item codes: a user's numbers are Σ codes / √count over their items.
    """
    counts = np.diff(given.indptr)
    damping = np.bincount(given.indices, minlength=given.shape[1]).clip(min=1) ** -0.5
    weights = (np.repeat(counts**-0.5, counts) * damping[given.indices]).astype(np.float32)
    rated = sparse.csr_array((weights, given.indices, given.indptr), shape=given.shape)
    basis = rng.standard_normal((given.shape[1], PATTERNS), np.float32)
    for _ in range(3):
        basis = _orthonormal(rated.T @ (rated @ basis))
    users = rated @ basis
    return users, rated.T @ users, basis * damping[:, None]


def _orthonormal(vectors: np.ndarray) -> np.ndarray:
    """An orthonormal basis of the columns, padded with zeros if they are not independent."""
    sizes, directions = np.linalg.eigh((vectors.T @ vectors).astype(np.float64))
    sizes[sizes <= 1e-5 * sizes.max()] = np.inf
    return vectors @ (directions / np.sqrt(sizes)).astype(np.float32)


class _Side:
    """The posteriors and the prior of all users, or of all items. The last factor is the bias."""

    def __init__(self, matrix: sparse.csr_array, patterns: np.ndarray, factors: int) -> None:
        size, width = matrix.shape[0], padded(factors + 1)
        self.rows, self.counts = frozen_rows(matrix), np.diff(matrix.indptr)
        self.edges = balanced_blocks(self.counts + ROW_COST, SMALLEST_BLOCK, most=BLOCKS)
        self.seen = (self.counts > 0).astype(np.float32)
        self.most = int(self.counts.max(initial=1))
        self.fewest = int(self.counts.min(initial=self.most, where=self.counts > 0))
        logs = np.log(self.counts.clip(self.fewest, self.most))
        self.features = np.column_stack([np.ones(size), logs, patterns]).astype(np.float32)
        self.regression = self._regression()
        self.slopes = np.zeros((self.features.shape[1], width), np.float32)
        self.means, self.variances = aligned_zeros(size, width), aligned_zeros(size, width)
        self.prior_means = np.zeros((size, width), np.float32)
        self.guess = np.full(width, np.sqrt(PRODUCT_VARIANCE / factors))
        self.guess[-1] = BIAS_VARIANCE
        self.prior_variances = self.guess
        self.still = [aligned_zeros(size, width) for _ in range(3)]

    def _regression(self) -> np.ndarray:
        """The matrix that turns rows' factors into the slopes of a ridge regression on features."""
        features = self.features * self.seen[:, None].astype(np.float64)
        count = max(float(self.seen.sum()), 1)
        gram = features.T @ features
        spreads = gram.diagonal() / count - (gram[0] / count) ** 2
        ridge = SLOPE_RIDGE * (spreads + 1e-3 * gram.diagonal() / count) + 1e-12
        return (np.linalg.inv(gram + np.diag(ridge)) @ features.T).astype(np.float32)

    def held_still(self) -> Fixed:
        means, variances, squares = self.still
        means[:], variances[:] = self.means, self.variances
        means[:, -1], variances[:, -1] = 1, 0
        np.square(means, out=squares)
        squares += variances
        return Fixed(
            frozen(means), frozen(variances), frozen(squares), frozen(self.means[:, -1].copy())
        )

    def update(self, other: "_Side", noise: float) -> float:
        """Update the posteriors and then the prior. Returns the expected squared error."""
        fixed, width = other.held_still(), len(self.guess)
        ridge = (noise / self.prior_variances).astype(np.float32)
        moving = Moving(self.means, self.variances, self.prior_means, ridge)

        def work(start: int, stop: int) -> float:
            vectors = np.empty((7, width), np.float32)
            terms = np.zeros((3, self.counts[start:stop].max()), np.float32)
            terms[2] = 1
            return update_rows(
                lanes_of(width), self.rows, start, stop, fixed, moving, noise, STEPS, vectors, terms
            )

        error = sum(run_blocks(work, self.edges))
        self.slopes = self.regression @ self.means
        self.prior_means = self.features @ self.slopes
        scatter = self.seen @ (np.square(self.means - self.prior_means) + self.variances)
        self.prior_variances = (scatter + GUESS_WEIGHT * self.guess) / (
            self.seen.sum() + GUESS_WEIGHT
        )
        return error + float(other.counts @ other.variances[:, -1])

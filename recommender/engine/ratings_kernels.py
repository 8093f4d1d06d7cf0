"""The compiled half of `ratings`: the variational update of a block of rows."""

from typing import NamedTuple

import numpy as np

from recommender.engine.arguments import Rows
from recommender.engine.compiling import kernel, uint64
from recommender.engine.projection import SOLVED, dot, project


class Fixed(NamedTuple):
    """The side that is held still. The last factor is 1, to meet the moving side's bias."""

    means: np.ndarray
    variances: np.ndarray
    squares: np.ndarray  # means² + variances
    biases: np.ndarray


class Moving(NamedTuple):
    """The side that is updated. The last factor is the bias."""

    means: np.ndarray
    variances: np.ndarray
    prior_means: np.ndarray
    ridge: np.ndarray  # The noise's variance over the prior's, for each factor.


@kernel
def update_rows(
    lanes: tuple[int, ...],
    rows: Rows,
    start: int,
    stop: int,
    fixed: Fixed,
    moving: Moving,
    noise: float,
    steps: int,
    vectors: np.ndarray,
    terms: np.ndarray,
) -> float:
    """Update rows, and return their expected squared error, the fixed biases' variance apart.

    A row's means x solve (Σ y yᵀ + diag(Σ var y + ridge)) x = Σ (r - bias) y + ridge prior, by
    conjugate gradient with the diagonal as preconditioner. Its variances are noise / diagonal.
    `vectors` is space for seven rows of factors. `terms` has three rows as long as the longest
    row: space, zeros and ones.
    """
    indptr, indices, data = rows
    residual, direction, image, scaled = vectors[0], vectors[1], vectors[2], vectors[3]
    doubt, diagonal, pull = vectors[4], vectors[5], vectors[6]
    targets, zeros, ones = terms[0], terms[1], terms[2]
    ridge, width, total = moving.ridge, len(residual), 0.0
    for row in range(start, stop):
        ids, stars = indices[indptr[row] : indptr[row + 1]], data[indptr[row] : indptr[row + 1]]
        x, prior, variances = moving.means[row], moving.prior_means[row], moving.variances[row]
        for at in range(len(ids)):
            targets[at] = stars[at] - fixed.biases[uint64(ids[at])]
        project(lanes, fixed.variances, ids, ones, zeros, x, doubt)
        project(lanes, fixed.squares, ids, ones, zeros, x, diagonal)
        project(lanes, fixed.means, ids, targets, zeros, x, pull)
        project(lanes, fixed.means, ids, zeros, ones, x, image)
        for at in range(width):
            residual[at] = (
                pull[at] - image[at] - doubt[at] * x[at] + ridge[at] * (prior[at] - x[at])
            )
            direction[at] = residual[at] / (diagonal[at] + ridge[at])
        error, enough = dot(residual, direction), SOLVED * dot(x, x) + 1e-30
        for _ in range(steps):
            if error <= enough:
                break
            project(lanes, fixed.means, ids, zeros, ones, direction, image)
            for at in range(width):
                image[at] += (doubt[at] + ridge[at]) * direction[at]
            length = error / dot(direction, image)
            for at in range(width):
                x[at] += length * direction[at]
                residual[at] -= length * image[at]
                scaled[at] = residual[at] / (diagonal[at] + ridge[at])
            before, error = error, dot(residual, scaled)
            for at in range(width):
                direction[at] = scaled[at] + error / before * direction[at]
        # The residual gives (Σ y yᵀ + diag(Σ var y)) x, so the error needs no further pass.
        for at in range(width):
            variances[at] = np.float32(noise) / (diagonal[at] + ridge[at])
            image[at] = ridge[at] * (prior[at] - x[at]) - residual[at] - pull[at]
        own = targets[: len(ids)]
        total += dot(own, own) + dot(x, image) + dot(variances, diagonal)
    return total

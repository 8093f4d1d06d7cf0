"""The compiled half of `als`: conjugate gradient for a block of rows."""

import numpy as np

from recommender.engine.arguments import Rows
from recommender.engine.compiling import kernel
from recommender.engine.projection import SOLVED, dot, project


@kernel
def improve_rows(
    lanes: tuple[int, ...],
    rows: Rows,
    start: int,
    alpha: float,
    steps: int,
    fixed: np.ndarray,
    solutions: np.ndarray,
    vectors: np.ndarray,
    terms: np.ndarray,
) -> None:
    """Move each x in `solutions` towards solving (I + Σ (c - 1) y yᵀ) x = Σ c p y.

    `vectors` is space for three rows of factors, and `terms` is zeros, three for each entry of
    the longest row.
    """
    indptr, indices, data = rows
    residual, direction, image = vectors[0], vectors[1], vectors[2]
    targets, weights, zeros = terms[0], terms[1], terms[2]
    width = len(residual)
    for row in range(len(solutions)):
        first, last = indptr[start + row], indptr[start + row + 1]
        ids, values, x = indices[first:last], data[first:last], solutions[row]
        liked = False
        for at in range(len(ids)):
            extra = np.float32(alpha) * abs(values[at])
            targets[at] = np.float32(1) + extra if values[at] > 0 else np.float32(0)
            weights[at] = -extra
            liked |= values[at] > 0
        if not liked:
            for at in range(width):
                x[at] = 0
            continue
        project(lanes, fixed, ids, targets, weights, x, image)
        for at in range(width):
            residual[at] = direction[at] = image[at] - x[at]
        error, enough = dot(residual, residual), SOLVED * dot(x, x) + 1e-30
        for _ in range(steps):
            if error <= enough:
                break
            project(lanes, fixed, ids, zeros, weights, direction, image)
            for at in range(width):
                image[at] = direction[at] - image[at]
            length = error / dot(direction, image)
            for at in range(width):
                x[at] += length * direction[at]
                residual[at] -= length * image[at]
            before, error = error, dot(residual, residual)
            turn = error / before
            for at in range(width):
                direction[at] = residual[at] + turn * direction[at]

"""Slow, obvious versions of the similarity kernels, and random input for them."""

import math
from fractions import Fraction

import numpy as np
from scipy import sparse

KINDS = {
    "binary": [1],
    "stars": [0, 0.5, 1, 2, 3, 3.5, 4, 5],
    "signed": [-2, -1, 1, 2],
    "preferences": [-0.8, -0.3, 0.1, 0.37, 0.7, 0.93],
}


def random_matrix(seed, shape, kind="stars", density=0.3):
    """Skewed like real data: a few full rows and columns, and some empty ones."""
    rng = np.random.default_rng(seed)
    chance = density * np.outer(rng.exponential(size=shape[0]), rng.exponential(size=shape[1]))
    rows, columns = np.nonzero(rng.random(shape) < chance)
    values = rng.choice(KINDS[kind], len(rows)).astype(np.float32)
    return sparse.csr_array((values, (rows, columns)), shape=shape)


def as_dicts(matrix):
    return [
        dict(zip(matrix.indices[a:b].tolist(), matrix.data[a:b].tolist(), strict=True))
        for a, b in zip(matrix.indptr, matrix.indptr[1:], strict=False)
    ]


def centred(vector):
    mean = sum(map(Fraction, vector.values())) / len(vector)
    return {key: Fraction(value) - mean for key, value in vector.items()}


def dot(x, y):
    return sum(x[key] * y[key] for key in x.keys() & y.keys())


def similarity(x, y, measure):
    """The measure for two dicts with a key in common, or None where it has no value."""
    common = x.keys() & y.keys()
    if measure == "euclidean":
        return 1 / (1 + math.sqrt(sum((x[key] - y[key]) ** 2 for key in common)))
    if measure == "pearson":
        x, y = {key: x[key] for key in common}, {key: y[key] for key in common}
    if measure in ("pearson", "centred_cosine"):
        x, y = centred(x), centred(y)
    if not dot(x, x) or not dot(y, y):
        return None
    if measure == "tanimoto":
        return dot(x, y) / (dot(x, x) + dot(y, y) - dot(x, y))
    return dot(x, y) / math.sqrt(dot(x, x) * dot(y, y))


def slow_nearest(x, rows, measure, *, k=None, threshold=None, min_overlap=1, shrinkage=0):
    """{row: similarity} for the neighbours of x among {row: vector}."""
    found = []
    for row, y in rows.items():
        n = len(x.keys() & y.keys())
        value = similarity(x, y, measure) if n >= max(min_overlap, 1) else None
        if value is not None:
            value = np.float32(value * n / (n + shrinkage) if abs(value) > 2e-7 else 0)
            if value > 0 if threshold is None else value >= np.float32(threshold):
                found.append((-value, row))
    return {row: -value for value, row in sorted(found)[:k]}


def slow_neighbours(matrix, measure, **options):
    rows = dict(enumerate(as_dicts(matrix)))
    return [
        slow_nearest(x, {j: y for j, y in rows.items() if j != i}, measure, **options)
        for i, x in rows.items()
    ]

"""Short unit vectors for items, in which near means alike."""

from itertools import pairwise

import numpy as np
from scipy.sparse import csr_array

from .content import Content
from .threads import blas_threads, even_blocks, run_blocks, thread_count

SPACES = ("audience", "categories")
DIMENSIONS = 32


def audience_space(item_users: csr_array) -> np.ndarray:
    """The leading singular vectors, by subspace iteration (Halko, Martinsson and Tropp, 2011)."""
    items, users = item_users.shape
    user_items = item_users.T.tocsr()
    edges = even_blocks(users, -(-users // thread_count()))
    blocks = {start: user_items[start:stop] for start, stop in pairwise(edges)}
    basis = np.random.default_rng(0).standard_normal((items, DIMENSIONS + 8), np.float32)

    def project(start: int, stop: int) -> np.ndarray:
        return blocks[start] @ basis

    with blas_threads(1):
        for _ in range(3):
            basis = _orthonormal(item_users @ np.vstack(run_blocks(project, edges)))
        projected = np.vstack(run_blocks(project, edges))
        strengths, rotation = np.linalg.eigh(projected.T @ projected)
    # The strongest direction only says what is popular.
    return _unit((basis @ rotation * np.sqrt(np.maximum(strengths, 0)))[:, -DIMENSIONS - 1 : -1])


def category_space(content: Content) -> np.ndarray:
    """The commonest features, such as genres and decades."""
    commonest = np.argsort(-np.diff(content.holders.indptr), kind="stable")[:DIMENSIONS]
    return _unit(content.vectors[:, commonest].toarray())


def _orthonormal(columns: np.ndarray) -> np.ndarray:
    """Unlike QR, this leaves an item with no likes at 0, and invents no direction."""
    squares, rotation = np.linalg.eigh(columns.T.astype(float) @ columns.astype(float))
    real = squares > 1e-10 * squares.max()
    scales = real / np.sqrt(np.where(real, squares, 1))
    return columns @ (rotation * scales).astype(np.float32)


def _unit(vectors: np.ndarray) -> np.ndarray:
    padded = np.zeros((len(vectors), DIMENSIONS), np.float32)
    lengths = np.linalg.norm(vectors, axis=1, keepdims=True)
    padded[:, : vectors.shape[1]] = vectors / np.maximum(lengths, 1e-6)
    return padded

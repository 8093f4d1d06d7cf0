"""Checks what callers pass, and puts it in the one form that kernels are compiled for.

Kernels do not check bounds, so every index is checked here first.
"""

import math
from numbers import Integral, Real
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, DTypeLike
from scipy import sparse

MAX_INDEX = 2**31 - 1

# A CSR matrix as kernels take it: (indptr, indices, data).
Rows = tuple[np.ndarray, np.ndarray, np.ndarray]


def check_count(name: str, value: object, least: int = 1, most: float = math.inf) -> None:
    if isinstance(value, bool) or not isinstance(value, Integral) or int(value) < least:
        raise ValueError(f"{name} must be a whole number of at least {least}, not {value!r}.")
    if int(value) > most:
        raise ValueError(f"{name} may be at most {most}, not {value!r}.")


def check_number(
    name: str, value: object, *, least: float = -math.inf, above: float = -math.inf
) -> None:
    if isinstance(value, bool) or not isinstance(value, Real) or not math.isfinite(value):
        raise ValueError(f"{name} must be a finite number, not {value!r}.")
    if float(value) < least:
        raise ValueError(f"{name} must be at least {least}, not {value!r}.")
    if float(value) <= above:
        raise ValueError(f"{name} must be above {above}, not {value!r}.")


def as_csr(matrix: Any, name: str) -> sparse.csr_array:
    """`matrix` as float32 CSR with sorted int32 indices and its duplicates summed.

    A stored zero stays an entry. The result may share memory with `matrix`, which is never
    changed.
    """
    if not sparse.issparse(matrix):
        matrix = np.asarray(matrix)
    if matrix.ndim != 2 or matrix.dtype.kind not in "biuf":
        raise ValueError(f"{name} must be a two-dimensional matrix of real numbers.")
    if not sparse.issparse(matrix):
        matrix = sparse.csr_array(matrix.astype(np.float64))
    if max(*matrix.shape, matrix.nnz) > MAX_INDEX:
        raise ValueError(f"{name} may have at most {MAX_INDEX:,} rows, columns and entries.")
    rows = _without_duplicates(matrix)
    return sparse.csr_array(
        (
            finite(rows.data, name),
            rows.indices.astype(np.int32, copy=False),
            rows.indptr.astype(np.int32, copy=False),
        ),
        shape=rows.shape,
    )


def both_ways(matrix: Any, name: str) -> tuple[sparse.csr_array, sparse.csr_array]:
    """`as_csr` of `matrix` and of its transpose, transposing only once."""
    if getattr(matrix, "format", None) == "csc":
        columns = as_csr(matrix.T, name)
        return columns.T.tocsr(), columns
    rows = as_csr(matrix, name)
    return rows, rows.T.tocsr()


def _without_duplicates(matrix: Any) -> sparse.csr_array:
    if matrix.format in ("csr", "csc"):
        # A wrapper of our own, since SciPy notes on a matrix whether it is sorted.
        matrix = type(matrix)((matrix.data, matrix.indices, matrix.indptr), shape=matrix.shape)
        width = matrix.shape[matrix.format == "csr"]
        if matrix.nnz and not 0 <= matrix.indices.min() <= matrix.indices.max() < width:
            raise ValueError("The matrix has an index outside its shape.")
        if matrix.has_canonical_format:
            return matrix.tocsr()
    entries = matrix.tocoo()
    # Widened first, since int8 duplicates would wrap round. True and True is still True.
    data = entries.data if entries.dtype == bool else entries.data.astype(np.float64)
    rows = sparse.csr_array((data, (entries.row, entries.col)), shape=entries.shape)
    if matrix.format == "bsr":
        rows.eliminate_zeros()  # They only pad the blocks.
    return rows


def finite(values: ArrayLike, name: str) -> np.ndarray:
    """`values` as float32, all of them finite."""
    with np.errstate(over="ignore"):
        array = np.ascontiguousarray(values, np.float32)
    if not np.isfinite(array).all():
        raise ValueError(f"{name} must not hold NaN, infinity or numbers too large for float32.")
    return array


def as_factors(factors: ArrayLike, name: str) -> np.ndarray:
    if np.ndim(factors) != 2:
        raise ValueError(f"{name} must be a two-dimensional array.")
    return finite(factors, name)


def as_indices(indices: ArrayLike, size: int, name: str) -> np.ndarray:
    """`indices` as read-only int32, each of them in `range(size)`."""
    array = np.asarray(indices)
    if array.ndim != 1 or (array.size and array.dtype.kind not in "iu"):
        raise ValueError(f"{name} must be a list of whole numbers.")
    if array.size and not 0 <= array.min() <= array.max() < size:
        raise ValueError(f"{name} must be at least 0 and below {size}.")
    return frozen(array, np.int32)


def as_vector(indices: ArrayLike, values: ArrayLike, size: int) -> tuple[np.ndarray, np.ndarray]:
    """One sparse vector, such as a history, as read-only arrays in the order given."""
    indices = as_indices(indices, size, "The indices")
    values = finite(values, "The values")
    if values.shape != indices.shape:
        raise ValueError("There must be one value for each index.")
    if len(set(indices.tolist())) < len(indices):
        raise ValueError("An index may appear only once.")
    return indices, frozen(values)


def frozen(array: ArrayLike, dtype: DTypeLike = np.float32) -> np.ndarray:
    """A contiguous read-only view.

    Numba compiles once for writable arrays and again for read-only ones. Inputs always go in
    read-only, so that a memory-mapped model runs the code that is already compiled.
    """
    view = np.ascontiguousarray(array, dtype).view()
    view.setflags(write=False)
    return view


def frozen_rows(matrix: sparse.csr_array) -> Rows:
    return frozen(matrix.indptr, np.int32), frozen(matrix.indices, np.int32), frozen(matrix.data)

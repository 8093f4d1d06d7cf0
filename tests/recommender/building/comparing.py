"""Whether two builds hold the same similarity tables and, but for rounding, the same fits."""

from dataclasses import fields, is_dataclass

import numpy as np
from scipy.sparse import csr_array

from recommender.storage import open_snapshot


def assert_same_model(one, other):
    assert_same(*(open_snapshot(build.file) for build in (one, other)), "snapshot")


def assert_same(one, other, path):
    if is_dataclass(one):
        for field in fields(one):
            name = field.name
            assert_same(getattr(one, name), getattr(other, name), f"{path}.{name}")
    elif isinstance(one, csr_array):
        assert_same(*((each.indptr, each.indices, each.data) for each in (one, other)), path)
    elif isinstance(one, dict):
        assert list(one) == list(other), path
        for key in one:
            assert_same(one[key], other[key], f"{path}[{key}]")
    elif isinstance(one, tuple):
        for pair in zip(one, other, strict=True):
            assert_same(*pair, path)
    elif isinstance(one, np.ndarray) and one.dtype.kind == "f" and "_tables" not in path:
        # Fits add up their terms in whatever order is fastest.
        np.testing.assert_allclose(one, other, rtol=1e-4, atol=1e-5, err_msg=path, strict=True)
    else:
        np.testing.assert_array_equal(one, other, err_msg=path, strict=True)

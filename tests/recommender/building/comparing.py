"""Whether two builds hold the same model."""

from dataclasses import fields, is_dataclass

import numpy as np
from scipy.sparse import csr_array

from recommender.storage import open_snapshot


def assert_same_model(one, other):
    """Bit for bit, as two builds of one process are."""
    assert_same(*(open_snapshot(build.file) for build in (one, other)), "snapshot")


def assert_same_tables(one, other):
    """The tables bit for bit. Between processes, the fits may differ in their rounding."""
    one, other = (open_snapshot(build.file).model for build in (one, other))
    assert_same(one.item_tables, other.item_tables, "item tables")
    assert_same(one.user_tables, other.user_tables, "user tables")
    np.testing.assert_allclose(one.als.item_factors, other.als.item_factors, atol=1e-3)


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
    else:
        np.testing.assert_array_equal(one, other, err_msg=path, strict=True)

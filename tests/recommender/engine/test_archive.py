import json
import zlib

import numpy as np
import pytest
from scipy.sparse import csr_array

from recommender.engine import archive
from recommender.engine.events import Noise
from tests.recommender.engine.acts import scheme_with


@pytest.fixture
def path(tmp_path):
    return tmp_path / "model.build"


def save(value, path):
    with path.open("wb") as file:
        archive.write(value, file)


def test_values_come_back_as_they_went_in(path):
    arrays = {
        "strided": np.arange(24.0).reshape(4, 6).T[::2],
        "flags": np.array([True, False]),
        "lone": np.array(3, np.int16),
        "empty": np.zeros((0, 4), np.float32),
    }
    plain = {"array": "007", "words": ("Amélie", "", None, (1, 2.5)), "number": np.int32(7)}
    table, scheme = csr_array(np.eye(3, dtype=np.float32)), scheme_with(noise=Noise(1.5))
    save((plain, table, scheme, arrays), path)
    plain_back, table_back, scheme_back, arrays_back = archive.read(path)
    assert plain_back == plain
    assert (table_back != table).nnz == 0
    assert (scheme_back.names, scheme_back.noise) == (scheme.names, scheme.noise)
    for name, array in arrays.items():
        np.testing.assert_array_equal(arrays_back[name], array, strict=True)


def test_an_array_held_twice_is_stored_once(path):
    array = np.arange(100_000)
    save((array, array), path)
    assert path.stat().st_size < 1.1 * array.nbytes
    assert all((copy == array).all() for copy in archive.read(path))


@pytest.mark.parametrize("value", [{1: "a"}, np.array([object()]), {"a"}, print])
def test_what_would_not_come_back_is_refused(value, path):
    with pytest.raises(TypeError):
        save(value, path)


def test_any_cut_or_changed_byte_is_found(path):
    save({"numbers": np.arange(8)}, path)
    whole = path.read_bytes()
    for place in range(len(whole)):
        flipped = whole[:place] + bytes([whole[place] ^ 1]) + whole[place + 1 :]
        for damaged in (whole[:place], flipped):
            path.write_bytes(damaged)
            with pytest.raises(archive.UnreadableArchive):
                archive.read(path)


@pytest.mark.parametrize(
    "outline",
    [
        {"kind": "archive:Path", "dict": {}},
        {"kind": "gone:Model", "dict": {}},
        {"kind": "events:Noise", "dict": {"from_a_later_version": 1}},
        {"array": ["|O", [1], 0]},
        {"array": ["<f8", [1000], 0]},
        {"unheard_of": 1},
    ],
)
def test_an_outline_can_name_only_what_this_engine_has(outline, path):
    text = json.dumps(outline).encode()
    checksum = zlib.crc32(text + bytes(64))
    header = archive.HEADER.pack(archive.MAGIC, archive.FORMAT, checksum, len(text))
    path.write_bytes(header + text + bytes(64))
    with pytest.raises(archive.UnreadableArchive, match="unknown format"):
        archive.read(path)

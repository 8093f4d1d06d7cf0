import zipfile
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from recommender.files import FileError, Layout, Limits, Source, open_archive, open_table
from tests.archives import zipped

TABLE = "item\n1\n2\n"


def read(content, limits=None):
    rows = {}
    with open_archive(Source.from_bytes("all.zip", content), limits or Limits()) as members:
        for path, member in members.items():
            with open_table(member, Layout({"item": []}, required=["item"])) as table:
                rows[path] = [row["item"] for _line, row in table.rows()]
    return rows


def test_files_are_known_by_their_full_paths():
    content = zipped({"a.csv": TABLE, "old/": "", "old\\a.csv": "item\n3\n"})
    assert read(content) == {"a.csv": ["1", "2"], "old/a.csv": ["3"]}


def test_archives_past_a_limit_are_refused_unread():
    with pytest.raises(FileError, match="over 200 times its size"):
        read(zipped({"a.csv": "\n" * 2**25}))
    with pytest.raises(FileError, match="limit of 1 MB"):
        read(zipped({"a.csv": "\n" * 2**21}), Limits(size=2**20))
    with pytest.raises(FileError, match="over 5,000 files"):
        read(zipped({str(number): "" for number in range(5001)}))
    with pytest.raises(FileError, match="unusual compression"):
        read(zipped({"a.csv": TABLE}, zipfile.ZIP_BZIP2))


@settings(derandomize=True, deadline=None, max_examples=400, database=None)
@given(damage=st.dictionaries(st.integers(0, 119), st.integers(0, 255), min_size=1, max_size=3))
def test_a_damaged_archive_never_gives_wrong_rows(damage):
    content = bytearray(zipped({"a.csv": TABLE}))
    for position, byte in damage.items():
        content[position % len(content)] = byte
    with suppress(FileError):
        assert all(rows == ["1", "2"] for rows in read(bytes(content)).values())

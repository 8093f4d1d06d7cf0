"""Rows of cells from CSV or from JSON Lines."""

import csv
import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import chain, islice

from ..texts import is_storable
from .errors import FileError, quoted
from .layouts import Layout
from .sources import Source

SEPARATORS = ",;\t|"
MAX_TITLE_LINES = 50


class _Absent(str):
    """The empty cell of a key that a JSON record does not have."""


ABSENT = _Absent()


@dataclass(frozen=True)
class Records:
    #: The file's own headings (in JSON Lines, the first record's).
    headings: list[str]
    #: Where each column is in a row, and how long rows are.
    positions: dict[str, int]
    width: int
    separator: str | None
    #: The line on which each row starts, and its cells.
    rows: Iterator[tuple[int, list[str]]]


def read_records(source: Source, lines: Iterator[str], layout: Layout) -> Records:
    name = source.name
    if headings := list(source.headings):
        rows = _colon_rows(name, lines, len(headings))
        return Records(headings, layout.find(headings), len(headings), None, rows)
    top = list(islice(lines, MAX_TITLE_LINES))
    first = next((line.strip() for line in top if line.strip()), "")
    if not first:
        raise FileError(name, None, "the file is empty")
    if re.match(r"\[\s*(\{|\]|$)", first):
        raise FileError(name, None, "this is a JSON array; write one object a line (JSON Lines)")
    if first.startswith("{"):
        return _json_records(name, chain(top, lines), layout)
    line, separator, headings = _find_header(name, top, layout)
    rows = _csv_rows(name, chain(top[line:], lines), line, separator, headings)
    return Records(headings, layout.find(headings), len(headings), separator, rows)


def _find_header(name: str, top: list[str], layout: Layout) -> tuple[int, str, list[str]]:
    """The first line, under any title, that some separator splits into the required columns."""
    nearest: tuple[int, int, str] | None = None
    for line, text in enumerate(top, 1):
        for separator in SEPARATORS:
            reader = csv.reader(
                [text[: csv.field_size_limit()]], delimiter=separator, skipinitialspace=True
            )
            headings = next(reader, [])
            found = layout.find(headings)
            fault = layout.fault(headings)
            if not fault:
                return line, separator, headings
            if nearest is None or len(found) > nearest[0]:
                nearest = len(found), line, fault
    assert nearest
    raise FileError(name, nearest[1], nearest[2])


def _csv_rows(
    name: str, lines: Iterator[str], header_line: int, separator: str, headings: list[str]
) -> Iterator[tuple[int, list[str]]]:
    # Unless it is strict, the reader lets an open quote swallow the rest of the file.
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)
    width = len(headings)
    named = max(index for index, heading in enumerate(headings, 1) if heading.strip())
    line = first_line = header_line + 1
    try:
        for row in reader:
            if len(row) == named == width and row[0].strip():
                if row != headings:  # Files that were joined repeat their header.
                    yield line, row
            elif any(map(str.strip, row)) and row != headings:
                if any(map(str.strip, row[named:])):
                    cause = f"the row has more cells than the header's {named}"
                    raise FileError(name, line, f"{cause}; quote any cell with a {separator!r}")
                yield line, row[:width] + [""] * (width - len(row))
            line = first_line + reader.line_num
    except csv.Error as error:
        cause = f"a cell is too long or its quotes do not pair up ({error})"
        raise FileError(name, line, cause) from error


def _colon_rows(name: str, lines: Iterator[str], width: int) -> Iterator[tuple[int, list[str]]]:
    for line, text in enumerate(lines, 1):
        if len(row := text.rstrip("\n").split("::")) == width:
            yield line, row
        elif text.strip():
            raise FileError(name, line, f"the row does not have {width} cells with '::' between")


def _json_objects(name: str, lines: Iterator[str]) -> Iterator[tuple[int, dict[str, object]]]:
    # Numbers stay as they were written, so that they are checked as CSV's are.
    decode = json.JSONDecoder(parse_int=str, parse_float=str, parse_constant=str).decode
    for line, text in enumerate(lines, 1):
        if text.isspace():
            continue
        try:
            record = decode(text)
        except json.JSONDecodeError as error:
            cause = f"the line is not one whole JSON object ({error.msg})"
            raise FileError(name, line, cause) from error
        except RecursionError as error:
            raise FileError(name, line, "the JSON is nested too deeply") from error
        if not isinstance(record, dict):
            raise FileError(name, line, "the line is not a JSON object")
        yield line, record


def _json_records(name: str, lines: Iterator[str], layout: Layout) -> Records:
    objects = _json_objects(name, lines)
    first = next(objects)

    @lru_cache(maxsize=64)
    def keys_of(keys: tuple[str, ...]) -> list[str | None]:
        if fault := layout.fault(keys):
            raise ValueError(fault)
        found = layout.find(keys)
        return [keys[found[column]] if column in found else None for column in layout.columns]

    def rows() -> Iterator[tuple[int, list[str]]]:
        for line, record in chain([first], objects):
            try:
                keys = keys_of(tuple(record))
                yield line, [ABSENT if key is None else _cell(key, record[key]) for key in keys]
            except ValueError as error:
                raise FileError(name, line, str(error)) from error

    positions = {column: index for index, column in enumerate(layout.columns)}
    return Records(list(first[1]), positions, len(positions), None, rows())


def _cell(key: str, value: object) -> str:
    if value is None:
        return ""
    if isinstance(value, list) and all(isinstance(part, str) for part in value):
        value = "|".join(value)
    if not isinstance(value, str):
        raise ValueError(f"{quoted(key)} must be text or a number")
    if not is_storable(value):
        raise ValueError(f"{quoted(key)} has a NUL or half a character, which text cannot hold")
    return value

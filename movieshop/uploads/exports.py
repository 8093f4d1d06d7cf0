"""Reads the files that Letterboxd and IMDb let their members download."""

import html
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from math import isnan
from pathlib import PurePosixPath
from typing import Any

from movieshop.catalog.importing.reading import checked_cell
from movieshop.reviews.models import STARS
from recommender.files import (
    FileError,
    Layout,
    Limits,
    NumberColumn,
    ReadOptions,
    Source,
    Table,
    TimeColumn,
    open_archive,
    open_table,
)

from .models import Entry

MAX_FILMS = 20_000
MAX_ACTS = 100_000
LIMITS = Limits(size=50 * 2**20, rows=MAX_FILMS)
#: One layout serves both: a file with `const` is IMDb's. IMDb's own average is not among these.
LAYOUT = Layout(
    {
        "title": ["name"],
        "original_title": [],
        "year": [],
        "const": [],
        "title_type": [],
        "your_rating": ["you_rated"],
        "rating": [],
        "review": [],
        "tags": [],
        "date": ["date_rated", "created"],
    },
    required=["title"],
)
#: By full path: likes/reviews.csv is other people's reviews, and lists/ may hold any name.
LETTERBOXD_FILES = [
    "ratings.csv",
    "diary.csv",
    "reviews.csv",
    "watchlist.csv",
    "likes/films.csv",
    "watched.csv",
]
OTHER_FOLDERS = {"deleted", "orphaned", "likes", "lists", "__macosx"}
#: The files that are bare lists of films, and the act that being on one stands for.
LISTS = {"watchlist": "bookmark", "films": "like", "watched": None}
LINE_BREAK = re.compile(r"<br ?/?>|</(?:p|blockquote)>", re.I)
MARKUP = re.compile(r"</?(?:a|b|i|u|em|strong|span|p|blockquote)(?:\s[^<>]*)?>", re.I)


@dataclass
class Export:
    service: str = "Letterboxd"
    entries: dict[tuple[Any, ...], Entry] = field(default_factory=dict)
    acts: int = 0


@dataclass(frozen=True)
class Row:
    line: int
    cells: dict[str, str]
    rating: float | None
    time: float | None


def read_export(source: Source, options: ReadOptions) -> Export:
    """Raises FileError unless the whole upload can be read."""
    export = Export()
    with source.open() as file:
        zipped = file.read(2) == b"PK"
    if zipped:
        with open_archive(source, LIMITS) as members:
            files = _letterboxd_files(source, members)
            for path, member in files.items():
                # ratings.csv has today's ratings; a diary keeps those since changed or removed.
                rated = path == "ratings.csv" or "ratings.csv" not in files
                _read_table(export, member, options, ratings=rated)
    else:
        _read_table(export, source, options, ratings=True)
    if not export.entries:
        raise FileError(source.name, None, "there are no films in it")
    if len(export.entries) > MAX_FILMS:
        raise FileError(source.name, None, f"it is over the limit of {MAX_FILMS:,} films")
    return export


def _letterboxd_files(source: Source, members: Mapping[str, Source]) -> dict[str, Source]:
    paths = {PurePosixPath(path.lower()): member for path, member in members.items()}
    # An export that was unpacked and zipped again is one folder down.
    tops = {path.parts[0] for path in paths if len(path.parts) > 1} - OTHER_FOLDERS
    for root in map(PurePosixPath, ["", *sorted(tops)]):
        if found := {name: paths[root / name] for name in LETTERBOXD_FILES if root / name in paths}:
            return found
    cause = "this ZIP has no ratings.csv or watchlist.csv, so it is not a Letterboxd export"
    raise FileError(source.name, None, cause)


def _read_table(export: Export, source: Source, options: ReadOptions, *, ratings: bool) -> None:
    with open_table(source, LAYOUT, options, LIMITS) as table:
        if "const" in table.headings:
            export.service, column, out_of = "IMDb", "your_rating", 10
        else:
            column, out_of = "rating", 5
        listed = None if column in table.headings else _list_act(source, table)
        rows = list(_rows(table, column, options))
    for row in sorted(rows, key=lambda row: row.time or 0):
        try:
            entry = _entry(export, row.cells)
            if ratings and row.rating is not None:
                entry.acts = [act for act in entry.acts if act[0] != "rate"]
                entry.acts.append(["rate", _stars(row.rating, out_of), row.time])
        except ValueError as error:
            raise FileError(source.name, row.line, str(error)) from error
        said = [*_words(row.cells), *([(listed, "")] if listed else [])]
        entry.acts += [[act, words, row.time] for act, words in said]
        export.acts += len(said)
        if export.acts > MAX_ACTS:
            cause = f"the upload is over the limit of {MAX_ACTS:,} reviews, tags and listed films"
            raise FileError(source.name, row.line, cause)


def _list_act(source: Source, table: Table) -> str | None:
    """Letterboxd's lists all have the same columns, so only the name tells them apart."""
    name = PurePosixPath(source.name).stem.lower()
    for word, act in LISTS.items():
        if word in re.split(r"[^a-z]+", name):
            return act
    if "review" in table.headings:
        return None
    cause = "there is no column of your ratings; upload the export just as it was downloaded"
    raise FileError(source.name, None, cause)


def _rows(table: Table, rating_column: str, options: ReadOptions) -> Iterator[Row]:
    ratings = NumberColumn(table.name, "rating", options)
    times = TimeColumn(table.name, "date", options)
    rows: list[tuple[int, dict[str, str]]] = []
    for chunk in table.chunks():
        ratings.add(chunk.cells(rating_column), chunk.lines)
        times.add(chunk.cells("date"), chunk.lines)
        rows += chunk.rows()
    for row, *numbers in zip(rows, ratings.finish().tolist(), times.finish().tolist(), strict=True):
        rating, time = (None if isnan(number) else number for number in numbers)
        yield Row(*row, rating, time)


def _entry(export: Export, cells: dict[str, str]) -> Entry:
    imdb_id = checked_cell("imdb_id", cells.get("const", ""))
    title = checked_cell("title", cells["title"]) if cells["title"] or not imdb_id else ""
    year = checked_cell("year", cells.get("year", ""))
    key = (imdb_id,) if imdb_id else (title, year)
    if key not in export.entries:
        export.entries[key] = Entry(
            title=title,
            original_title=cells.get("original_title", "")[:300],
            year=year,
            imdb_id=imdb_id,
            kind=cells.get("title_type", "")[:100],
        )
    return export.entries[key]


def _stars(rating: float, out_of: int) -> float:
    stars = rating * 5 / out_of
    if stars not in STARS:
        raise ValueError(f"the rating {rating:g} is not one of the ten steps up to {out_of}")
    return stars


def _words(cells: dict[str, str]) -> Iterator[tuple[str, str]]:
    for tag in filter(str.strip, cells.get("tags", "").split(",")):
        yield "tag", tag.strip()
    # Letterboxd allows a little HTML in reviews; the shop's comments are plain text.
    review = MARKUP.sub("", LINE_BREAK.sub("\n", cells.get("review", "")))
    # No character's number has eight digits, and Python refuses to read one of thousands.
    if review := html.unescape(re.sub(r"&(?=#\d{8})", "&amp;", review)).strip():
        yield "comment", review

"""The demo's films, as the simulated audience sees them.

appeal.csv is model-labelled: its fame and quality drive the simulation and measure nothing.
"""

import csv
from dataclasses import dataclass
from pathlib import Path

from movieshop.demo import CATALOGUE


@dataclass(frozen=True, kw_only=True)
class Film:
    code: str
    year: int
    genres: list[str]
    directors: list[str]
    cast: list[str]
    #: From 1 (known to enthusiasts) to 5 (known to all).
    fame: int
    #: From 0 (a notorious flop) to 5 (acclaimed).
    quality: int
    #: The kinds of shopper whom it draws.
    tastes: list[str]
    series: str
    tags: list[str]


def read_films() -> list[Film]:
    """Oldest first, so that a sequel comes after its original."""
    appeal = {row["item"]: row for row in _rows(Path(__file__).with_name("appeal.csv"))}
    films = [_film(row | appeal[row["item"]]) for row in _rows(CATALOGUE)]
    return sorted(films, key=lambda film: film.year)


def series_of(films: list[Film]) -> list[list[int]]:
    """Each series, as the places of its films in order of release."""
    series: dict[str, list[int]] = {}
    for place, film in enumerate(films):
        if film.series:
            series.setdefault(film.series, []).append(place)
    return list(series.values())


def _rows(path: Path) -> list[dict[str, str]]:
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def _film(row: dict[str, str]) -> Film:
    def listed(column: str) -> list[str]:
        return row[column].split("|") if row[column] else []

    return Film(
        code=row["item"],
        year=int(row["year"]),
        genres=listed("genres"),
        directors=listed("directors"),
        cast=listed("cast"),
        fame=int(row["fame"]),
        quality=int(row["quality"]),
        tastes=listed("tastes"),
        series=row["series"],
        tags=listed("tags"),
    )

"""Adds and updates films in one transaction, touching only what differs."""

import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from django.db import transaction

from recommender.files import ReadOptions, Source, keyword
from recommender.importing import in_chunks
from recommender.importing.bulk import insert_rows
from recommender.importing.lock import import_lock
from recommender.importing.progress import Progress, silent

from ..indexing import credited_names, refresh_movies
from ..models import Genre, Movie, Person
from .reading import LAYOUT, RELATIONS, MovieFile, read_movies

PLAIN_FIELDS = [name for name in LAYOUT.columns if name != "item" and name not in RELATIONS]

Fields = Mapping[str, Any]


@dataclass(frozen=True)
class ImportedMovies:
    created: int
    updated: int
    unchanged: int
    warnings: Sequence[str] = ()

    def __str__(self) -> str:
        counts = f"{self.created:,} added, {self.updated:,} updated, {self.unchanged:,} unchanged"
        return f"Films: {counts}."


def import_movies(
    *,
    source: Source | str | os.PathLike[str],
    options: ReadOptions | None = None,
    progress: Progress = silent,
) -> ImportedMovies:
    """Add or update films by `item`. Raises FileError, having changed nothing, for a bad row."""
    file = read_movies(Source.of(source), options)
    progress(f"Read {len(file.movies):,} films")
    with import_lock(progress):
        return save_movies(file, progress)


def save_movies(file: MovieFile, progress: Progress = silent) -> ImportedMovies:
    """For the holder of the import lock."""
    _unify_genres(file.movies.values())
    changes: dict[str, Fields] = {}
    ids: dict[str, int] = {}
    for codes in in_chunks(file.movies):
        stored = _stored(codes)
        for code in codes:
            old = stored.get(code, {})
            if differing := {f: v for f, v in file.movies[code].items() if old.get(f, ...) != v}:
                changes[code] = differing
                if old:
                    ids[code] = old["pk"]
    updated = len(ids)
    with transaction.atomic():
        done = 0
        for codes in in_chunks(changes):
            _write({code: changes[code] for code in codes}, ids)
            done += len(codes)
            progress(f"Wrote {done:,} of {len(changes):,} films")
    unchanged = len(file.movies) - len(changes)
    return ImportedMovies(len(changes) - updated, updated, unchanged, file.warnings)


def _unify_genres(movies: Iterable[dict[str, Any]]) -> None:
    """Spell each genre as the catalogue does, or else as the file first does."""
    spelling = {
        keyword(name) or name: name for name in Genre.objects.values_list("name", flat=True)
    }
    for fields in movies:
        if "genres" in fields:
            names = (spelling.setdefault(keyword(name) or name, name) for name in fields["genres"])
            fields["genres"] = list(dict.fromkeys(names))


def _stored(codes: list[str]) -> dict[str, dict[str, Any]]:
    rows = Movie.objects.filter(code__in=codes).values("pk", "code", *PLAIN_FIELDS)
    ids = [row["pk"] for row in rows]
    names = {relation: credited_names(relation, ids) for relation in RELATIONS}
    return {row["code"]: {**row, **{r: names[r][row["pk"]] for r in RELATIONS}} for row in rows}


def _write(changes: Mapping[str, Fields], existing: Mapping[str, int]) -> None:
    new = []
    for code, fields in changes.items():
        plain = {name: value for name, value in fields.items() if name not in RELATIONS}
        if code not in existing:
            new.append(Movie(code=code, **plain))
        elif plain:
            Movie.objects.filter(pk=existing[code]).update(**plain)
    Movie.objects.bulk_create(new)
    movies = Movie.objects.filter(code__in=changes)
    ids = dict(movies.values_list("code", "pk"))
    for relation, model in RELATIONS.items():
        lists = {
            ids[code]: fields[relation] for code, fields in changes.items() if relation in fields
        }
        name_ids = _name_ids(model, (name for names in lists.values() for name in names))
        links = getattr(Movie, relation).through
        links.objects.filter(movie__in=lists).delete()
        # The order of these rows is the order of billing.
        rows = [(movie, name_ids[name]) for movie, names in lists.items() for name in names]
        insert_rows(links, ["movie_id", f"{model._meta.model_name}_id"], rows)
    refresh_movies(movies)


def _name_ids(model: type[Genre | Person], names: Iterable[str]) -> dict[str, int]:
    ids: dict[str, int] = {}
    for chunk in in_chunks(dict.fromkeys(names)):
        rows = model._default_manager.filter(name__in=chunk).values_list("name", "pk")
        ids.update(rows)
        if missing := [(name,) for name in chunk if name not in ids]:
            insert_rows(model, ["name"], missing)
            ids.update(rows.all())
    return ids

"""Keeps each film's search words and credit lines in step with its title, genres and people."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cache

from django.db.models import QuerySet

from .columns import CHUNK, write_columns
from .models import Movie
from .titles import searchable

COLUMNS = ["sort_title", "title_words", "people_words", "genre_line", "director_line"]


def refresh_movies(movies: QuerySet[Movie] | None = None) -> None:
    """Call after bulk writes, or after changing genres or people. By default, for every film."""
    ids = list((Movie.objects.all() if movies is None else movies).values_list("pk", flat=True))
    words_of = cache(searchable)
    for start in range(0, len(ids), CHUNK):
        chunk = ids[start : start + CHUNK]
        genres = credited_names("genres", chunk)
        directors = credited_names("directors", chunk)
        cast = credited_names("cast", chunk)
        rows = []
        for movie in Movie.objects.filter(pk__in=chunk).only("title", "year"):
            movie.index_title()
            movie.people_words = "".join(map(words_of, directors[movie.pk] + cast[movie.pk]))
            movie.genre_line = ", ".join(genres[movie.pk])
            movie.director_line = ", ".join(directors[movie.pk])
            rows.append([*(getattr(movie, column) for column in COLUMNS), movie.pk])
        write_columns(COLUMNS, rows)


def credited_names(relation: str, movie_ids: Sequence[int]) -> defaultdict[int, list[str]]:
    """The names of each film's "genres", "directors" or "cast", in the order of billing."""
    links = getattr(Movie, relation).through.objects.filter(movie__in=movie_ids).order_by("pk")
    name = "genre__name" if relation == "genres" else "person__name"
    names = defaultdict(list)
    for movie_id, credited in links.values_list("movie_id", name):
        names[movie_id].append(credited)
    return names

"""The films that a newcomer is asked about."""

from collections import defaultdict
from itertools import chain, zip_longest

from .models import Movie
from .search import find_movies

POOL = 240


def starter_films() -> list[Movie]:
    """Well-known films, dealt out genre by genre so that each taste is on the first page."""
    by_genre: defaultdict[str, list[Movie]] = defaultdict(list)
    for movie in find_movies(sort="popular")[:POOL]:
        genre = min(movie.genre_line.split(", "), key=lambda name: len(by_genre[name]))
        by_genre[genre].append(movie)
    return [movie for movie in chain.from_iterable(zip_longest(*by_genre.values())) if movie]

"""Loads films from a table, and MovieLens's films with their ratings and tags."""

from .saving import ImportedMovies, import_movies

__all__ = ["ImportedMovies", "import_movies"]

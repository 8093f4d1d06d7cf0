"""Who may see a film that is not on sale."""

from django.http import HttpRequest

from movieshop.checkout.library import owned_movies

from .models import Movie


def may_see(request: HttpRequest, movie: Movie) -> bool:
    """A withdrawn film stays open to staff, and to those who own it or have something to undo."""
    user = request.user
    if movie.available or user.is_staff:
        return True
    if not user.is_authenticated:
        return False
    theirs = (movie.ratings, movie.votes, movie.bookmarks, movie.tags, movie.comments)
    return owned_movies(user).filter(pk=movie.pk).exists() or any(
        rows.filter(user=user).exists() for rows in theirs
    )

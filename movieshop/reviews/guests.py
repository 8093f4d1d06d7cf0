"""A guest's votes live in the session until they sign in. The recommender merges the events."""

from typing import Any

from django.contrib.auth.models import User
from django.http import HttpRequest

from movieshop.catalog.models import Movie

from .models import Vote

SESSION_KEY = "votes"
# They become variables of a query, of which SQLite may allow only 999.
MAX_GUEST_VOTES = 300


def as_guest(who: Any) -> HttpRequest | None:
    """The request, if `who` is a request from someone who is not signed in."""
    return who if hasattr(who, "session") and not who.user.is_authenticated else None


def votes(request: HttpRequest) -> dict[int, int]:
    return {int(pk): value for pk, value in request.session.get(SESSION_KEY, {}).items()}


def set_vote(request: HttpRequest, movie: Movie, value: int) -> bool:
    """0 withdraws the vote. Returns whether anything changed."""
    current = votes(request)
    if current.pop(movie.pk, 0) == value:
        return False
    if value:
        current[movie.pk] = value
    latest = list(current.items())[-MAX_GUEST_VOTES:]
    request.session[SESSION_KEY] = {str(pk): vote for pk, vote in latest}
    return True


def adopt_votes(*, request: HttpRequest, user: User) -> None:
    if not (cast := votes(request)):
        return
    Vote.objects.bulk_create(
        [
            Vote(user=user, movie_id=pk, value=cast[pk])
            for pk in Movie.objects.filter(pk__in=cast).values_list("pk", flat=True)
        ],
        update_conflicts=True,
        unique_fields=["user", "movie"],
        update_fields=["value", "time"],
    )
    del request.session[SESSION_KEY]

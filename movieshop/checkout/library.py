"""What a shopper owns."""

from django.contrib.auth.models import AnonymousUser, User
from django.db.models import QuerySet

from movieshop.catalog.models import Movie

Shopper = User | AnonymousUser


def owned_movies(user: Shopper) -> QuerySet[Movie]:
    """The shopper's films, newest first, including those since withdrawn from sale."""
    if not isinstance(user, User):
        return Movie.objects.none()
    return Movie.objects.filter(licences__user=user).order_by("-licences__id")

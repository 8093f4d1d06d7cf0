"""How the API shows a film in a list, and finds the one that a request names."""

from typing import Any

from django.conf import settings
from django.utils.translation import gettext as _
from rest_framework import serializers
from rest_framework.exceptions import NotFound
from rest_framework.request import Request

from movieshop.catalog.models import Movie
from movieshop.catalog.visibility import may_see
from movieshop.checkout.money import payable


def card(movie: Movie) -> dict[str, Any]:
    """Makes no query."""
    poster = movie.poster_source
    return {
        "item": movie.code,
        "title": str(movie),
        "year": movie.year,
        "genre_line": movie.genre_line,
        "director_line": movie.director_line,
        "poster": settings.SITE_URL + poster if poster.startswith("/") else poster or None,
        "price": str(payable(movie.price)),
        "currency": settings.CURRENCY,
        "available": movie.available,
        "rating_mean": movie.rating_mean,
        "rating_count": movie.rating_count,
    }


class MovieCard(serializers.Serializer):
    item = serializers.CharField(help_text="The film's id, as it was imported.")
    title = serializers.CharField()
    year = serializers.IntegerField(allow_null=True)
    genre_line = serializers.CharField(allow_blank=True)
    director_line = serializers.CharField(allow_blank=True)
    poster = serializers.CharField(allow_null=True)
    price = serializers.DecimalField(9, 2)
    currency = serializers.CharField()
    available = serializers.BooleanField()
    rating_mean = serializers.FloatField(allow_null=True)
    rating_count = serializers.IntegerField()

    def to_representation(self, instance: Movie) -> dict[str, Any]:
        return card(instance)


def movie_named(request: Request, item: str) -> Movie:
    return visible(request, Movie.objects.filter(code=item).first(), item)


def visible(request: Request, movie: Movie | None, item: str) -> Movie:
    if movie is None or not may_see(request, movie):
        raise NotFound(_("There is no film %r.") % item)
    return movie

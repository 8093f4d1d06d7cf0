"""The filters that lists of films and shelves share."""

from typing import Any

from django.db.models import QuerySet
from rest_framework import serializers

from movieshop.catalog.models import Movie
from movieshop.catalog.search import MAX_QUERY_LENGTH, find_movies
from recommender.api.fields import Number
from recommender.shortcuts import tagged


class MovieFilters(serializers.Serializer):
    genre = serializers.CharField(required=False, max_length=100)
    person = serializers.CharField(required=False, max_length=200, help_text="Director or actor.")
    tag = serializers.CharField(required=False, max_length=MAX_QUERY_LENGTH)
    decade = serializers.IntegerField(
        required=False, min_value=0, max_value=9990, help_text="Its first year, such as 1990."
    )
    max_price = serializers.DecimalField(11, 2, required=False, min_value=0)
    min_rating = Number(required=False, min_value=0, max_value=5)


def filtered(
    *, tag: str = "", among: QuerySet[Movie] | None = None, **filters: Any
) -> QuerySet[Movie]:
    movies = find_movies(among=among, **filters)
    return movies.filter(pk__in=tagged(tag).values("pk")) if tag else movies

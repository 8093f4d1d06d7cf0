"""The catalogue in the REST API."""

from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from movieshop.api.cards import MovieCard, card, movie_named
from movieshop.api.filters import MovieFilters, filtered
from movieshop.api.upserting import MovieChange, upsert_movies
from movieshop.checkout.library import owned_movies
from movieshop.reviews.opinions import Opinions
from movieshop.reviews.reading import tags_on
from recommender.api.access import PUBLIC, Access, is_server
from recommender.api.fields import checked, checked_batch
from recommender.api.openapi import documented, listing, one_or_many, sent
from recommender.api.views.base import ApiView, PagedView
from recommender.shortcuts import predict_rating, rating_summary

from .forms import genres_on_sale
from .indexing import credited_names
from .search import MAX_QUERY_LENGTH, SORTS


class MovieQuery(MovieFilters):
    q = serializers.CharField(
        required=False,
        allow_blank=True,
        max_length=MAX_QUERY_LENGTH,
        help_text="Words of the title or the credits, in any case and order, accents or not.",
    )
    search = serializers.CharField(
        required=False, allow_blank=True, max_length=MAX_QUERY_LENGTH, help_text="The same as `q`."
    )
    sort = serializers.ChoiceField(list(SORTS), required=False)


class StarCount(serializers.Serializer):
    stars = serializers.FloatField()
    people = serializers.IntegerField()


class TagCount(serializers.Serializer):
    text = serializers.CharField()
    people = serializers.IntegerField()
    own = serializers.BooleanField()


class Standing(serializers.Serializer):
    rating = serializers.FloatField(allow_null=True)
    predicted_rating = serializers.FloatField(allow_null=True)
    vote = serializers.IntegerField(allow_null=True)
    bookmarked = serializers.BooleanField()
    owned = serializers.BooleanField()


class MovieDetail(MovieCard):
    url = serializers.CharField(help_text="The film's page in the shop, for sharing.")
    overview = serializers.CharField(allow_blank=True)
    imdb_id = serializers.CharField(allow_blank=True)
    genres = serializers.ListField(child=serializers.CharField())
    directors = serializers.ListField(child=serializers.CharField())
    cast = serializers.ListField(child=serializers.CharField())
    histogram = StarCount(many=True)
    tags = TagCount(many=True)
    you = Standing()


class Upserted(serializers.Serializer):
    created = serializers.IntegerField()
    updated = serializers.IntegerField()
    unchanged = serializers.IntegerField()


class GenreName(serializers.Serializer):
    name = serializers.CharField()


class Movies(PagedView):
    access = {"GET": PUBLIC, "POST": Access(permission="catalog.change_movie", scope="items")}
    topic = "movies"

    @documented(
        summary="Search and browse", parameters=[MovieQuery], responses=MovieCard(many=True)
    )
    def get(self, request: Request) -> Response:
        filters = checked(MovieQuery, request.query_params)
        words = " ".join(filters.pop(name, "") for name in ("q", "search"))
        return self.page_of(filtered(query=words, **filters), MovieCard)

    @documented(
        summary="Add or change films",
        request=one_or_many(MovieChange),
        responses=Upserted,
        examples=[
            sent("A new film", {"item": "thief-1981", "title": "Thief", "genres": ["Crime"]}),
            sent("Withdraw a film", [{"item": "thief-1981", "available": False}]),
        ],
    )
    def post(self, request: Request) -> Response:
        """A batch is taken whole or not at all. Fields that are left out keep their values."""
        may_add = is_server(request) or request.user.has_perm("catalog.add_movie")
        saved = upsert_movies(changes=checked_batch(MovieChange, request.data), may_add=may_add)
        return Response(Upserted(saved).data)


class OneMovie(ApiView):
    access, topic = PUBLIC, "movies"

    @documented(summary="One film, and where you stand on it", responses=MovieDetail)
    def get(self, request: Request, item: str) -> Response:
        """This records no view: post one when the film is really shown."""
        movie = movie_named(request, item)
        ratings, opinions = rating_summary(movie), Opinions(request)
        detail = card(movie) | {
            "rating_mean": ratings.mean,
            "rating_count": ratings.count,
            "url": request.build_absolute_uri(movie.get_absolute_url()),
            "overview": movie.overview,
            "imdb_id": movie.imdb_id,
            **{
                relation: credited_names(relation, [movie.pk])[movie.pk]
                for relation in ("genres", "directors", "cast")
            },
            "histogram": [{"stars": s, "people": n} for s, n in ratings.histogram.items()],
            "tags": [use._asdict() for use in tags_on(movie, reader=request.user)],
            "you": {
                "rating": opinions.stars.get(movie.pk),
                "predicted_rating": predict_rating(request, movie),
                "vote": opinions.votes.get(movie.pk),
                "bookmarked": movie.pk in opinions.bookmarks,
                "owned": owned_movies(request.user).filter(pk=movie.pk).exists(),
            },
        }
        return Response(detail)


class Genres(ApiView):
    access, topic = PUBLIC, "movies"

    @documented(summary="The genres on sale", responses=listing(GenreName))
    def get(self, request: Request) -> Response:
        return Response({"results": GenreName(genres_on_sale(), many=True).data})

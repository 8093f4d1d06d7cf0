"""Ratings, votes, bookmarks, tags and comments in the REST API."""

from typing import Any

from django.shortcuts import get_object_or_404
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from movieshop.api.cards import MovieCard, movie_named
from recommender.api.access import PUBLIC, SHOPPERS, VISITORS
from recommender.api.fields import Body, Number, checked
from recommender.api.openapi import documented, sent
from recommender.api.views.base import ApiView, PagedView

from . import actions
from .models import Comment
from .reading import comments_on

DONE = {204: None}


class Stars(Body):
    value = Number(min_value=0.5, max_value=5, help_text="Stars, in halves.")


class Direction(Body):
    value = serializers.ChoiceField([1, -1], help_text="-1 is “not interested”.")


class Words(Body):
    text = serializers.CharField()


class Opinion(serializers.Serializer):
    item = serializers.CharField(source="movie.code")
    time = serializers.DateTimeField()
    movie = MovieCard()


class OwnRating(Opinion):
    value = serializers.FloatField(source="stars")


class OwnVote(Opinion):
    value = serializers.IntegerField()


class OwnTag(Opinion):
    text = serializers.CharField()


class OwnComment(OwnTag):
    id = serializers.IntegerField()
    edited = serializers.DateTimeField(allow_null=True)
    hidden = serializers.BooleanField(help_text="By staff. Only its author still sees it.")


class PublicComment(serializers.Serializer):
    id = serializers.IntegerField()
    author = serializers.CharField(source="user.username")
    own = serializers.SerializerMethodField()
    stars = serializers.FloatField(allow_null=True)
    text = serializers.CharField()
    time = serializers.DateTimeField()
    edited = serializers.DateTimeField(allow_null=True)
    hidden = serializers.BooleanField()
    reported = serializers.BooleanField(help_text="By you.")

    def get_own(self, comment: Comment) -> bool:
        return comment.user_id == self.context["request"].user.pk


def own_list(name: str, shape: type[Opinion]) -> Any:
    """The view that lists the caller's rows of one kind, latest first."""

    class OwnList(PagedView):
        topic = "reviews"

        @documented(summary=f"Your {name}", responses=shape(many=True))
        def get(self, request: Request) -> Response:
            return self.page_of(getattr(request.user, name).select_related("movie"), shape)

    return OwnList.as_view()


class MovieRating(ApiView):
    topic = "reviews"

    @documented(
        summary="Rate", request=Stars, responses=OwnRating, examples=[sent("4½", {"value": 4.5})]
    )
    def put(self, request: Request, item: str) -> Response:
        movie, stars = movie_named(request, item), checked(Stars, request.data)["value"]
        return Response(OwnRating(actions.rate(who=request, movie=movie, stars=stars)).data)

    @documented(summary="Remove your rating", responses=DONE)
    def delete(self, request: Request, item: str) -> Response:
        actions.unrate(who=request, movie=movie_named(request, item))
        return Response(status=204)


class MovieVote(ApiView):
    access, topic = VISITORS, "reviews"

    @documented(summary="Like, or turn down", request=Direction, responses=DONE)
    def put(self, request: Request, item: str) -> Response:
        movie = movie_named(request, item)
        actions.vote(who=request, movie=movie, **checked(Direction, request.data))
        return Response(status=204)

    @documented(summary="Remove your vote", responses=DONE)
    def delete(self, request: Request, item: str) -> Response:
        actions.unvote(who=request, movie=movie_named(request, item))
        return Response(status=204)


class MovieBookmark(ApiView):
    topic = "reviews"

    @documented(summary="Add to your watchlist", request=None, responses=Opinion)
    def put(self, request: Request, item: str) -> Response:
        movie = movie_named(request, item)
        return Response(Opinion(actions.bookmark(who=request, movie=movie)).data)

    @documented(summary="Take off your watchlist", responses=DONE)
    def delete(self, request: Request, item: str) -> Response:
        actions.unbookmark(who=request, movie=movie_named(request, item))
        return Response(status=204)


class MovieTags(ApiView):
    topic = "reviews"

    @documented(summary="Tag", request=Words, responses={201: OwnTag})
    def post(self, request: Request, item: str) -> Response:
        movie = movie_named(request, item)
        tag = actions.tag(who=request, movie=movie, **checked(Words, request.data))
        return Response(OwnTag(tag).data, 201)

    @documented(summary="Remove your tag", parameters=[Words], responses=DONE)
    def delete(self, request: Request, item: str) -> Response:
        movie = movie_named(request, item)
        actions.untag(who=request, movie=movie, **checked(Words, request.query_params))
        return Response(status=204)


class MovieComments(PagedView):
    access, topic = {"GET": PUBLIC, "POST": SHOPPERS}, "reviews"

    @documented(summary="A film's comments", responses=PublicComment(many=True))
    def get(self, request: Request, item: str) -> Response:
        comments = comments_on(movie_named(request, item), reader=request.user)
        return self.page_of(comments, PublicComment)

    @documented(summary="Comment", request=Words, responses={201: OwnComment})
    def post(self, request: Request, item: str) -> Response:
        """Posting the same words again returns the first comment."""
        movie = movie_named(request, item)
        comment = actions.comment(who=request, movie=movie, **checked(Words, request.data))
        return Response(OwnComment(comment).data, 201)


class OneComment(ApiView):
    topic = "reviews"

    @documented(summary="Edit your comment", request=Words, responses=OwnComment)
    def patch(self, request: Request, id: int) -> Response:
        comment = get_object_or_404(Comment, pk=id, user=request.user)
        actions.edit_comment(who=request, comment=comment, **checked(Words, request.data))
        return Response(OwnComment(comment).data)

    @documented(summary="Delete your comment", responses=DONE)
    def delete(self, request: Request, id: int) -> Response:
        comment = get_object_or_404(Comment, pk=id, user=request.user)
        actions.delete_comment(who=request, comment=comment)
        return Response(status=204)


class CommentReport(ApiView):
    topic = "reviews"

    @documented(summary="Ask staff to look at a comment", request=None, responses=DONE)
    def post(self, request: Request, id: int) -> Response:
        actions.report_comment(who=request, comment=get_object_or_404(Comment, pk=id, hidden=False))
        return Response(status=204)

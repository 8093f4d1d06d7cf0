from typing import NamedTuple

from django import template
from django.http import HttpRequest

from movieshop.catalog.models import Movie

from ..models import MAX_COMMENT_LENGTH, MAX_TAG_LENGTH, STARS, Vote
from ..opinions import Opinions

register = template.Library()


class Opinion(NamedTuple):
    stars: float | None
    liked: bool
    refused: bool
    bookmarked: bool


@register.filter
def opinion_of(request: HttpRequest, movie: Movie) -> Opinion:
    opinions = Opinions.of(request)
    vote = opinions.votes.get(movie.pk)
    return Opinion(
        stars=opinions.stars.get(movie.pk),
        liked=vote == Vote.Value.UP,
        refused=vote == Vote.Value.DOWN,
        bookmarked=movie.pk in opinions.bookmarks,
    )


@register.simple_tag
def star_steps() -> list[float]:
    return STARS


@register.filter
def as_stars(stars: float) -> str:
    return "★" * int(stars) + ("½" if stars % 1 else "")


@register.simple_tag
def longest_tag() -> str:
    return str(MAX_TAG_LENGTH)


@register.simple_tag
def longest_comment() -> str:
    return str(MAX_COMMENT_LENGTH)

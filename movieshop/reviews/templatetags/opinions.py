from typing import NamedTuple

from django import template
from django.http import HttpRequest

from movieshop.catalog.models import Movie

from ..models import STARS
from ..opinions import Opinions

register = template.Library()


class Opinion(NamedTuple):
    stars: float | None
    vote: int
    bookmarked: bool


@register.filter
def opinion_of(request: HttpRequest, movie: Movie) -> Opinion:
    opinions = Opinions.of(request)
    return Opinion(
        opinions.stars.get(movie.pk), opinions.votes.get(movie.pk, 0), movie.pk in opinions.bookmarks
    )


@register.simple_tag
def star_steps() -> list[float]:
    return STARS


@register.filter
def as_stars(stars: float) -> str:
    return "★" * int(stars) + ("½" if stars % 1 else "")

"""What shoppers have said about a film, as one reader may see it."""

from typing import NamedTuple

from django.contrib.auth.models import AnonymousUser, User
from django.db.models import Exists, OuterRef, Q, QuerySet, Subquery

from movieshop.catalog.charts import Bar, star_bars
from movieshop.catalog.models import Movie
from recommender.shortcuts import rating_summary, tag_summary

from .models import Comment, Rating, Report, Tag

Reader = User | AnonymousUser


class Ratings(NamedTuple):
    total: int
    mean: float | None
    bars: list[Bar]


class TagUse(NamedTuple):
    text: str
    people: int
    own: bool


def ratings_of(movie: Movie) -> Ratings:
    summary = rating_summary(movie)
    return Ratings(summary.count, summary.mean, star_bars(summary.histogram))


def tags_on(movie: Movie, *, reader: Reader) -> list[TagUse]:
    """The most used tags, and all of the reader's own."""
    own = list(Tag.objects.filter(_by(reader), movie=movie).values_list("text", flat=True))
    people = {text.lower(): count for text, count in tag_summary(movie)}
    people |= {text: 1 for text in own if text not in people}
    return [TagUse(text, count, text in own) for text, count in people.items()]


def comments_on(movie: Movie, *, reader: Reader) -> QuerySet[Comment]:
    """Latest first, each with its author's `stars` and whether the reader `reported` it."""
    rating = Rating.objects.filter(movie=movie, user=OuterRef("user"))
    report = Report.objects.filter(_by(reader), comment=OuterRef("pk"))
    return (
        movie.comments.filter(Q(hidden=False) | _by(reader))
        .select_related("user")
        .annotate(stars=Subquery(rating.values("stars")), reported=Exists(report))
    )


def _by(reader: Reader) -> Q:
    return Q(user=reader) if reader.is_authenticated else Q(pk__in=[])

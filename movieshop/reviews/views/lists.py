"""The shopper's own lists."""

from django.contrib.auth.decorators import login_required
from django.core.paginator import Paginator
from django.db.models import Count, Q, QuerySet
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from movieshop.catalog.charts import star_bars

from ..models import Bookmark, Rating, Vote

FILMS_PER_PAGE = 36
RATING_ORDERS = {"latest": "-time", "highest": "-stars", "lowest": "stars"}


@login_required
@require_safe
def watchlist(request: HttpRequest) -> HttpResponse:
    return _list(request, "reviews/watchlist.html", Bookmark.objects.all())


@login_required
@require_safe
def ratings(request: HttpRequest) -> HttpResponse:
    order = request.GET.get("sort", "latest")
    if order not in RATING_ORDERS:
        raise Http404
    rows = Rating.objects.order_by(RATING_ORDERS[order], "-id")
    counts = rows.filter(Q(user=request.user)).order_by().values_list("stars")
    bars = star_bars(dict(counts.annotate(Count("pk"))))
    return _list(request, "reviews/ratings.html", rows, order=order, bars=bars)


@login_required
@require_safe
def votes(request: HttpRequest, value: int) -> HttpResponse:
    return _list(request, "reviews/votes.html", Vote.objects.filter(value=value), liked=value > 0)


def _list(request: HttpRequest, template: str, rows: QuerySet, **context: object) -> HttpResponse:
    own = rows.filter(user=request.user).select_related("movie")
    page = Paginator(own, FILMS_PER_PAGE).get_page(request.GET.get("page"))
    return render(request, template, {"page": page, **context})

"""What the shop has learned about a shopper, guest or not, and from what."""

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST, require_safe

from movieshop.catalog.charts import bars
from movieshop.catalog.models import Movie
from movieshop.catalog.responses import go_back
from recommender import shortcuts

from ..consent import is_personalised
from ..entries import entries, remove_entry

BARS_PER_CHART = 8
ENTRIES_PER_PAGE = 25


@require_safe
def taste(request: HttpRequest) -> HttpResponse:
    scores = shortcuts.taste(request)
    charts = [
        (title, page, bars(liked[:BARS_PER_CHART]))
        for label, title, page in [
            ("genre", _("Favourite genres"), "catalog:genre"),
            ("director", _("Favourite directors"), "catalog:person"),
            ("cast", _("Favourite actors"), "catalog:person"),
        ]
        if (liked := [(name, score) for name, score in scores.get(label, []) if score > 0])
    ]
    page = Paginator(shortcuts.history(request), ENTRIES_PER_PAGE).get_page(request.GET.get("page"))
    context = {
        "charts": charts,
        "page": page,
        "entries": entries(page),
        "personalised": is_personalised(request),
    }
    return render(request, "accounts/taste.html", context)


@require_POST
def remove(request: HttpRequest, pk: int) -> HttpResponse:
    if not remove_entry(who=request, event_id=pk):
        raise Http404
    return go_back(request, reverse("accounts:taste"), "#history")


@require_POST
def mute(request: HttpRequest, code: str) -> HttpResponse:
    movie = get_object_or_404(Movie, code=code)
    if not shortcuts.history(request).filter(item__key=code).exists():
        raise Http404
    muted = "undo" not in request.POST
    shortcuts.mute(request, movie, muted)
    if muted:
        message = _("%(film)s no longer shapes your lists. You can undo this under “Your taste”.")
    else:
        message = _("%(film)s shapes your lists again.")
    messages.success(request, message % {"film": movie})
    return go_back(request, reverse("accounts:taste"))

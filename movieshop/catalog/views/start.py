"""The skippable start: a newcomer picks a few films or taste groups."""

from django.contrib import messages
from django.core.paginator import Paginator
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_http_methods

from movieshop.accounts.consent import is_personalised
from movieshop.reviews import actions
from movieshop.reviews.opinions import Opinions
from recommender.shortcuts import taste_groups

from ..models import on_sale
from ..starters import starter_films

SKIPPED_SESSION_KEY = "start_skipped"
FILMS_PER_PAGE = 24
GROUPS, FILMS_PER_GROUP = 8, 3
MAX_PICKS = FILMS_PER_PAGE + GROUPS * FILMS_PER_GROUP


@require_http_methods(["GET", "HEAD", "POST"])
def start(request: HttpRequest) -> HttpResponse:
    if request.method == "POST":
        return _save(request)
    opinions = Opinions.of(request)
    groups = taste_groups(count=GROUPS, size=FILMS_PER_GROUP)
    grouped = {movie.pk for _name, movies in groups for movie in movies}
    films = [movie for movie in starter_films() if movie.pk not in grouped]
    page = Paginator(films, FILMS_PER_PAGE).get_page(request.GET.get("page"))
    context = {
        "groups": groups if page.number == 1 else [],
        "page": page,
        "films": [m for m in page if m.pk not in opinions.votes and m.pk not in opinions.stars],
        "personalised": is_personalised(request),
    }
    return render(request, "catalog/start.html", context)


def _save(request: HttpRequest) -> HttpResponse:
    if "skip" in request.POST:
        request.session[SKIPPED_SESSION_KEY] = True
        return redirect("catalog:home")
    # A group's checkbox carries the ids of all its films.
    ids = " ".join(request.POST.getlist("films")).split()
    if len(ids) > MAX_PICKS or not all(pk.isdecimal() and len(pk) < 19 for pk in ids):
        messages.error(request, _("Pick your films from this page."))
        return redirect("catalog:start")
    with transaction.atomic():
        for movie in on_sale().filter(pk__in=ids):
            actions.vote(who=request, movie=movie, value=1)
    if (more := request.POST.get("more", "")).isdecimal():
        return redirect(f"{request.path}?page={more}")
    if not ids and not Opinions.of(request).any():
        messages.info(request, _("Pick at least one film, or skip this step."))
        return redirect(request.get_full_path())
    return redirect("catalog:home")

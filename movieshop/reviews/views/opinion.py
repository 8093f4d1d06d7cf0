"""The buttons on a card and on a film's page."""

from django import forms
from django.contrib import messages
from django.core.exceptions import BadRequest, PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from movieshop.catalog.models import Movie
from movieshop.catalog.responses import ask_to_sign_in, go_back, visible_movie, wants_fragment
from recommender.shortcuts import InvalidInput, predict_rating

from .. import actions
from ..reading import ratings_of


class OpinionForm(forms.Form):
    """A button sends one of these. 0 takes the opinion back."""

    stars = forms.FloatField(required=False)
    vote = forms.IntegerField(min_value=-1, max_value=1, required=False)
    bookmark = forms.IntegerField(min_value=0, max_value=1, required=False)


@require_POST
def opinion(request: HttpRequest, code: str) -> HttpResponse:
    movie = visible_movie(request, code)
    form = OpinionForm(request.POST)
    if not form.is_valid():
        raise BadRequest(form.errors.as_text())
    try:
        _apply(request, movie, **form.cleaned_data)
    except InvalidInput as error:
        raise BadRequest(error) from error
    except PermissionDenied:
        messages.info(request, _("Sign in to rate films and keep a watchlist."))
        return ask_to_sign_in(request, movie.get_absolute_url())
    if not wants_fragment(request):
        on_card = f"#film-{movie.pk}" if "card" in request.GET else ""
        return go_back(request, movie.get_absolute_url(), on_card)
    if "card" in request.GET:
        return render(request, "reviews/card_buttons.html", {"movie": movie})
    figures = {"ratings": ratings_of(movie), "predicted": predict_rating(request, movie)}
    return render(request, "reviews/changed.html", {"movie": movie, **figures})


def _apply(
    who: HttpRequest, movie: Movie, stars: float | None, vote: int | None, bookmark: int | None
) -> None:
    if stars:
        actions.rate(who=who, movie=movie, stars=stars)
    elif stars == 0:
        actions.unrate(who=who, movie=movie)
    elif vote:
        actions.vote(who=who, movie=movie, value=vote)
    elif vote == 0:
        actions.unvote(who=who, movie=movie)
    elif bookmark:
        actions.bookmark(who=who, movie=movie)
    elif bookmark == 0:
        actions.unbookmark(who=who, movie=movie)
    else:
        raise BadRequest("Send stars, vote or bookmark.")


@require_POST
def share(request: HttpRequest, code: str) -> HttpResponse:
    """The page's script shares or copies the link first. Without it, the link is shown."""
    movie = visible_movie(request, code)
    actions.share(who=request, movie=movie)
    if wants_fragment(request):
        return HttpResponse(status=204)
    link = request.build_absolute_uri(movie.get_absolute_url())
    messages.info(request, _("Copy this link to share the film: %(link)s") % {"link": link})
    return go_back(request, movie.get_absolute_url())

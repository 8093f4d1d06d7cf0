"""What the views share: finding the film, and answers that suit both plain forms and htmx."""

from django.contrib.auth.views import redirect_to_login
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseRedirect
from django.shortcuts import get_object_or_404
from django.utils.http import url_has_allowed_host_and_scheme
from django_htmx.http import HttpResponseClientRedirect

from .models import Movie
from .visibility import may_see


def visible_movie(request: HttpRequest, code: str) -> Movie:
    movie = get_object_or_404(Movie, code=code)
    if not may_see(request, movie):
        raise Http404
    return movie


def wants_fragment(request: HttpRequest) -> bool:
    htmx = request.htmx  # type: ignore[attr-defined]
    return bool(htmx) and not htmx.history_restore_request


def previous_page(request: HttpRequest, fallback: str) -> str:
    page = request.headers.get("Referer", "")
    return page if url_has_allowed_host_and_scheme(page, {request.get_host()}) else fallback


def go_back(request: HttpRequest, fallback: str, anchor: str = "") -> HttpResponse:
    return HttpResponseRedirect(previous_page(request, fallback) + anchor)


def ask_to_sign_in(request: HttpRequest, fallback: str) -> HttpResponse:
    """Unlike `login_required`, this returns to the page, not to the address that took the POST."""
    response = redirect_to_login(previous_page(request, fallback))
    return HttpResponseClientRedirect(response.url) if wants_fragment(request) else response

"""Lists of films: all of them, or those of a genre, a person or a tag."""

from typing import Any

from django.core.paginator import Paginator
from django.db.models import QuerySet
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_safe
from django.views.decorators.vary import vary_on_headers

from recommender.shortcuts import tagged

from ..forms import BrowseForm
from ..models import Genre, Movie, Person
from ..responses import wants_fragment
from ..search import MAX_QUERY_LENGTH, find_movies, find_people

FILMS_PER_PAGE = 36
SUGGESTIONS = 6


@require_safe
@vary_on_headers("HX-Request")
def browse(request: HttpRequest) -> HttpResponse:
    return _list(request, {"heading": _("Films")})


@require_safe
@vary_on_headers("HX-Request")
def genre(request: HttpRequest, name: str) -> HttpResponse:
    found = get_object_or_404(Genre, name=name)
    return _list(request, {"kind": _("Genre"), "heading": name, "genre": found}, genre=name)


@require_safe
@vary_on_headers("HX-Request")
def person(request: HttpRequest, name: str) -> HttpResponse:
    found = get_object_or_404(Person, name=name)
    roles = [(_("Director"), found.directed.all()), (_("Actor"), found.acted_in.all())]
    kind = " · ".join(role for role, movies in roles if movies.exists())
    return _list(request, {"kind": kind, "heading": name}, person=name)


@require_safe
@vary_on_headers("HX-Request")
def tag(request: HttpRequest, text: str) -> HttpResponse:
    if len(text) > MAX_QUERY_LENGTH:
        raise Http404
    movies = Movie.objects.filter(pk__in=tagged(text).values("pk"))
    # The recommender has no tags from a shopper who opted out.
    if request.user.is_authenticated:
        movies |= Movie.objects.filter(pk__in=request.user.tags.filter(text=text).values("movie"))
    return _list(request, {"kind": _("Tag"), "heading": text}, among=movies)


@require_safe
def suggest(request: HttpRequest) -> HttpResponse:
    """What drops down from the search box."""
    query = request.GET.get("q", "").strip()[:MAX_QUERY_LENGTH]
    if not query:
        return HttpResponse()
    context = {
        "query": query,
        "movies": find_movies(query=query)[:SUGGESTIONS],
        "people": find_people(query=query),
    }
    return render(request, "catalog/suggestions.html", context)


def _list(
    request: HttpRequest,
    context: dict[str, Any],
    among: QuerySet[Movie] | None = None,
    **fixed: Any,
) -> HttpResponse:
    form = BrowseForm(request.GET, without=tuple(fixed))
    filters = form.filters()
    movies = find_movies(among=among, **filters, **fixed)
    context |= {
        "form": form,
        "filtered": bool(filters.keys() - {"sort"}),
        "page": Paginator(movies, FILMS_PER_PAGE).get_page(request.GET.get("page")),
        "people": find_people(query=filters.get("query", ""), count=6),
    }
    template = "catalog/results.html" if wants_fragment(request) else "catalog/browse.html"
    return render(request, template, context)

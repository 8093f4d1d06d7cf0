"""A whole shelf on a page of its own, with filters."""

from django.core.exceptions import BadRequest
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe
from django.views.decorators.vary import vary_on_headers

from recommender.shortcuts import InvalidInput, recommend

from ..forms import FilterForm
from ..responses import wants_fragment
from ..search import find_movies
from ..shelves import PERSONAL, PUBLIC, worth_offering

FILMS_PER_PAGE = 24


@require_safe
@vary_on_headers("HX-Request")
def shelf(request: HttpRequest, name: str) -> HttpResponse:
    if name not in PERSONAL + PUBLIC:
        raise Http404
    form = FilterForm(request.GET)
    among = find_movies(among=worth_offering(request), **form.filters())
    try:
        films = recommend(
            request, name, among=among, count=FILMS_PER_PAGE, page=request.GET.get("page") or None
        )
    except InvalidInput as error:
        raise BadRequest(error) from error
    template = (
        "catalog/shelf_results.html" if wants_fragment(request) else "catalog/shelf_page.html"
    )
    return render(request, template, {"form": form, "shelf": films, "personal": name in PERSONAL})

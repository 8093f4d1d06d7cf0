"""The schema, its viewer, and the answer to an address that does not exist."""

from functools import cache
from typing import Any

from django.conf import settings
from django.http import HttpRequest, HttpResponse, HttpResponsePermanentRedirect, JsonResponse
from django.http.request import HttpHeaders
from django.shortcuts import render
from django.urls import resolve
from django.utils import translation
from django.utils.translation import gettext as _
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_safe
from rest_framework.request import Request
from rest_framework.response import Response

from ..access import PUBLIC
from ..errors import error_body
from ..openapi import Generator, documented
from .base import ApiView


@cache
def _document(urlconf: str) -> Any:
    with translation.override(None):
        return Generator(urlconf=urlconf).get_schema(public=True)


class Schema(ApiView):
    access = PUBLIC

    @documented(exclude=True)
    def get(self, request: Request) -> Response:
        return Response(_document(settings.ROOT_URLCONF))


class Index(ApiView):
    access = PUBLIC

    @documented(exclude=True)
    def get(self, request: Request) -> Response:
        return Response(
            {name: request.build_absolute_uri(f"{name}/") for name in ("schema", "docs")}
        )


@require_safe
def viewer(request: HttpRequest) -> HttpResponse:
    header = HttpHeaders.parse_header_name(settings.CSRF_HEADER_NAME)
    return render(request, "recommender/api/viewer.html", {"csrf_header": header})


@csrf_exempt
def not_found(request: HttpRequest) -> HttpResponse:
    if resolve(f"{request.path_info}/").func is not not_found:
        # Unlike Django's own redirect for a missing slash, this one keeps the method and body.
        address = request.get_full_path(force_append_slash=True)
        return HttpResponsePermanentRedirect(address, preserve_request=True)
    return JsonResponse(error_body("not_found", _("The API has no such address.")), status=404)

"""What all endpoints share. None of it depends on the host's REST framework defaults."""

import json
from collections.abc import Callable, Mapping
from typing import Any

from django.core.serializers.json import DjangoJSONEncoder
from django.http import HttpRequest
from django.utils.translation import gettext as _
from rest_framework.authentication import SessionAuthentication
from rest_framework.exceptions import MethodNotAllowed
from rest_framework.pagination import PageNumberPagination
from rest_framework.renderers import JSONRenderer
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.serializers import Serializer
from rest_framework.views import APIView

from ..access import SHOPPERS, Access
from ..authentication import BearerAuthentication
from ..errors import LengthRequired, error_response
from ..openapi import EndpointSchema
from ..parsing import BoundedJSONParser, OnlyJSON
from ..throttling import charge


class Renderer(JSONRenderer):
    def render(self, data: Any, *args: Any, **kwargs: Any) -> bytes:
        if data is None:
            return b""
        text = json.dumps(
            data, cls=DjangoJSONEncoder, ensure_ascii=False, allow_nan=False, separators=(",", ":")
        )
        # An error may quote a lone surrogate, which UTF-8 cannot hold.
        return text.encode(errors="replace")


class Pages(PageNumberPagination):
    page_size, max_page_size, page_size_query_param = 24, 200, "page_size"


class ApiView(APIView):
    #: One rule for the endpoint, or one for each method.
    access: Access | Mapping[str, Access] = SHOPPERS
    #: Its heading in the schema.
    topic = ""

    authentication_classes = [BearerAuthentication, SessionAuthentication]
    content_negotiation_class = OnlyJSON
    metadata_class = None
    pagination_class: type[Pages] | None = None
    parser_classes = [BoundedJSONParser]
    permission_classes = ()
    renderer_classes = [Renderer]
    schema = EndpointSchema()
    versioning_class = None

    @property
    def default_response_headers(self) -> dict[str, str]:
        return {"Allow": ", ".join(self.allowed_methods), "Cache-Control": "private, no-store"}

    @property
    def account(self) -> Any:
        """The caller, where `access` has made sure that they are signed in."""
        return self.request.user

    def access_for(self, method: str) -> Access:
        if isinstance(self.access, Access):
            return self.access
        return self.access["GET" if method == "HEAD" else method]

    def options(self, request: HttpRequest, *args: Any, **kwargs: Any) -> Response:
        return Response(status=204)

    def initial(self, request: Request, *args: Any, **kwargs: Any) -> None:
        # Django would take such a body for an empty one, and its fields would be lost in silence.
        if "HTTP_TRANSFER_ENCODING" in request.META and not request.META.get("CONTENT_LENGTH"):
            raise LengthRequired(_("Send the body with a Content-Length header, not in chunks."))
        super().initial(request, *args, **kwargs)

    def check_permissions(self, request: Request) -> None:
        method = request.method or ""
        if method not in self.allowed_methods:
            raise MethodNotAllowed(method)
        if method != "OPTIONS":
            self.access_for(method).enforce(request)

    def check_throttles(self, request: Request) -> None:
        charge(request)

    def get_exception_handler(self) -> Callable[..., Response]:
        return error_response


class PagedView(ApiView):
    pagination_class = Pages

    def page_of(self, rows: Any, shape: type[Serializer]) -> Response:
        pages = Pages()
        page: Any = pages.paginate_queryset(rows, self.request, self)
        shown = shape(page, many=True, context={"request": self.request})
        return pages.get_paginated_response(shown.data)

"""Reading a request's body, within limits."""

import json
from typing import Any

from django.utils.translation import gettext as _
from rest_framework.exceptions import ParseError, UnsupportedMediaType
from rest_framework.negotiation import DefaultContentNegotiation
from rest_framework.parsers import BaseParser
from rest_framework.request import Request

from .errors import TooLarge

MAX_BODY_MEGABYTES = 2
MAX_DEPTH = 8
MAX_VALUES = 50_000


class BoundedJSONParser(BaseParser):
    media_type = "application/json"

    def parse(self, stream: Any, media_type: Any = None, parser_context: Any = None) -> Any:
        limit = MAX_BODY_MEGABYTES * 2**20
        body = stream.read(limit + 1)
        if len(body) > limit:
            raise TooLarge(_("A request may hold at most %d MB.") % MAX_BODY_MEGABYTES)
        try:
            data = json.loads(body)
        except RecursionError:
            raise _too_deep() from None
        except ValueError as error:
            raise ParseError(_("The body is not valid JSON: %s") % error) from None
        _check_shape(data)
        return data


def _check_shape(data: Any) -> None:
    level, count = [data], 0
    for _depth in range(MAX_DEPTH + 1):
        level = [
            inner
            for value in level
            if isinstance(value, dict | list)
            for inner in (value.values() if isinstance(value, dict) else value)
        ]
        count += len(level)
        if count > MAX_VALUES:
            raise TooLarge(_("A request may hold at most %d values.") % MAX_VALUES)
    if level:
        raise _too_deep()


def _too_deep() -> ParseError:
    return ParseError(_("JSON may be nested at most %d levels deep.") % MAX_DEPTH)


class OnlyJSON(DefaultContentNegotiation):
    """Refusing forms is also what stops another site from posting in a guest's name."""

    def select_parser(self, request: Request, parsers: Any) -> Any:
        if parser := super().select_parser(request, parsers):
            return parser
        message = _("Send JSON, with the header “Content-Type: application/json”.")
        raise UnsupportedMediaType(request.content_type, message)

    def select_renderer(self, request: Request, renderers: Any, format_suffix: Any = None) -> Any:
        return renderers[0], renderers[0].media_type

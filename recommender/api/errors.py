"""Every refusal as `{"error": {"code", "message", "fields"}}`."""

from collections.abc import Iterator
from typing import Any

from django.core import exceptions as django_errors
from django.core.signals import got_request_exception
from django.http import Http404
from django.utils.log import log_response
from django.utils.translation import gettext as _
from rest_framework import exceptions
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.settings import api_settings
from rest_framework.views import set_rollback

from ..errors import InvalidInput


class Conflict(exceptions.APIException):
    status_code, default_code = 409, "conflict"


class LengthRequired(exceptions.APIException):
    status_code, default_code = 411, "length_required"


class TooLarge(exceptions.APIException):
    status_code, default_code = 413, "too_large"


class Unavailable(exceptions.APIException):
    status_code, default_code = 503, "unavailable"
    wait = 5


def error_body(code: str, message: str, fields: dict[str, list[str]] | None = None) -> Any:
    return {"error": {"code": code, "message": message, "fields": fields or {}}}


def as_refusal(error: Exception, request: Request) -> exceptions.APIException | None:
    """None for an error that is not the caller's doing."""
    if isinstance(error, exceptions.APIException):
        return error
    if isinstance(error, InvalidInput | django_errors.TooManyFieldsSent):
        return exceptions.ValidationError(str(error))
    if isinstance(error, Http404):
        return exceptions.NotFound(str(error) or None)
    if isinstance(error, django_errors.PermissionDenied):
        known = request.user.is_authenticated or request.auth
        kind = exceptions.PermissionDenied if known else exceptions.NotAuthenticated
        return kind(str(error) or None)
    return None


def error_response(error: Exception, context: dict[str, Any]) -> Response:
    request = context["request"]
    set_rollback()
    refusal = as_refusal(error, request)
    if refusal is None:
        return _failure(error, request)
    headers = {}
    if refusal.status_code == 401:
        headers["WWW-Authenticate"] = "Bearer"
    if wait := getattr(refusal, "wait", None):
        headers["Retry-After"] = str(wait)
    problems = list(_problems(refusal.detail))
    fields: dict[str, list[str]] = {}
    for field, problem in problems:
        if field:
            fields.setdefault(field, []).append(problem)
    message = ": ".join(filter(None, problems[0]))
    body = error_body(refusal.default_code, message, fields)
    return Response(body, refusal.status_code, headers=headers)


def _problems(detail: Any, path: tuple[str, ...] = ()) -> Iterator[tuple[str, str]]:
    """Flatten nested errors, naming each by a path such as "2.value"."""
    if isinstance(detail, dict):
        for name, inner in detail.items():
            whole = name in (api_settings.NON_FIELD_ERRORS_KEY, django_errors.NON_FIELD_ERRORS)
            yield from _problems(inner, path if whole else (*path, str(name)))
    elif isinstance(detail, list):
        for index, inner in enumerate(detail):
            yield from _problems(inner, path if isinstance(inner, str) else (*path, str(index)))
    else:
        yield ".".join(path), str(detail)


def _failure(error: Exception, request: Request) -> Response:
    """Report a fault just as Django would, but answer in JSON."""
    got_request_exception.send(sender=None, request=request._request)
    response = Response(error_body("server_error", _("Something went wrong on our side.")), 500)
    log_response(
        "Internal Server Error: %s",
        request.path,
        response=response,
        request=request._request,
        exception=error,
    )
    return response

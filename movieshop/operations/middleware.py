"""What happens round every request: a size limit, a log line and a timing."""

import logging
import time
from collections.abc import Callable

from django.conf import settings
from django.http import HttpRequest, HttpResponse, JsonResponse

from recommender.api.errors import error_body

from .metrics import REQUEST_SECONDS

View = Callable[[HttpRequest], HttpResponse]

logger = logging.getLogger("movieshop.requests")


def observe(get_response: View) -> View:
    def middleware(request: HttpRequest) -> HttpResponse:
        started = time.perf_counter()
        response = get_response(request)
        seconds = time.perf_counter() - started
        # The view's name, not the path: paths hold tokens and searches, and are countless.
        view = request.resolver_match.view_name if request.resolver_match else "none"
        status = response.status_code
        REQUEST_SECONDS.labels(view, f"{status // 100}xx").observe(seconds)
        facts = {"method": request.method, "view": view, "status": status}
        facts["milliseconds"] = round(seconds * 1000)
        logger.info("%s %s %s", request.method, view, status, extra={"facts": facts})
        return response

    return middleware


def limit_size(get_response: View) -> View:
    """Django limits forms but not files, which it would write to disk before any view is asked."""

    def middleware(request: HttpRequest) -> HttpResponse:
        length = str(request.META.get("CONTENT_LENGTH", ""))
        if length.isdecimal() and int(length) > settings.MAX_REQUEST_MEGABYTES * 2**20:
            message = f"A request may hold at most {settings.MAX_REQUEST_MEGABYTES} MB."
            if request.path_info.startswith("/api/"):
                return JsonResponse(error_body("too_large", message), status=413)
            return HttpResponse(message, status=413, content_type="text/plain")
        return get_response(request)

    return middleware

"""Liveness, readiness and metrics."""

import logging
from collections.abc import Callable
from functools import cache

from django.db import DatabaseError, connection
from django.db.migrations.executor import MigrationExecutor
from django.http import HttpRequest, HttpResponse, JsonResponse

from .metrics import scrape

logger = logging.getLogger(__name__)


class NotMigrated(Exception):
    pass


def alive(request: HttpRequest) -> HttpResponse:
    return JsonResponse({"status": "ok"})


def ready(request: HttpRequest) -> HttpResponse:
    """Pages need the database only: they work without Redis, a worker or a build."""
    try:
        with connection.cursor() as cursor:
            cursor.execute("SELECT 1")
        _require_migrations()
    except DatabaseError as error:
        logger.warning("The database is unavailable: %s", error)
        return JsonResponse({"status": "the database is unavailable"}, status=503)
    except NotMigrated:
        return JsonResponse({"status": "the database needs `migrate`"}, status=503)
    return alive(request)


@cache
def _require_migrations() -> None:
    """Only a pass is cached."""
    executor = MigrationExecutor(connection)
    if executor.migration_plan(executor.loader.graph.leaf_nodes()):
        raise NotMigrated


View = Callable[[HttpRequest], HttpResponse]
PROBES: dict[str, View] = {"/healthz": alive, "/readyz": ready, "/metrics": scrape}


def answer_probes(get_response: View) -> View:
    """Middleware, because probes come by address and plain HTTP, which views would refuse."""

    def middleware(request: HttpRequest) -> HttpResponse:
        return PROBES.get(request.path_info.removesuffix("/"), get_response)(request)

    return middleware

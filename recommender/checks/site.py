"""Parts of the host's site without which some of the recommender does nothing."""

from collections.abc import Iterator

from django.conf import settings
from django.contrib.sessions.middleware import SessionMiddleware
from django.core.checks import Warning
from django.db import connection
from django.template import engines
from django.template.backends.django import DjangoTemplates
from django.urls import get_resolver
from django.utils.module_loading import import_string

REQUEST_PROCESSOR = "django.template.context_processors.request"


def site_warnings() -> Iterator[Warning]:
    if not any(map(_is_session_middleware, settings.MIDDLEWARE)):
        yield Warning(
            "Without sessions, guests get no personal lists.",
            hint='Add "django.contrib.sessions.middleware.SessionMiddleware" to MIDDLEWARE.',
            id="recommender.W001",
        )
    if not any(
        isinstance(backend, DjangoTemplates)
        and REQUEST_PROCESSOR in backend.engine.context_processors
        for backend in engines.all()
    ):
        yield Warning(
            "Templates have no `request`, so {% shelf %} cannot tell whom it is for.",
            hint=f'Add "{REQUEST_PROCESSOR}" to the context_processors in TEMPLATES.',
            id="recommender.W002",
        )
    if getattr(settings, "ROOT_URLCONF", None) and "recommender" not in get_resolver().app_dict:
        yield Warning(
            "The recommender's URLs are missing, so views and clicks cannot be recorded.",
            hint='Add path("recommender/", include("recommender.urls")) to your URLconf.',
            id="recommender.W003",
        )
    mode = connection.settings_dict["OPTIONS"].get("transaction_mode") or ""
    if connection.vendor == "sqlite" and mode.upper() not in ("IMMEDIATE", "EXCLUSIVE"):
        yield Warning(
            'Two events that arrive together can fail with "database is locked".',
            hint='Set DATABASES["default"]["OPTIONS"] = {"transaction_mode": "IMMEDIATE", '
            '"timeout": 30, "init_command": "PRAGMA journal_mode=WAL"}.',
            id="recommender.W004",
        )


def _is_session_middleware(path: str) -> bool:
    middleware = import_string(path)
    return isinstance(middleware, type) and issubclass(middleware, SessionMiddleware)

"""Whether the recommender may record a shopper and shape lists for them."""

from typing import Any

from django.db import connection
from django.http import HttpRequest

from .models import OptOut

OPTED_OUT_SESSION_KEY = "opted_out"


def sends_privacy_signal(request: HttpRequest) -> bool:
    """Global Privacy Control: https://w3c.github.io/gpc/"""
    return request.headers.get("Sec-GPC") == "1"


def has_opted_out(request: HttpRequest | None, user: Any) -> bool:
    if getattr(request, "session", {}).get(OPTED_OUT_SESSION_KEY):
        return True
    if user is None or not user.is_authenticated:
        return False
    # Every list asks this, so it is remembered, and spared the cost of building an ORM query.
    if not hasattr(user, "opted_out"):
        with connection.cursor() as cursor:
            cursor.execute(f"SELECT 1 FROM {OptOut._meta.db_table} WHERE user_id = %s", [user.pk])
            user.opted_out = cursor.fetchone() is not None
    return user.opted_out


def may_personalise(request: HttpRequest | None, user: Any) -> bool:
    """The recommender's consent hook."""
    if request is not None and sends_privacy_signal(request):
        return False
    return not has_opted_out(request, user)


def is_personalised(request: HttpRequest) -> bool:
    return may_personalise(request, request.user)

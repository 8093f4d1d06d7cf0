"""Whether the recommender may record a shopper and shape lists for them."""

from typing import Any

from django.http import HttpRequest

OPTED_OUT_SESSION_KEY = "opted_out"


def sends_privacy_signal(request: HttpRequest) -> bool:
    """Global Privacy Control: https://w3c.github.io/gpc/"""
    return request.headers.get("Sec-GPC") == "1"


def has_opted_out(request: HttpRequest | None, user: Any) -> bool:
    return hasattr(user, "opt_out") or bool(
        getattr(request, "session", {}).get(OPTED_OUT_SESSION_KEY)
    )


def may_personalise(request: HttpRequest | None, user: Any) -> bool:
    """The recommender's consent hook."""
    if request is not None and sends_privacy_signal(request):
        return False
    return not has_opted_out(request, user)


def is_personalised(request: HttpRequest) -> bool:
    return may_personalise(request, request.user)

"""Rate limits, as one counter in Django's cache for each caller and period.

REST framework's own throttles keep a list of every request's time, and so slow down as the
rate rises.
"""

import hashlib
import math
import re
import time
from functools import cache as remember

from django.core.cache import cache
from django.core.exceptions import ImproperlyConfigured
from django.utils.translation import gettext as _
from rest_framework.exceptions import Throttled
from rest_framework.request import Request
from rest_framework.settings import api_settings
from rest_framework.throttling import BaseThrottle

from ..models.keys import ServerKey

#: A host changes one with "recommender_<scope>" in REST framework's DEFAULT_THROTTLE_RATES.
RATES = {
    "read": "30000/minute",
    "write": "6000/minute",
    "server": "120000/minute",
    "sign_in": "30/minute",
}
PERIODS = {"second": 1, "minute": 60, "hour": 3600, "day": 86400}


@remember
def parse_rate(rate: str) -> tuple[int, int]:
    """The number of requests, and the seconds in which they may be made."""
    match = re.fullmatch(r"(\d+)/([a-z]+)", rate)
    for period, seconds in PERIODS.items():
        if match and period.startswith(match[2]):
            return int(match[1]), seconds
    raise ImproperlyConfigured(f"An API rate looks like 600/minute, not {rate!r}.")


def rate_of(scope: str) -> str | None:
    rate = api_settings.DEFAULT_THROTTLE_RATES.get(f"recommender_{scope}", RATES[scope])
    return str(rate) if rate else None


def check_rates() -> None:
    for rate in filter(None, map(rate_of, RATES)):
        parse_rate(rate)


def spend(scope: str, caller: str, *, cost: int = 1, rate: str | None = None) -> None:
    if not (rate := rate or rate_of(scope)):
        return
    limit, seconds = parse_rate(rate)
    period, elapsed = divmod(time.time(), seconds)
    name = hashlib.blake2s(caller.encode(), digest_size=12).hexdigest()
    key = f"recommender:rate:{scope}:{name}:{period:.0f}"
    try:
        used = cache.incr(key, cost)
    except ValueError:
        used = cost if cache.add(key, cost, 2 * seconds) else cache.incr(key, cost)
    if used > limit:
        raise Throttled(math.ceil(seconds - elapsed), _("The limit is %s.") % rate)


def address_of(request: Request) -> str:
    if api_settings.NUM_PROXIES is None:
        # REST framework would then believe any X-Forwarded-For header that a caller sends.
        return request.META.get("REMOTE_ADDR", "")
    return BaseThrottle().get_ident(request) or ""


def charge(request: Request, *, cost: int = 1) -> None:
    """Count against the key, the account, or a guest's address: a cookie is free to discard."""
    if isinstance(request.auth, ServerKey):
        spend("server", str(request.auth.pk), cost=cost)
        return
    user = request.user
    caller = f"user {user.pk}" if user.is_authenticated else address_of(request)
    spend("read" if request.method in ("GET", "HEAD") else "write", caller, cost=cost)

"""Which side of an A/B test a shopper is on.

A side follows from the shopper's seed. Before they have a profile, the seed is derived from
what already tells them apart, and the profile is later made with that same seed.
"""

from hashlib import blake2b
from typing import Any

from django.conf import settings
from django.http import HttpRequest

from ..models import Profile
from ..models.events import random_seed
from ..models.steering import Experiment


def in_variant(seed: int, experiment: int) -> bool:
    """Hashed with the test's number, so that each test splits the shoppers afresh."""
    return bool(_digest(f"{experiment}:{seed}") & 1)


def first_seed(who: Any, identity: tuple[str, Any] | None) -> int:
    """The seed of somebody who has no profile yet."""
    if identity and identity[0] != "guest":
        return _digest(f"{identity[0]}:{identity[1]}")
    secret = _browser_secret(who)
    return _digest(secret) if secret else random_seed()


def carry_seed(*, request: HttpRequest, user: Any, guest: str | None) -> None:
    """At sign-in, keep the guest's side, unless the account has already been shown its own."""
    running = [test for test in Experiment.objects.filter(stopped=None) if test.is_running]
    if not running:
        return
    seed = first_seed(request, None) if _browser_secret(request) else None
    if guest:
        seed = next(iter(Profile.objects.filter(guest=guest).values_list("seed", flat=True)), seed)
    if seed is None:
        return
    account = Profile.objects.get_or_create({"seed": seed}, user=user)[0]
    if not account.showings.filter(experiment__in=running).exists():
        Profile.objects.filter(pk=account.pk).update(seed=seed)


def _browser_secret(who: Any) -> str | None:
    """The CSRF cookie is the one lasting mark of a browser that costs no database write."""
    # The cookie as it was sent comes first, since signing in replaces the secret in META.
    sent = getattr(who, "COOKIES", {}).get(settings.CSRF_COOKIE_NAME)
    return sent or getattr(who, "META", {}).get("CSRF_COOKIE")


def _digest(text: str) -> int:
    return int.from_bytes(blake2b(text.encode(errors="replace"), digest_size=4).digest()) >> 1

"""The signed token that a list carries, so that serving it need store nothing."""

import hmac
import secrets
import time
from base64 import urlsafe_b64encode
from collections.abc import Iterable
from functools import cache
from hashlib import blake2b
from typing import NamedTuple
from zlib import crc32

from django.conf import settings
from django.utils.encoding import force_bytes

from ..errors import InvalidInput

MAX_AGE_SECONDS = 24 * 3600
#: Characters that stand for each item.
MARK = 4


class Served(NamedTuple):
    """What a token says about its list."""

    shelf: str
    source: str
    #: 0 for none, as is `experiment`.
    build: int
    experiment: int
    variant: bool
    first_position: int
    marks: str
    nonce: int

    def has(self, key: str, position: int) -> bool:
        start = (position - self.first_position) * MARK
        return start >= 0 and self.marks[start : start + MARK] == _mark(key)


def write_token(
    *,
    shelf: str,
    source: str,
    keys: Iterable[str],
    build: int | None = None,
    experiment: int | None = None,
    variant: bool = False,
    first_position: int = 1,
) -> str:
    body = (
        f"{shelf}.{source}.{build or 0}.{experiment or 0}.{variant:d}.{first_position}"
        f".{''.join(map(_mark, keys))}.{secrets.randbits(48):x}.{int(time.time()):x}"
    )
    return f"{body}.{_signature(body, settings.SECRET_KEY)}"


def read_token(token: str) -> Served:
    body, _, signature = token.rpartition(".")
    if not token.isascii() or not any(
        hmac.compare_digest(signature, _signature(body, secret))
        for secret in (settings.SECRET_KEY, *settings.SECRET_KEY_FALLBACKS)
    ):
        raise InvalidInput("The token is not that of a list from this site.")
    shelf, source, build, experiment, variant, first, marks, nonce, issued = body.split(".")
    if time.time() - int(issued, 16) > MAX_AGE_SECONDS:
        raise InvalidInput("The token is more than a day old.")
    return Served(
        shelf,
        source,
        int(build),
        int(experiment),
        variant == "1",
        int(first),
        marks,
        int(nonce, 16),
    )


def _mark(key: str) -> str:
    return f"{crc32(key.encode(errors='replace')) & 0xFFFF:04x}"


def _signature(body: str, secret: str | bytes) -> str:
    # BLAKE2's keyed mode is a MAC in one pass; Django's signer derives its key on every call.
    digest = blake2b(body.encode(), key=_key(secret), digest_size=15).digest()
    return urlsafe_b64encode(digest).decode()


@cache
def _key(secret: str | bytes) -> bytes:
    return blake2b(force_bytes(secret), person=b"recommender.list").digest()

"""Where settings come from."""

import os
import secrets
import tempfile
from contextlib import suppress
from pathlib import Path

import environ
from django.core.exceptions import ImproperlyConfigured

from movieshop.paths import DEFAULT_DATA_DIR

env = environ.Env()

DATA_DIR = Path(env.str("DATA_DIR", "") or DEFAULT_DATA_DIR).expanduser().resolve()
DATA_DIR.mkdir(mode=0o700, parents=True, exist_ok=True)


def url_setting(name: str, *schemes: str) -> str:
    """The URL in the variable `name`, or "". The error leaves it out: it may hold a password."""
    url = env.str(name, "").strip()
    prefixes = tuple(f"{scheme}://" for scheme in schemes)
    if url and not url.startswith(prefixes):
        raise ImproperlyConfigured(f"{name} must start with {' or '.join(prefixes)}")
    return url


def kept_secret(name: str, *, length: int = 48) -> str:
    """A random text, made on first use and kept in a file that only its owner can read."""
    path = DATA_DIR / name
    if not path.exists():
        with tempfile.NamedTemporaryFile("w", dir=DATA_DIR) as draft:
            draft.write(secrets.token_urlsafe(length))
            draft.flush()
            os.fsync(draft.fileno())
            # Processes that start together all try; one link wins, and it is never half written.
            with suppress(FileExistsError):
                path.hardlink_to(draft.name)
    return path.read_text().strip()

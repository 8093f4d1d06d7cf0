"""Which text a database can hold."""

import re
from typing import Any

from .errors import InvalidInput

# PostgreSQL refuses NUL, and no driver can encode half of a surrogate pair, which JSON allows.
_UNSTORABLE = re.compile("[\0\ud800-\udfff]")


def is_storable(text: Any) -> bool:
    return isinstance(text, str) and not _UNSTORABLE.search(text)


def check_text(what: str, text: Any, *, longest: int) -> None:
    if not is_storable(text) or len(text) > longest:
        raise InvalidInput(f"{what} must be text of at most {longest:,} characters, with no NUL.")

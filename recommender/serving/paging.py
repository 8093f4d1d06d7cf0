"""Pages that never repeat an item.

An offset would repeat or skip items whenever the list changes between pages, and it changes
with every act and rebuild. So a page token lists the items that have been shown.
"""

from base64 import b64decode, urlsafe_b64encode

import numpy as np

from ..errors import InvalidInput

#: Keeps the token under 3,000 characters, which fits in a URL.
MOST_PAGED_ITEMS = 500


def read_page(token: str | None) -> np.ndarray:
    """The digests of the items on earlier pages."""
    token = token or ""
    try:
        if len(token) > MOST_PAGED_ITEMS * 6:
            raise ValueError("too long")
        return np.frombuffer(b64decode(token + "=" * (-len(token) % 4), b"-_", True), "<u4")
    except ValueError:
        raise InvalidInput("`page` must be the `next_page` of an earlier list.") from None


def write_page(earlier: np.ndarray, shown: np.ndarray) -> str | None:
    if len(earlier) + len(shown) >= MOST_PAGED_ITEMS:
        return None
    return urlsafe_b64encode(earlier.tobytes() + shown.tobytes()).decode().rstrip("=")

"""How an import tells its caller what it is doing."""

from collections.abc import Callable
from typing import TypeAlias

#: Called often, with a line such as "Read 50,000 rows".
Progress: TypeAlias = Callable[[str], None]


def silent(message: str) -> None:
    """For callers that show no progress."""

"""One thing that a simulated shopper did."""

from typing import NamedTuple

MINUTE, HOUR, DAY = 60, 3600, 86400


class Act(NamedTuple):
    user: str
    item: str
    behaviour: str
    value: float | None
    #: Epoch seconds.
    time: float
    text: str = ""


def shopper_id(number: int) -> str:
    return f"simulated-{number + 1:04}"

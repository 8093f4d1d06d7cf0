"""Events as columns, and the rules by which they are read."""

from dataclasses import dataclass, field
from enum import IntEnum
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

#: The shopper asked that the item not shape their lists; the event came in an import.
MUTE, IMPORT = 1, 2


class Kind(IntEnum):
    """How the events of one behaviour, for one shopper and item, become one number.

    The order matters. Up to VOTE they are opinions, and before COUNT deliberate. Up to PURCHASE
    the latest stands, and from TEXT on they add up.
    """

    RATING = 0
    VOTE = 1
    FLAG = 2
    PURCHASE = 3
    TEXT = 4
    COUNT = 5
    SECONDS = 6


class Events(NamedTuple):
    """One row an event, in the order of recording, which settles ties in time.

    A NaN `value` withdraws the act; a NaN `time` is unknown, and counts as long ago.
    """

    user: np.ndarray
    item: np.ndarray
    behaviour: np.ndarray
    value: np.ndarray
    time: np.ndarray
    #: The sum of those of `MUTE` and `IMPORT` that apply.
    marks: np.ndarray

    @classmethod
    def of(
        cls, user: Any, item: Any, behaviour: Any, value: Any, time: Any, marks: Any = None
    ) -> "Events":
        """Give every column the one type that the kernels are compiled for."""
        return cls(
            np.ascontiguousarray(user, np.int32),
            np.ascontiguousarray(item, np.int32),
            np.ascontiguousarray(behaviour, np.int16),
            np.ascontiguousarray(value, np.float32),
            np.ascontiguousarray(time, np.float64),
            np.zeros(len(user), np.uint8) if marks is None else np.array(marks, np.uint8),
        )

    @property
    def size(self) -> int:
        return len(self.user)

    def take(self, rows: Any) -> "Events":
        return Events(*(column[rows] for column in self))


class Noise(NamedTuple):
    """The thresholds of the denoising rules."""

    repeat_seconds: float = 5.0
    undo_seconds: float = 10.0
    bounce_seconds: float = 3.0
    idle_seconds: float = 1800.0
    burst_per_minute: float = 120.0
    crawler_views: float = 2000.0


@dataclass(frozen=True, kw_only=True)
class Scheme:
    """The behaviours, in the order that `Events.behaviour` counts them, and their weights."""

    names: tuple[str, ...]
    kinds: np.ndarray
    weights: np.ndarray
    neutral_rating: float = 2.5
    rating_scale: tuple[float, float] = (0.0, 5.0)
    noise: Noise = field(default_factory=Noise)

    @cached_property
    def counted(self) -> np.ndarray:
        """Whether each behaviour has any weight."""
        return self.weights > 0

    @property
    def rating_reach(self) -> float:
        """The furthest that a rating can be from neutral."""
        return max(abs(end - self.neutral_rating) for end in self.rating_scale)

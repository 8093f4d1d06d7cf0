"""What `recommend` returns."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True, kw_only=True)
class Recommendation:
    #: An instance of the host's item model.
    item: Any
    key: str
    #: Comparable only within one list.
    score: float
    #: A sentence, in plain text.
    reason: str
    #: The shopper's own items behind the reason, strongest first.
    because: tuple[Any, ...] = ()
    #: Where this entry came from; a personal list may be topped up from a fallback.
    source: str
    #: Counted from 1, and on from earlier pages.
    position: int
    #: Pinned by an operator.
    featured: bool = False
    #: For the blend: what each signal added to the score.
    shares: dict[str, float] | None = None


@dataclass(frozen=True, kw_only=True)
class Recommendations:
    shelf: str
    #: True to what is in the list, so a fallback has a title of its own.
    title: str
    #: "personal", "related", "top_rated", "trending" or "catalogue".
    source: str
    results: tuple[Recommendation, ...]
    #: The id of the build that served it, if one is live.
    build: int | None
    #: Credits impressions, clicks and purchases to this list.
    token: str = ""
    #: Pass it as `page` to get what comes next. None after the last page.
    next_page: str | None = None

    def __iter__(self) -> Iterator[Recommendation]:
        return iter(self.results)

    def __len__(self) -> int:
        return len(self.results)

    def __getitem__(self, index: int) -> Recommendation:
        return self.results[index]

    @property
    def items(self) -> list[Any]:
        return [result.item for result in self.results]

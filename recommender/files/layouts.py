"""Which columns an importer wants, and the headings that they go by."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from .cells import keyword

MAX_COLUMNS = 1000


@dataclass(frozen=True)
class Layout:
    #: Column -> its other headings, the likeliest first. Case and punctuation do not matter.
    columns: Mapping[str, Sequence[str]]
    required: Sequence[str]

    def find(self, headings: Sequence[str]) -> dict[str, int]:
        """The position of each column that is there."""
        positions = {keyword(heading): index for index, heading in enumerate(headings)}
        found = {}
        for name, aliases in self.columns.items():
            for alias in map(keyword, (name, *aliases)):
                if alias in positions:
                    found[name] = positions[alias]
                    break
        return found

    def fault(self, headings: Sequence[str]) -> str | None:
        """Why these headings will not do, if they will not."""
        if len(headings) > MAX_COLUMNS:
            return f"there are over {MAX_COLUMNS:,} columns"
        found = self.find(headings)
        if missing := [name for name in self.required if name not in found]:
            return (
                f"there is no column called {' or '.join(map(repr, missing))}; "
                f"the header must name {', '.join(self.required)}"
            )
        keywords = [keyword(heading) for heading in headings]
        for index in found.values():
            if keywords.count(keywords[index]) > 1:
                return f"two columns are called {headings[index].strip()!r}"
        return None

"""Which items can be shown right now, according to the host's own database."""

from collections.abc import Iterable
from functools import cached_property
from typing import Any

import numpy as np
from django.db.models import QuerySet

from ..catalogue import available_items, item_keys, items_by_key
from .edition import Edition


class Stock:
    """Asks about each item once, so it must not outlive the request or batch that it is for."""

    def __init__(self, edition: Edition, among: QuerySet[Any] | None = None) -> None:
        self._edition, self._items = edition, available_items(among)
        self._known: dict[int, Any] = {}
        self._expected: list[int] = []
        #: A reason may name any available item, whatever the list is narrowed to.
        self.nameable = self if among is None else Stock(edition)

    def expect(self, columns: Iterable[int]) -> None:
        """Have these fetched with the next query, rather than by one of their own."""
        self._expected.extend(columns)

    def get(self, columns: Iterable[int]) -> dict[int, Any]:
        """A mapping that has, for each of `columns`, the host's instance or None."""
        keys = self._edition.keys
        wanted = {keys[column]: column for column in columns if column not in self._known}
        if wanted:
            wanted.update((keys[c], c) for c in self._expected if c not in self._known)
            self._expected.clear()
            found = items_by_key(wanted, self._items)
            self._known.update((column, found.get(key)) for key, column in wanted.items())
        return self._known

    @cached_property
    def missing(self) -> np.ndarray:
        """True for each item that cannot be shown. It reads every key."""
        return ~self._edition.mask_of(item_keys(self._items))

"""A column of ids or names, held as indices into its distinct values."""

from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import NDArray

from .cells import clean_text
from .errors import FileError


class LabelColumn:
    """`check` gives a trimmed cell's label, or raises ValueError with the cause."""

    def __init__(self, name: str, check: Callable[[str], str]) -> None:
        self._name = name
        self._check = check
        self._by_cell: dict[str, int] = {}
        self._by_label: dict[str, int] = {}
        self._parts = [np.empty(0, np.int32)]

    def add(self, cells: Sequence[str], lines: Sequence[int]) -> None:
        by_cell, by_label = self._by_cell, self._by_label
        for cell in dict.fromkeys(cells):
            if cell not in by_cell:
                try:
                    label = self._check(clean_text(cell))
                except ValueError as error:
                    raise FileError(self._name, lines[cells.index(cell)], str(error)) from error
                by_cell[cell] = by_label.setdefault(label, len(by_label))
        self._parts.append(np.fromiter(map(by_cell.__getitem__, cells), np.int32, len(cells)))

    def finish(self) -> tuple[list[str], NDArray[np.int32]]:
        """The labels in order of first appearance, and each row's index into them."""
        parts, self._parts = self._parts, []
        return list(self._by_label), np.concatenate(parts)

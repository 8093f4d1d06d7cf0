"""Columns whose cells can have two readings, such as 01/02/2024 or 1,234."""

from collections.abc import Sequence
from math import isnan, nan

import numpy as np
from numpy.typing import NDArray

from .errors import FileError, quoted

Floats = NDArray[np.float64]
#: What a cell means under each of two conventions; NaN where it means nothing.
Readings = tuple[float, float]


class TwoWayColumn:
    """Cells that only one convention can read decide for those that both can.

    If there are none, or they disagree, the column is refused: nothing is guessed.
    """

    conventions: tuple[str, str]
    option: str
    expected: str
    doubt: str

    def __init__(self, name: str, heading: str, convention: str | None) -> None:
        self.name = name
        self.heading = heading
        self._chosen = self.conventions.index(convention) if convention else None
        self._proven: set[int] = set()
        self._first_doubt: FileError | None = None
        self._presumed = True
        self._parts: list[tuple[Floats, Floats]] = []

    def read(self, cell: str) -> Readings:
        """May raise ValueError to say what is wrong with the cell."""
        raise NotImplementedError

    def presumes(self, cell: str) -> bool:
        """Whether the first convention holds for this cell when no other cell decides."""
        return False

    def add(self, cells: Sequence[str], lines: Sequence[int]) -> None:
        index = {cell: position for position, cell in enumerate(dict.fromkeys(cells))}
        readings = []
        for cell in index:
            try:
                first, second = pair = self._read(cell.strip())
            except ValueError as error:
                raise self.refuse(cell, lines[cells.index(cell)], str(error)) from error
            if first != second and not isnan(first):
                self._note_doubt(cell, cells, lines)
            readings.append(pair)
        rows = np.fromiter(map(index.__getitem__, cells), np.intp, len(cells))
        firsts, seconds = np.array(readings, np.float64).reshape(-1, 2).T
        self.keep(firsts[rows], seconds[rows] if self._first_doubt else None)

    def keep(self, first: Floats, second: Floats | None = None) -> None:
        self._parts.append((first, first if second is None else second))

    def finish(self) -> Floats:
        """Every row's value; NaN where the cell was empty."""
        settled = len(self._proven) == 1 or (self._presumed and not self._proven)
        if self._first_doubt and not settled:
            raise self._first_doubt
        side = min(self._proven, default=0)
        parts, self._parts = self._parts, []
        return np.concatenate([np.empty(0), *(part[side] for part in parts)])

    def refuse(self, cell: str, line: int, cause: str, option: str = "") -> FileError:
        cause = f"the {self.heading} {quoted(cell.strip())} {cause}"
        return FileError(self.name, line, cause, option=option)

    def _note_doubt(self, cell: str, cells: Sequence[str], lines: Sequence[int]) -> None:
        if not self._first_doubt or (self._presumed and not self.presumes(cell)):
            self._presumed = self.presumes(cell)
            option = " or ".join(f"{self.option} {name}" for name in self.conventions)
            self._first_doubt = self.refuse(cell, lines[cells.index(cell)], self.doubt, option)

    def _read(self, cell: str) -> Readings:
        if not cell:
            return nan, nan
        first, second = pair = self.read(cell)
        if first == second:
            return pair
        sides = [side for side in (0, 1) if not isnan(pair[side])]
        if not sides:
            raise ValueError(f"is not {self.expected}")
        if self._chosen is not None:
            if self._chosen not in sides:
                raise ValueError(f"does not fit {self.option} {self.conventions[self._chosen]}")
            sides = [self._chosen]
        if len(sides) == 2:
            return pair
        self._proven.add(sides[0])
        return pair[sides[0]], pair[sides[0]]

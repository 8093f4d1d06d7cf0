"""Numbers, with a decimal point or a decimal comma."""

import re
import unicodedata
from math import nan

from .options import ReadOptions
from .readings import Readings, TwoWayColumn

MAX_NUMBER = 1e9


def _grammar(point: str, groups: str) -> re.Pattern[str]:
    whole = rf"(?:[1-9]\d{{0,2}}(?:[{groups} '\u2019]\d{{3}})+|\d+)"
    return re.compile(rf"[+-]?(?:{whole}(?:[{point}]\d*)?|[{point}]\d+)(?:[eE][+-]?\d+)?", re.ASCII)


WITH_POINT = _grammar(".", ",")
WITH_COMMA = _grammar(",", ".")
FROM_POINT = str.maketrans("", "", ", '\u2019")
FROM_COMMA = str.maketrans(",", ".", ". '\u2019")


def read_number(cell: str) -> Readings:
    """The value if the decimal mark is a point, and if it is a comma."""
    cell = unicodedata.normalize("NFKC", cell).replace("\u2212", "-")
    return (
        float(cell.translate(FROM_POINT)) if WITH_POINT.fullmatch(cell) else nan,
        float(cell.translate(FROM_COMMA)) if WITH_COMMA.fullmatch(cell) else nan,
    )


class NumberColumn(TwoWayColumn):
    conventions = ("point", "comma")
    option = "--decimal"
    expected = "a number"
    doubt = "could have decimals or thousands"

    def __init__(
        self, name: str, heading: str, options: ReadOptions, *, expects_points: bool = True
    ) -> None:
        super().__init__(name, heading, options.decimal)
        self._expects_points = expects_points

    def presumes(self, cell: str) -> bool:
        return self._expects_points and "," not in cell

    def read(self, cell: str) -> Readings:
        point, comma = read_number(cell)
        if abs(point) > MAX_NUMBER or abs(comma) > MAX_NUMBER:
            raise ValueError(f"is over the limit of {MAX_NUMBER:,.0f}")
        return point, comma

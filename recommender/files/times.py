"""Times: dates, or epoch seconds or milliseconds."""

import re
import time
from collections.abc import Sequence
from math import isnan, nan

import numpy as np
from django.utils.timezone import get_default_timezone

from .dates import read_date
from .errors import FileError
from .numbers import read_number
from .options import ReadOptions
from .readings import Floats, Readings, TwoWayColumn

DAY = 86_400
#: As seconds this is the year 5138, and as milliseconds 1973.
MILLISECONDS_FROM = 1e11
#: From here up, and as a count of seconds, a number can be nothing but an epoch time.
PLAIN_EPOCH_FROM = 1e8
#: Spreadsheets count days from 30 December 1899.
SPREADSHEET_1970 = 25_569
SHORT_DASHED = re.compile(r"\d\d-\d\d-\d\d(?!\d)")
COMPACT_DATE = re.compile(r"((?:19[7-9]|20\d)\d(?:0[1-9]|1[0-2])(?:0[1-9]|[12]\d|3[01]))(\d{6})?")


class TimeColumn(TwoWayColumn):
    conventions = ("day-first", "month-first")
    option = "--dates"
    expected = "a date or an epoch time"
    doubt = "could have the day or the month first"

    def __init__(self, name: str, heading: str, options: ReadOptions) -> None:
        super().__init__(
            name, heading, options.dates if options.dates in self.conventions else None
        )
        self._numbers = None if options.dates in self.conventions else options.dates
        self._zone = get_default_timezone()
        # A day's grace, for a file written in a zone ahead of the site's.
        self._latest = time.time() + DAY
        #: Numbers that look like a spreadsheet's days, or like 20240131, and those that do not.
        self._kinds: set[str] = set()
        self._odd_cell: str | None = None
        self._odd_line = 0

    def add(self, cells: Sequence[str], lines: Sequence[int]) -> None:
        if (seconds := self._plain_epochs(cells)) is not None:
            self._kinds.add("epoch")
            self.keep(seconds)
            return
        super().add(cells, lines)
        if self._odd_cell and not self._odd_line:
            self._odd_line = lines[[cell.strip() for cell in cells].index(self._odd_cell)]

    def read(self, cell: str) -> Readings:
        point, comma = read_number(cell) if ":" not in cell else (nan, nan)
        if isnan(point) and isnan(comma):
            if self._chosen is None and SHORT_DASHED.match(cell):
                raise ValueError("could have the year first or last; write it with four digits")
            first, second = read_date(cell, self._zone)
        else:
            first = second = self._from_number(cell, comma if isnan(point) else point)
        if not (
            first <= self._latest or second <= self._latest or (isnan(first) and isnan(second))
        ):
            raise ValueError("is in the future")
        if first < 0 or second < 0:
            raise ValueError("is before 1970")
        return first, second

    def finish(self) -> Floats:
        if "days" in self._kinds and "epoch" not in self._kinds:
            raise self._odd("could be a spreadsheet's date", "--dates spreadsheet or --dates epoch")
        if {"compact", "epoch"} <= self._kinds:
            raise self._odd("could be a date among epoch times", "--dates epoch if it is not")
        seconds = super().finish()
        if (late := seconds[seconds > self._latest]).size:
            day = time.strftime("%Y-%m-%d", time.gmtime(late[0]))
            raise FileError(self.name, None, f"a {self.heading} reads as {day}, in the future")
        return seconds

    def _odd(self, cause: str, option: str) -> FileError:
        return self.refuse(self._odd_cell or "", self._odd_line, cause, option)

    def _plain_epochs(self, cells: Sequence[str]) -> Floats | None:
        """The usual case, a whole chunk at once."""
        if self._numbers == "spreadsheet" or not "".join(cells).replace(".", "").isdecimal():
            return None
        try:
            numbers = np.fromiter(map(float, cells), np.float64, len(cells))
        except ValueError:
            return None
        seconds = np.where(numbers >= MILLISECONDS_FROM, numbers / 1000, numbers)
        return (
            seconds if seconds.min() >= PLAIN_EPOCH_FROM and seconds.max() <= self._latest else None
        )

    def _from_number(self, cell: str, number: float) -> float:
        if self._numbers == "spreadsheet":
            if not SPREADSHEET_1970 <= number < 10 * SPREADSHEET_1970:
                raise ValueError("is not a spreadsheet's date since 1970")
            clock = time.gmtime(round((number - SPREADSHEET_1970) * DAY))
            return read_date(time.strftime("%Y-%m-%dT%H:%M:%S", clock), self._zone)[0]
        if not self._numbers:
            if match := COMPACT_DATE.fullmatch(cell):
                self._kinds.add("compact")
                self._odd_cell = self._odd_cell or cell
                return read_date(f"{match[1]}T{match[2] or '00'}", self._zone)[0]
            if 0 <= number - SPREADSHEET_1970 <= self._latest / DAY:
                self._kinds.add("days")
                self._odd_cell = self._odd_cell or cell
            else:
                self._kinds.add("epoch")
        return number / 1000 if number >= MILLISECONDS_FROM else number

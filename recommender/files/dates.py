"""The spellings of a date."""

import re
import unicodedata
from datetime import datetime, tzinfo
from math import nan

from dateutil import parser

from .readings import Readings

MAX_LENGTH = 80
#: 31/12/2024 or 12/31/24 3:00 PM, as spreadsheets write them. dateutil is too slow for a million.
NUMERIC = re.compile(
    r"(\d\d?)([/.-]) ?(\d\d?)\2 ?(\d{4}|\d\d)(?:,?[ T]+(\d\d?):(\d\d)(?::(\d\d))?(?: ([AP])M)?)?",
    re.ASCII,
)
YEAR_FIRST = re.compile(r"\d{4}\D")
#: Two defaults that differ in year, month and day show whether a cell leaves any of them out.
DEFAULTS = datetime(2000, 1, 1), datetime(2004, 3, 2)


class _Calendar(parser.parserinfo):
    def convertyear(self, year: int, century_specified: bool = False) -> int:
        return year if century_specified else _full_year(year)


def _full_year(year: int) -> int:
    return year if year > 99 else year + (1900 if year >= 70 else 2000)


PARSER = parser.parser(_Calendar())


def read_date(cell: str, zone: tzinfo) -> Readings:
    """Epoch seconds if the day comes first, and if the month does. `zone` is the default zone."""
    if len(cell) > MAX_LENGTH:
        return nan, nan
    try:
        iso = cell.replace("/", "-").replace(" UTC", "Z") if YEAR_FIRST.match(cell) else cell
        seconds = _seconds(datetime.fromisoformat(iso), zone)
    except (ValueError, OverflowError):
        cell = unicodedata.normalize("NFKC", cell)
        if match := NUMERIC.fullmatch(cell):
            return _numeric(match, zone)
        return _spelled(cell, zone)
    return seconds, seconds


def _seconds(moment: datetime, zone: tzinfo) -> float:
    return (moment if moment.tzinfo else moment.replace(tzinfo=zone)).timestamp()


def _numeric(match: re.Match[str], zone: tzinfo) -> Readings:
    first, second, year, hour, minute, sec = (int(n or 0) for n in match.group(1, 3, 4, 5, 6, 7))
    if len(match[4]) == 2:
        year = _full_year(year)
    if match[8] and hour <= 12:
        hour = hour % 12 + (12 if match[8] == "P" else 0)

    def seconds(day: int, month: int) -> float:
        try:
            return datetime(year, month, day, hour, minute, sec, tzinfo=zone).timestamp()
        except ValueError:
            return nan

    return seconds(first, second), seconds(second, first)


def _offset(name: str | None, seconds: int | None) -> int | None:
    if name and seconds is None:
        raise LookupError(name)
    return seconds


def _spelled(cell: str, zone: tzinfo) -> Readings:
    # dateutil takes GMT+1 as POSIX does, for an hour behind. Browsers and people mean ahead.
    cell = re.sub(r"(?:GMT|UTC)(?=[+-]\d)|\(.*\)$", "", cell)

    def parse(default: datetime, *, day_first: bool) -> datetime:
        return PARSER.parse(cell, default=default, dayfirst=day_first, tzinfos=_offset)

    try:
        month_first = parse(DEFAULTS[0], day_first=False)
        day_first = parse(DEFAULTS[1], day_first=not YEAR_FIRST.match(cell))
        if month_first != day_first and month_first != parse(DEFAULTS[1], day_first=False):
            return nan, nan
        return _seconds(day_first, zone), _seconds(month_first, zone)
    except (ValueError, ArithmeticError, IndexError):
        return nan, nan
    except LookupError as error:
        raise ValueError(f"names the zone {error}; write an offset, such as -05:00") from error

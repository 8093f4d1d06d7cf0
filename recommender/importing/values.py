"""Holds imported values to the rules of live ones, checking each distinct value once."""

from functools import cache
from math import isnan

import numpy as np
from numpy.typing import NDArray

from ..conf import config
from ..errors import InvalidInput
from ..files import FileError
from ..models import Behaviour
from ..recording import checked_value
from .event_file import EventFile


def check_values(
    events: EventFile, rows: NDArray[np.bool_], behaviour: Behaviour, ratings_out_of: float | None
) -> None:
    """Replace the values of `rows`, which share a behaviour, with those to store."""
    if behaviour.kind == Behaviour.Kind.RATING:
        _rescale(events, rows, ratings_out_of)

    @cache
    def check(value: float | None, text: str) -> float:
        return checked_value(behaviour, value, text)

    plain = rows.copy()
    plain[list(events.text)] = False
    row = 0
    try:
        bare = np.flatnonzero(plain)
        values, firsts = np.unique(events.value[bare], return_index=True)
        checked = np.empty(len(values))
        for index in np.argsort(firsts):
            row, value = bare[firsts[index]], float(values[index])
            checked[index] = checked_value(behaviour, None if isnan(value) else value)
        events.value[bare] = checked[np.searchsorted(values, events.value[bare])]
        for row in np.flatnonzero(rows & ~plain).tolist():
            value = float(events.value[row])
            events.value[row] = check(None if isnan(value) else value, events.text[row])
    except InvalidInput as error:
        cause = str(error).rstrip(".")
        raise FileError(events.name, int(events.line[row]), cause[0].lower() + cause[1:]) from error


def _rescale(events: EventFile, rows: NDArray[np.bool_], out_of: float | None) -> None:
    top = config().rating_scale[1]
    above = rows & (events.value > (out_of or top))
    if above.any():
        rating, highest = events.value[above.argmax()], events.value[above].max()
        cause = f"the rating {rating:g} is above {out_of or top:g}, the top of the scale"
        likely = next((scale for scale in (10, 20, 100) if highest <= scale), None)
        option = f"--ratings-out-of {likely} if that is the file's scale" if likely else ""
        raise events.refuse(above, cause, option)
    if out_of:
        events.value[rows] = np.minimum(events.value[rows] * top / out_of, top)

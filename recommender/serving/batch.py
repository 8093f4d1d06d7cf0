"""Many lists at once, for commands and previews."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from ..engine.events import IMPORT, Events
from ..engine.grouping import group_rows
from ..engine.ranking import History
from ..engine.shelves import SHELVES
from ..errors import InvalidInput
from ..importing import EventFile
from .edition import Edition
from .lists import ask_for, make_list
from .live import current
from .pins import open_pins, with_pins
from .results import Recommendations
from .stock import Stock


class Lister:
    """Fills one shelf for history after history, reading availability only once."""

    def __init__(
        self,
        shelf: str,
        *,
        count: int | None = None,
        algorithm: str | None = None,
        edition: Edition | None = None,
    ) -> None:
        live = current()
        self.edition = edition or live.edition
        ask = ask_for(shelf, live.shelf(shelf), count=count, algorithm=algorithm)
        if SHELVES[shelf].about_items:
            raise InvalidInput(f"The shelf {shelf} is about an item, not about a shopper.")
        self._stock = Stock(self.edition)
        self._steer = live.rulebook.steer(shelf, self.edition)
        self._ask = self._steer.applied_to(replace(ask, blocked=self._stock.missing))

    def list_for(self, history: History) -> Recommendations:
        edition, ask, stock = self.edition, self._ask, self._stock
        pins = open_pins(self._steer, edition, history, ask, stock, 1)
        return with_pins(make_list(edition, history, ask, stock), pins, edition, stock)


def histories_in(file: EventFile, edition: Edition) -> Iterator[tuple[str, History]]:
    """Each user in the file, known by nothing but those events. Unknown items are passed over."""
    names = edition.model.recipe.scheme.names
    item = np.array([edition.columns.get(key, -1) for key in file.items], int)[file.item]
    behaviour = np.array([names.index(b) if b in names else -1 for b in file.behaviours], int)
    nobody, marks = np.zeros(len(item)), np.full(len(item), IMPORT)
    events = Events.of(nobody, item, behaviour[file.behaviour], file.value, file.time, marks)
    usable = (events.item >= 0) & (events.behaviour >= 0)
    starts, order = group_rows(file.user.astype(np.int32), len(file.users))
    for user, name in enumerate(file.users):
        rows = order[starts[user] : starts[user + 1]]
        yield name, edition.model.history(events.take(rows[usable[rows]]))

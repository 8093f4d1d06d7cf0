"""What each process keeps between requests, and how it learns that this is out of date."""

import logging
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass, replace

from django.db import connection
from django.utils import timezone
from django.utils.translation import gettext as _

from .. import receivers
from ..errors import InvalidInput
from ..models import Build, Shelf, State
from ..models.steering import Experiment
from ..storage import open_snapshot, watch
from .edition import Edition
from .steering import Rulebook

logger = logging.getLogger(__name__)

#: How often to look for items that other processes added, and to retry an unreadable build.
REFRESH_SECONDS = 20.0

_lock = threading.Lock()
_live: "Live | None" = None


@dataclass(frozen=True)
class Live:
    #: The build that should be live, and the revision of the settings.
    state: tuple[int | None, int]
    edition: Edition
    #: The name of the edition's file.
    file: str
    file_is_unchanged: Callable[[], bool]
    shelves: dict[str, Shelf]
    rulebook: Rulebook
    #: The A/B tests that had not ended when this was loaded.
    tests: tuple[Experiment, ...]
    item_edits: int
    expires: float

    def shelf(self, name: str) -> Shelf:
        if name not in self.shelves:
            raise InvalidInput(f"Unknown shelf {name!r}. Use one of: {', '.join(self.shelves)}.")
        return self.shelves[name]

    def is_current(self, state: tuple[int | None, int]) -> bool:
        fresh = self.item_edits == receivers.item_edits and time.monotonic() < self.expires
        return fresh and self.state == state and self.file_is_unchanged()


def current() -> Live:
    """Costs one small query, so that any edit or new build shows in the very next list."""
    global _live
    with connection.cursor() as cursor:
        cursor.execute(f"SELECT live_id, revision FROM {State._meta.db_table}")
        state = cursor.fetchone() or (None, 0)
    live = _live
    if live is None or not live.is_current(state):
        with _lock:
            if _live is None or not _live.is_current(state):
                _live = _load(state, _live)
            live = _live
    return live


def _load(state: tuple[int | None, int], old: Live | None) -> Live:
    edits, expires = receivers.item_edits, time.monotonic() + REFRESH_SECONDS
    if old and not old.file_is_unchanged():
        old = None
    if old and old.state == state and old.edition.build == state[0]:
        return replace(old, edition=old.edition.refreshed(), item_edits=edits, expires=expires)
    shelves = {shelf.name: shelf for shelf in Shelf.objects.select_related("table")}
    unstopped = Experiment.objects.filter(stopped=None).select_related("table")
    tests = tuple(test for test in unstopped if test.end > timezone.now())
    edition, file = _newest_readable(state[0], old)
    unchanged = watch(file) if file else lambda: True
    return Live(state, edition, file, unchanged, shelves, Rulebook(), tests, edits, expires)


def _newest_readable(build_id: int | None, old: Live | None) -> tuple[Edition, str]:
    published = Build.objects.filter(pk__lte=build_id or 0, published__isnull=False)
    for pk, file, problem in published.values_list("pk", "file", "problem"):
        if old and old.file == file:
            return old.edition.refreshed(), file
        try:
            snapshot, trouble = open_snapshot(file), ""
        except Exception as error:  # Each storage has errors of its own.
            logger.exception("Build %s cannot be opened.", pk)
            snapshot, trouble = None, _("Its file cannot be opened: %s") % error
        if trouble != problem:
            published.filter(pk=pk).update(problem=trouble)
        if snapshot:
            return Edition.of(snapshot, pk), file
    return Edition.blank(), ""

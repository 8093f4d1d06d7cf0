"""The life of a batch: hidden while it is written, and cleared away if it is never completed."""

import logging
import time
from collections.abc import Iterator
from contextlib import contextmanager

from django.db import Error, models, transaction

from ..catalogue import in_chunks
from ..models import Batch, Event, Profile
from ..profiles import Who, find_profile
from .bulk import taking_turns
from .lock import import_lock
from .progress import Progress

ROWS_PER_DELETE = 20_000

logger = logging.getLogger(__name__)


@contextmanager
def hidden_batch(source: str, *, simulated: bool, progress: Progress) -> Iterator[Batch]:
    """A batch to fill, and to mark complete. Unless it is marked, it is discarded."""
    with import_lock(progress):
        _discard_incomplete()
        with taking_turns():
            batch = Batch.objects.create(source=_fitted(source), simulated=simulated)
        try:
            yield batch
        finally:
            try:
                _discard_incomplete()
            except Error:
                logger.warning("The rows of a failed import stay hidden until the next import.")


def clear_abandoned_imports() -> None:
    """Delete what killed imports left behind. Every import does this first."""
    if Batch.objects.filter(complete=False).exists():
        with import_lock(wait=False) as held:
            if held:
                _discard_incomplete()


@contextmanager
def as_import(who: Who, *, source: str) -> Iterator[None]:
    """A transaction in which the backdated acts of `who` are recorded as imported.

    A history uploaded in one go would otherwise look like a robot's burst.
    """
    with transaction.atomic():
        started = time.time()
        newest = Event.objects.aggregate(id=models.Max("id"))["id"] or 0
        yield
        if profile := find_profile(who):
            fields = {"source": source, "complete": True}
            batch = Batch.objects.filter(**fields).first() or Batch.objects.create(**fields)
            acts = Event.objects.filter(
                profile=profile, id__gt=newest, time__lt=started, batch=None
            )
            count = acts.update(batch=batch)
            Batch.objects.filter(pk=batch.pk).update(rows=models.F("rows") + count)


def _fitted(source: str) -> str:
    # A file's name can hold bytes that are not text.
    return source.encode(errors="replace").decode()[-300:]


def _discard_incomplete() -> None:
    """Only for the holder of the lock, to whom every incomplete batch is an abandoned one."""
    for batch in Batch.objects.filter(complete=False):
        ids = batch.events.order_by("id").values_list("id", flat=True)
        last = 0
        while some := list(ids.filter(id__gt=last)[:ROWS_PER_DELETE]):
            last = some[-1]
            with taking_turns():
                batch.events.filter(id__range=(some[0], last)).delete()
        # The profiles that an import makes carry its own time of creation.
        unused = Profile.objects.filter(created=batch.created, events=None)
        for chunk in in_chunks(unused.values_list("id", flat=True)):
            with taking_turns():
                # Locked first, so that no live event can arrive between the check and the delete.
                list(Profile.objects.filter(id__in=chunk).select_for_update().values_list("id"))
                unused.filter(id__in=chunk).delete()
        batch.delete()

"""When a rebuild is due."""

from datetime import timedelta

from django.utils import timezone

from ..conf import config
from ..models import Batch, Build

#: How soon to try again after a rebuild that failed or was cut off.
RETRY = timedelta(minutes=10)


def is_due() -> bool:
    """Whether the last build is old, has failed, cannot be opened, or lacks an import."""
    last = Build.objects.first()
    if last is None:
        return True
    age = timezone.now() - last.created
    if last.status in (Build.Status.BUILDING, Build.Status.FAILED):
        return age >= RETRY
    return (
        age >= timedelta(hours=config().rebuild_hours)
        or (last.status == Build.Status.READY and bool(last.problem))
        # Counted, not dated: an import may have begun before the build and ended after it.
        or Batch.objects.filter(complete=True).count() != last.imports
    )

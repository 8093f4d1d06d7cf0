"""The recommender's schedule. What is due is read from the database, so any clock can drive it."""

from datetime import timedelta

from django.utils import timezone

from .attribution.privacy import prune_impressions
from .building.pruning import prune_builds, prune_guests
from .building.rebuild import rebuild_if_due
from .importing import clear_abandoned_imports
from .jobs import Job, enqueue, job, run_pending, sweep
from .models.keys import EventReceipt

PRUNE_EVERY = timedelta(hours=1)
KEEP_JOBS = timedelta(days=14)


def keep_up() -> int:
    """Queue what is lost or due, then run all that is queued. Returns how many jobs ran."""
    sweep()
    rebuild_if_due()
    recent = Job.objects.filter(created__gt=timezone.now() - PRUNE_EVERY)
    if not recent.filter(kind=f"{__name__}.{prune.__name__}").exists():
        enqueue(prune)
    return run_pending()


@job
def prune(job: Job) -> None:
    prune_builds()
    prune_guests()
    prune_impressions()
    EventReceipt.prune()
    clear_abandoned_imports()
    Job.objects.filter(finished__lt=timezone.now() - KEEP_JOBS).delete()

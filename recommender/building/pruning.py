"""Letting go of old builds and idle guests."""

from datetime import timedelta

from django.db import transaction
from django.db.models import Exists, OuterRef, Q
from django.utils import timezone
from django.utils.translation import gettext as _

from ..catalogue import in_chunks
from ..conf import config
from ..models import Build, Event, Job, Profile, State
from ..storage import build_storage
from .sharing import clear_abandoned_work

#: Hourly builds would fill the disk long before they expire. Those that have been live are
#: counted apart, so that a run of failures cannot push out every build to roll back to.
MOST_ONCE_LIVE, MOST_NEVER_LIVE = 8, 4
#: A command leaves no sign of life, so its build is given up only after this long.
LONGEST_REBUILD = timedelta(days=1)


def prune_builds() -> int:
    """This is how an erased shopper leaves the stored builds."""
    _fail_abandoned()
    clear_abandoned_work()
    expired = timezone.now() - timedelta(days=config().keep_builds_days)
    is_live = Exists(State.objects.filter(live=OuterRef("pk")))
    spare = Build.objects.exclude(status=Build.Status.BUILDING).filter(~is_live)
    doomed = [
        build
        for never_live, most in ((False, MOST_ONCE_LIVE), (True, MOST_NEVER_LIVE))
        for place, build in enumerate(spare.filter(published__isnull=never_live))
        if place >= most or build.created < expired
    ]
    return sum(map(_delete_unless_live, doomed))


def _fail_abandoned() -> None:
    ended = Q(job__status__in=[Job.Status.DONE, Job.Status.FAILED])
    silent = Q(job=None, created__lt=timezone.now() - LONGEST_REBUILD)
    Build.objects.filter(ended | silent, status=Build.Status.BUILDING).update(
        status=Build.Status.FAILED, problem=_("Its process was stopped before it had finished.")
    )


@transaction.atomic
def _delete_unless_live(build: Build) -> bool:
    # Staff may be publishing it right now. The lock makes one of us wait for the other.
    if build.pk in State.objects.select_for_update().values_list("live", flat=True):
        return False
    Build.objects.filter(pk=build.pk).delete()
    if build.file:
        build_storage().delete(build.file)
    return True


def prune_guests() -> int:
    idle_since = timezone.now() - timedelta(days=config().keep_guests_days)
    recent = Event.objects.filter(profile=OuterRef("pk"), time__gte=idle_since.timestamp())
    idle = Profile.objects.filter(~Exists(recent), guest__isnull=False, created__lt=idle_since)
    ids = list(idle.values_list("pk", flat=True))
    for chunk in in_chunks(ids):
        idle.filter(pk__in=chunk).delete()
    return len(ids)

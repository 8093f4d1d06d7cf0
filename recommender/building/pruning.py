"""Letting go of old builds and idle guests."""

from datetime import timedelta

from django.db.models import Exists, OuterRef
from django.utils import timezone

from ..catalogue import in_chunks
from ..conf import config
from ..models import Build, Event, Profile, State
from ..storage import build_storage

#: Besides the live one. Hourly builds would otherwise fill the disk long before they expire.
MOST_BUILDS = 12


def prune_builds() -> int:
    """This is how an erased shopper leaves the stored builds."""
    expired = timezone.now() - timedelta(days=config().keep_builds_days)
    spare = Build.objects.filter(~Exists(State.objects.filter(live=OuterRef("pk"))))
    doomed = [b for n, b in enumerate(spare) if n >= MOST_BUILDS or b.created < expired]
    for build in doomed:
        if build.file:
            build_storage().delete(build.file)
        build.delete()
    return len(doomed)


def prune_guests() -> int:
    idle_since = timezone.now() - timedelta(days=config().keep_guests_days)
    recent = Event.objects.filter(profile=OuterRef("pk"), time__gte=idle_since.timestamp())
    idle = Profile.objects.filter(~Exists(recent), guest__isnull=False, created__lt=idle_since)
    ids = list(idle.values_list("pk", flat=True))
    for chunk in in_chunks(ids):
        idle.filter(pk__in=chunk).delete()
    return len(ids)

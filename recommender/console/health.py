"""Whether the recommender is working, and what to do if it is not."""

from datetime import timedelta

from django.db.models import Count, Max
from django.utils import timezone
from django.utils.timesince import timesince
from django.utils.translation import gettext as _

from ..conf import config
from ..engine.ranking import Source
from ..engine.shelves import SHELVES
from ..jobs import worker_seen
from ..models import Build, Job
from ..models.attribution import Showing
from .weights import current_weights

#: Cron looks for jobs every minute, and beat more often.
WORKER_SILENCE = timedelta(minutes=3)
#: A build is stale once this many scheduled rebuilds should have replaced it.
MISSED_REBUILDS = 3
FALLBACK_DAYS = 7
MOST_LISTS_TO_COUNT = 100_000


def warnings(live: Build | None) -> list[str]:
    now, found = timezone.now(), []
    seen = worker_seen()
    if seen is None or now - seen > WORKER_SILENCE:
        since = _("last seen %s ago") % timesince(seen) if seen else _("never seen")
        message = _(
            "The background worker is not running (%s). Shoppers still get lists, but rebuilds "
            "and previews wait. Ask whoever runs the site to start it."
        )
        found.append(message % since)
    if live is None:
        found.append(_("No build is live, so lists are not learning from other shoppers. Rebuild."))
    elif now - live.created > timedelta(hours=MISSED_REBUILDS * config().rebuild_hours):
        message = _("The live build is stale: it was made %s ago, and knows nothing newer.")
        found.append(message % timesince(live.created))
    if live and live.problem:
        found.append(_("The live build cannot be used. %s") % live.problem)
    newest = Build.objects.exclude(status=Build.Status.BUILDING).first()
    if newest and newest.status in (Build.Status.HELD, Build.Status.FAILED):
        held = newest.status == Build.Status.HELD
        message = _("%(build)s was held back. %(why)s") if held else _("%(build)s failed: %(why)s")
        found.append(message % {"build": newest, "why": newest.problem})
    if live and live.recipe.get("weights") != current_weights() and not active_jobs():
        found.append(_("The live build was made with other weights than those now saved."))
    return found


def active_jobs() -> bool:
    return Job.objects.filter(status__in=[Job.Status.QUEUED, Job.Status.RUNNING]).exists()


def fallback_rate() -> float | None:
    """Of the personal shelves that shoppers saw lately, the share that held a fallback."""
    last = Showing.objects.aggregate(last=Max("id"))["last"] or 0
    lately = Showing.objects.filter(
        id__gt=last - MOST_LISTS_TO_COUNT,
        time__gte=timezone.now() - timedelta(days=FALLBACK_DAYS),
        shelf__in=[name for name, kind in SHELVES.items() if kind.personal],
    )
    counts = dict(lately.values_list("source").annotate(Count("id")))
    return 1 - counts.get(Source.PERSONAL, 0) / sum(counts.values()) if counts else None

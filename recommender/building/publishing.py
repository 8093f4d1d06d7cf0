"""Deciding which build is live."""

import secrets
from collections.abc import Mapping
from contextlib import suppress
from datetime import timedelta
from typing import Any

from django.db import transaction
from django.db.models import Q
from django.utils import timezone
from django.utils.translation import gettext as _

from ..conf import config
from ..errors import InvalidInput
from ..models import Build, State
from ..signals import build_published
from ..storage import open_snapshot
from .classes import store_classes

#: Below this many events, losing half of them is a tidy-up rather than an accident.
FEWEST_EVENTS_TO_GUARD = 1000
#: With fewer shoppers than this, the error bars themselves cannot be trusted.
FEWEST_SHOPPERS_TO_JUDGE = 30


def live_build() -> Build | None:
    return Build.objects.filter(pk__in=State.objects.values("live")).first()


def reason_to_hold(report: Mapping[str, Any], scores: Mapping[str, Any], live: Build | None) -> str:
    """Why a build should not go live by itself, or nothing."""
    if report["broken"]:
        return _("These parts hold numbers that are not finite: %s.") % ", ".join(report["broken"])
    if live is None or live.problem:
        return ""  # Whatever its faults, it beats having no build.
    if live.created < timezone.now() - timedelta(days=config().keep_builds_days):
        return ""  # The live build holds the histories of shoppers who have since been erased.
    before = live.report.get("events", 0)
    if before >= FEWEST_EVENTS_TO_GUARD and report["events"] < before / 2:
        message = _("It has %(now)s events, and the live build had %(before)s.")
        return message % {"now": f"{report['events']:,}", "before": f"{before:,}"}
    if scores and scores["shoppers"] >= FEWEST_SHOPPERS_TO_JUDGE:
        ours, popular = (scores["algorithms"][name]["ndcg"] for name in ("blend", "popular"))
        if ours["mean"] + 2 * ours["error"] < popular["mean"] - 2 * popular["error"]:
            message = _("It scores %(ours).3f, clearly below plain popularity at %(popular).3f.")
            return message % {"ours": ours["mean"], "popular": popular["mean"]}
    return ""


def publish(build: Build, *, unless_newer: bool = False) -> bool:
    """Make `build` live, even if it was held back. Publishing an earlier one is a rollback."""
    if build.status not in (Build.Status.READY, Build.Status.HELD):
        raise InvalidInput(_("%s is not finished, so it cannot go live.") % build)
    try:
        snapshot = open_snapshot(build.file)
    except Exception as error:  # Each storage has errors of its own.
        message = _("%(build)s cannot be opened: %(error)s") % {"build": build, "error": error}
        raise InvalidInput(message) from error
    with transaction.atomic():
        State.objects.get_or_create(pk=1)
        state = State.objects.all()
        if unless_newer:
            # Of two overlapping rebuilds, the one that started first may finish last.
            state = state.filter(Q(live=None) | Q(live__lt=build.pk))
        if not state.update(live=build, revision=secrets.randbits(62)):
            return False
        build.status, build.problem, build.published = Build.Status.READY, "", timezone.now()
        build.save(update_fields=["status", "problem", "published"])
    store_classes(snapshot)
    build_published.send_robust(Build, build=build)
    return True


def roll_back() -> Build:
    """Go back to the newest build before the live one that has itself been live."""
    live = live_build()
    earlier = Build.objects.filter(
        pk__lt=live.pk if live else 0, published__isnull=False, problem=""
    )
    for build in earlier:
        with suppress(InvalidInput):  # Its file is gone, so go further back.
            publish(build)
            return build
    raise InvalidInput(_("There is no earlier build to go back to."))

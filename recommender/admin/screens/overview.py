"""Is it working?"""

from datetime import date
from typing import Any

from django.contrib import admin
from django.http import HttpRequest
from django.utils.formats import date_format
from django.utils.translation import gettext as _

from ...building.publishing import live_build, publish, roll_back
from ...building.rebuild import queue_rebuild
from ...console import health, wording
from ...console.activity import daily_events
from ...errors import InvalidInput
from ...models import Build, Job
from ...models.screens import Overview
from ..base import require
from ..charts import Chart, bar_chart, score_chart
from .screen import Screen


@admin.register(Overview)
class OverviewAdmin(Screen):
    def show(self, request: HttpRequest) -> Any:
        if request.method == "POST":
            self.attempt(request, lambda: self._act(request))
            return self.redirect("overview_changelist")
        if "progress" in request.GET:
            return self.page(request, "jobs", **_jobs())
        live, daily = live_build(), daily_events()
        scores = wording.score_rows(live.scores if live else {})
        return self.page(
            request,
            "overview",
            build=live,
            warnings=health.warnings(live),
            fallback_rate=health.fallback_rate(),
            daily=daily,
            daily_chart=daily and _daily_chart(daily),
            dropped=wording.dropped_rows(live.report if live else {}),
            scores=scores,
            score_chart=score_chart(scores),
            **_against_popularity(scores),
            builds=Build.objects.all()[:5],
            **_jobs(),
        )

    def _act(self, request: HttpRequest) -> str:
        if "rebuild" in request.POST:
            require(request, "add_build")
            queue_rebuild()
            return _("A rebuild is queued. It goes live by itself if it passes its checks.")
        require(request, "change_build")
        if "roll_back" in request.POST:
            build = roll_back()
        else:
            builds = {str(build.pk): build for build in Build.objects.all()}
            if request.POST.get("publish") not in builds:
                raise InvalidInput(_("That build no longer exists."))
            publish(build := builds[request.POST["publish"]])
        self.log_change(request, build, "Made live.")
        return _("%s is live.") % build


def _jobs() -> dict[str, Any]:
    jobs = Job.objects.defer("arguments", "result")[:5]
    return {"jobs": [(job, wording.job_name(job)) for job in jobs], "busy": health.active_jobs()}


def _daily_chart(daily: dict[str, Any]) -> Chart | None:
    days = [date.fromisoformat(day) for day in daily["days"]]
    layout = "j M" if days and (date.today() - days[0]).days < 300 else "j M Y"
    return bar_chart([date_format(day, layout) for day in days], dict(daily["counts"]))


def _against_popularity(scores: list[dict[str, Any]]) -> dict[str, Any]:
    if len(scores) < 2:
        return {}
    ours, popular = scores
    ratio = ours["mean"] / popular["mean"] if popular["mean"] else None
    return {"ratio": ratio, "lead": wording.compare(ours, popular)}

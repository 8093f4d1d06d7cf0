"""Builds, jobs and imports."""

from typing import Any

from django.contrib import admin, messages
from django.db.models import Exists, OuterRef, QuerySet
from django.http import HttpRequest
from django.shortcuts import get_object_or_404
from django.urls import URLPattern
from django.utils.html import format_html
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_POST

from ..building.publishing import live_build, publish
from ..console import wording
from ..models import Batch, Build, Job, State
from .base import ReadOnlyAdmin, may, require
from .charts import score_chart


@admin.register(Build)
class BuildAdmin(ReadOnlyAdmin):
    list_display = ["__str__", "live", "status", "created", "events", "score", "problem"]
    list_filter = ["status"]
    actions = ["publish_selected"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Build]:
        live = Exists(State.objects.filter(live=OuterRef("pk")))
        return super().get_queryset(request).annotate(live=live)

    @admin.display(description=_("live"))
    def live(self, build: Any) -> Any:
        return _("Live") if build.live else ""

    @admin.display(description=_("events"))
    def events(self, build: Build) -> str | None:
        return f"{build.report['events']:,}" if "events" in build.report else None

    @admin.display(description=_("list quality"))
    def score(self, build: Build) -> str | None:
        if not build.scores:
            return None
        return f"{build.scores['algorithms']['blend']['ndcg']['mean']:.3f}"

    def has_publish_permission(self, request: HttpRequest) -> bool:
        return may(request, "change_build")

    @admin.action(description=_("Make the selected build live"), permissions=["publish"])
    def publish_selected(self, request: HttpRequest, builds: QuerySet[Build]) -> None:
        if len(builds) == 1:
            self._publish(request, builds[0])
        else:
            self.message_user(request, _("Select one build."), messages.ERROR)

    def get_urls(self) -> list[URLPattern]:
        publishing = self.route("<int:pk>/publish/", require_POST(self.publish_view), "publish")
        return [publishing, *super().get_urls()]

    def publish_view(self, request: HttpRequest, pk: int) -> Any:
        require(request, "change_build")
        self._publish(request, get_object_or_404(Build, pk=pk))
        return self.redirect("build_change", pk)

    def _publish(self, request: HttpRequest, build: Build) -> None:
        def act() -> str:
            publish(build)
            self.log_change(request, build, "Made live.")
            return _("%s is live.") % build

        self.attempt(request, act)

    def render_change_form(self, request: HttpRequest, context: Any, *args: Any, **kw: Any) -> Any:
        build = context["original"]
        return self.page(
            request,
            "build",
            title=str(build),
            build=build,
            is_live=build == live_build(),
            scores=wording.score_rows(build.scores),
            score_chart=score_chart(wording.score_rows(build.scores)),
            dropped=wording.dropped_rows(build.report),
        )


@admin.register(Job)
class JobAdmin(ReadOnlyAdmin):
    # Not the arguments or the result, which may hold what a shopper uploaded.
    fields = ["work", "status", "done", "message", "error", "attempts", "created", "finished"]
    list_display = ["work", "status", "done", "message", "error", "created"]
    list_filter = ["status"]
    show_full_result_count = False

    @admin.display(description=_("job"))
    def work(self, job: Job) -> str:
        return wording.job_name(job)

    @admin.display(description=_("progress"))
    def done(self, job: Job) -> str:
        return format_html('<progress value="{}"></progress>', f"{job.progress:.2f}")


@admin.register(Batch)
class BatchAdmin(ReadOnlyAdmin):
    list_display = ["source", "rows", "complete", "simulated", "created"]
    ordering = ["-id"]

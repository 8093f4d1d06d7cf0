"""Making a build, and deciding when to."""

import time
import uuid
from collections.abc import Callable
from datetime import timedelta
from typing import Any

from django.db import transaction
from django.utils import timezone

from ..conf import config
from ..engine.model import Model
from ..engine.threads import thread_count, thread_limit
from ..engine.training import train
from ..jobs import Job, enqueue, job, report
from ..models import Batch, Build, BuildTable
from ..storage import build_storage, open_snapshot, save_snapshot
from .loading import load_ingredients
from .publishing import live_build, publish, reason_to_hold
from .recipe import describe_recipe, describe_table

Progress = Callable[[float, str], None]

#: How soon to try again after a rebuild that failed or was cut off.
RETRY = timedelta(minutes=10)


def rebuild(*, refit: bool = False, progress: Progress = lambda done, message: None) -> Build:
    """Build from all events and publish, unless the result should be held back."""
    started, build = time.monotonic(), Build.objects.create()
    # Named before it is written, so that pruning finds what a killed worker leaves behind.
    build.file = f"{build.pk}-{uuid.uuid4().hex}.build"
    build.save(update_fields=["file"])
    try:
        with thread_limit(config().threads or thread_count()):
            _fill(build, refit, progress)
    except BaseException as error:
        problem = str(error) or type(error).__name__
        Build.objects.filter(pk=build.pk).update(status=Build.Status.FAILED, problem=problem)
        build_storage().delete(build.file)
        raise
    if build.status == Build.Status.READY:
        progress(0.95, "Publishing")
        publish(build, unless_newer=True)
    build.seconds = time.monotonic() - started
    build.save(update_fields=["seconds"])
    return build


def _fill(build: Build, refit: bool, progress: Progress) -> None:
    progress(0, "Reading events")
    ingredients = load_ingredients()
    recipe = ingredients.recipe
    model, build.report, build.scores = train(
        ingredients.log,
        recipe,
        previous=None if refit else live_model(),
        progress=lambda done, message: progress(0.1 + 0.8 * done, message),
    )
    progress(0.9, "Saving")
    save_snapshot(ingredients.snapshot(model), build.file)
    build.recipe = describe_recipe(recipe)
    build.problem = reason_to_hold(build.report, build.scores, live_build())
    build.status = Build.Status.HELD if build.problem else Build.Status.READY
    with transaction.atomic():
        build.save()
        BuildTable.objects.bulk_create(
            BuildTable(
                build=build,
                name=name,
                definition=describe_table(spec, recipe.scheme),
                pairs=model.item_tables[name].neighbours.nnz if spec.axis == "item" else None,
            )
            for name, spec in recipe.tables.items()
        )


def live_model() -> Model | None:
    live = live_build()
    try:
        return open_snapshot(live.file).model if live else None
    except Exception:  # A rebuild is the cure for an unreadable build, so it must go on.
        return None


@job
def rebuild_job(job: Job) -> dict[str, Any]:
    build = rebuild(progress=lambda done, message: report(job, done, message))
    return {"build": build.pk, "status": build.status, "problem": build.problem}


def queue_rebuild() -> Job:
    return enqueue(rebuild_job)


def rebuild_if_due() -> Job | None:
    """Queue a rebuild if the last is old, has failed, or is older than an import."""
    active = Job.objects.filter(status__in=[Job.Status.QUEUED, Job.Status.RUNNING])
    if active.filter(kind__endswith=rebuild_job.__name__).exists():
        return None
    if last := Build.objects.first():
        age = timezone.now() - last.created
        if last.status in (Build.Status.BUILDING, Build.Status.FAILED):
            due = age >= RETRY
        else:
            due = (
                age >= timedelta(hours=config().rebuild_hours)
                or (last.status == Build.Status.READY and bool(last.problem))
                or Batch.objects.filter(complete=True, created__gt=last.created).exists()
            )
        if not due:
            return None
    return queue_rebuild()

"""Making a build."""

import time
import uuid
from contextlib import suppress
from typing import Any

from django.db import transaction
from django.db.models import QuerySet

from ..conf import config
from ..engine.model import Model
from ..engine.threads import thread_count, thread_limit
from ..engine.training import Progress, no_progress, run_here, train
from ..jobs import Job, LeaseLost, enqueue, job, report
from ..models import Batch, Build, BuildTable
from ..storage import discard, open_snapshot, save_snapshot
from .loading import load_ingredients
from .publishing import live_build, publish, reason_to_hold
from .recipe import describe_recipe, describe_table
from .schedule import is_due
from .sharing import SharedWork, clear_work

OUTCOME = ("status", "problem", "recipe", "report", "scores")


def rebuild(
    *, refit: bool = False, progress: Progress = no_progress, job: Job | None = None
) -> Build:
    """Build from all events and publish, unless the result should be held back."""
    started, build = time.monotonic(), _begin(job)
    try:
        with thread_limit(config().threads or thread_count()):
            _fill(build, refit, progress)
        if build.status == Build.Status.READY:
            publish(build, unless_newer=True)
    except LeaseLost:
        discard(build.file)  # The build itself is for the job's next run to finish.
        raise
    except BaseException as error:
        _fail(build, error)
        raise
    _tidy(build)
    build.seconds = time.monotonic() - started
    _ours(build).update(seconds=build.seconds)
    return build


def _begin(job: Job | None) -> Build:
    """A new build, or the one that `job` was making when its worker was killed."""
    build = Build.objects.filter(job=job, status=Build.Status.BUILDING).first() if job else None
    if build:
        discard(build.file)
    else:
        build = Build.objects.create(job=job, imports=Batch.objects.filter(complete=True).count())
    # Named before it is written, so that pruning finds what a killed worker leaves behind.
    build.file = f"{build.pk}-{uuid.uuid4().hex}.build"
    build.save(update_fields=["file"])
    return build


def _ours(build: Build) -> QuerySet[Build]:
    """The build's row, unless another worker has taken it up, and so given it another file."""
    return Build.objects.filter(pk=build.pk, file=build.file)


def _fail(build: Build, error: BaseException) -> None:
    if build.published:
        return
    # The file goes first: if the disk is full, the database needs the room.
    discard(build.file)
    _tidy(build)
    _ours(build).update(status=Build.Status.FAILED, problem=str(error) or type(error).__name__)


def _tidy(build: Build) -> None:
    with suppress(Exception):  # The storage may be what failed. Pruning tries again.
        if config().workers > 1 and _ours(build).exists():
            clear_work(build)


def _fill(build: Build, refit: bool, progress: Progress) -> None:
    progress(0, "Reading events")
    shared = SharedWork(build) if config().workers > 1 else None
    ingredients = shared.ingredients if shared else load_ingredients()
    recipe = ingredients.recipe
    model, build.report, build.scores = train(
        ingredients.log,
        recipe,
        previous=None if refit else live_model(),
        progress=lambda done, message: progress(0.1 + 0.8 * done, message),
        run=shared.run if shared else run_here,
    )
    if shared:
        build.report["parts"] = shared.ledger()
    progress(0.9, "Saving")
    save_snapshot(ingredients.snapshot(model), build.file)
    build.recipe = describe_recipe(recipe)
    build.problem = reason_to_hold(build.report, build.scores, live_build())
    build.status = Build.Status.HELD if build.problem else Build.Status.READY
    progress(0.95, "Publishing")
    with transaction.atomic():
        outcome = {name: getattr(build, name) for name in OUTCOME}
        if not _ours(build).update(**outcome):
            raise LeaseLost(f"{build} was taken up by another worker.")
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
    build = rebuild(job=job, progress=lambda done, message: report(job, done, message))
    return {"build": build.pk, "status": build.status, "problem": build.problem}


def queue_rebuild() -> Job:
    return enqueue(rebuild_job)


def rebuild_if_due() -> Job | None:
    active = Job.objects.filter(status__in=[Job.Status.QUEUED, Job.Status.RUNNING])
    if active.filter(kind=f"{__name__}.{rebuild_job.__name__}").exists() or not is_due():
        return None
    return queue_rebuild()

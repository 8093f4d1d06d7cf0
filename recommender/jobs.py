"""Background work that survives a lost message and a killed worker.

A job is a database row. Whoever runs it holds a lease, which a heartbeat renews; when the
heartbeat stops, `sweep` queues the job again. So a job's function must be safe to run twice.
"""

import json
import logging
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from datetime import datetime, timedelta
from importlib import import_module
from importlib.util import find_spec
from typing import Any, TypeVar

from django.db import DatabaseError, OperationalError, connection, transaction
from django.db.models import Exists, F, OuterRef, QuerySet
from django.utils import timezone

from .models.jobs import Job, WorkerVisit

__all__ = [
    "Job",
    "LeaseLost",
    "enqueue",
    "job",
    "report",
    "run_next",
    "run_pending",
    "sweep",
    "worker_seen",
]

LEASE = timedelta(seconds=45)
HEARTBEAT_SECONDS = 5.0
MAX_ATTEMPTS = 5

Work = TypeVar("Work", bound=Callable[..., Any])

logger = logging.getLogger(__name__)
_registered: dict[str, Callable[..., Any]] = {}


class LeaseLost(Exception):
    """The job was given to another worker, so this one must stop."""


def job(work: Work) -> Work:
    """Allow `work(job, **arguments)` to be queued. Its arguments and result must fit JSON."""
    _registered[_kind(work)] = work
    return work


def enqueue(work: Callable[..., Any], /, **arguments: Any) -> Job:
    """Queue `work`, or join an identical job that is still waiting."""
    kind = _kind(work)
    if kind not in _registered:
        raise TypeError(f"{kind} cannot be queued until it is decorated with @job.")
    # SQLite compares JSON as text, so the order of keys matters.
    arguments = json.loads(json.dumps(arguments, sort_keys=True))
    waiting = Job.objects.filter(status=Job.Status.QUEUED)
    queued = waiting.filter(kind=kind, arguments=arguments).first()
    # The update locks the row until the caller commits. Without it a worker could start the
    # joined job too early to see the change for which it was queued.
    if queued is None or not waiting.filter(pk=queued.pk).update(status=Job.Status.QUEUED):
        queued = Job.objects.create(kind=kind, arguments=arguments)
    transaction.on_commit(_wake_worker)
    return queued


def report(job: Job, progress: float, message: str = "") -> None:
    """Show how far the job is, from 0 to 1. Raises `LeaseLost` if it is no longer ours."""
    job.progress, job.message = progress, message[:300]
    if not _update_held(job, progress=job.progress, message=job.message):
        raise LeaseLost(f"Job {job.pk} was handed to another worker.")


def run_pending() -> int:
    """Run queued jobs in this process, oldest first, until none is left. Returns how many ran."""
    _note_visit()
    count = 0
    while run_next():
        count += 1
    return count


def run_next(among: QuerySet[Job] | None = None) -> bool:
    """Run the oldest queued job, or the oldest of `among`. Returns whether there was one."""
    if claimed := _claim(Job.objects.all() if among is None else among):
        _run(claimed)
    return claimed is not None


def sweep() -> int:
    """Queue again the jobs whose workers have gone silent. Returns how many were queued."""
    now = timezone.now()
    lost = Job.objects.filter(status=Job.Status.RUNNING, lease_until__lt=now)
    lost.filter(attempts__gte=MAX_ATTEMPTS).update(
        status=Job.Status.FAILED,
        error=f"It was interrupted {MAX_ATTEMPTS} times. The worker may be short of memory.",
        finished=now,
    )
    return lost.filter(attempts__lt=MAX_ATTEMPTS).update(status=Job.Status.QUEUED)


def worker_seen() -> datetime | None:
    """When a worker, or cron, last showed a sign of life."""
    return WorkerVisit.objects.values_list("time", flat=True).first()


def _kind(work: Callable[..., Any]) -> str:
    return f"{work.__module__}.{work.__name__}"


def _function(kind: str) -> Callable[..., Any]:
    if kind not in _registered:
        # A worker may not have imported the module that registers it yet.
        import_module(kind.rpartition(".")[0])
    if kind not in _registered:
        raise LookupError(f"{kind} is not a registered job.")
    return _registered[kind]


def _wake_worker() -> None:
    if find_spec("celery"):
        from .tasks import wake_worker

        wake_worker()


def _note_visit() -> None:
    WorkerVisit.objects.update_or_create(pk=1, defaults={"time": timezone.now()})


def _claim(among: QuerySet[Job]) -> Job | None:
    running_twin = Job.objects.filter(
        status=Job.Status.RUNNING, kind=OuterRef("kind"), arguments=OuterRef("arguments")
    )
    ready = among.filter(~Exists(running_twin), status=Job.Status.QUEUED)
    while candidate := ready.order_by("id").first():
        # Two workers can read the same row; only one of their updates still matches it.
        if ready.filter(pk=candidate.pk, attempts=candidate.attempts).update(
            status=Job.Status.RUNNING,
            attempts=F("attempts") + 1,
            lease_until=timezone.now() + LEASE,
        ):
            candidate.status = Job.Status.RUNNING
            candidate.attempts += 1
            return candidate
    return None


def _update_held(job: Job, **fields: Any) -> bool:
    """Renew the lease. The attempt number shuts out a worker that was given up for dead."""
    held = Job.objects.filter(pk=job.pk, status=Job.Status.RUNNING, attempts=job.attempts)
    return bool(held.update(lease_until=timezone.now() + LEASE, **fields))


def _run(job: Job) -> None:
    try:
        with _heartbeat(job):
            result = _function(job.kind)(job, **job.arguments)
        json.dumps(result, allow_nan=False)
    except LeaseLost:
        logger.warning("Job %s (%s) was handed to another worker.", job.pk, job.kind)
        return
    except Exception as error:
        logger.exception("Job %s (%s) failed.", job.pk, job.kind)
        if isinstance(error, OperationalError) and job.attempts < MAX_ATTEMPTS:
            # A busy or restarting database passes: let the lease run out, and the sweep retry.
            return
        outcome = {"status": Job.Status.FAILED, "error": str(error) or type(error).__name__}
        _update_held(job, finished=timezone.now(), **outcome)
        return
    _update_held(job, finished=timezone.now(), status=Job.Status.DONE, result=result, progress=1)


@contextmanager
def _heartbeat(job: Job) -> Iterator[None]:
    finished = threading.Event()

    def beat() -> None:
        while not finished.wait(HEARTBEAT_SECONDS):
            # One missed beat does no harm, and the next starts on a new connection.
            with suppress(DatabaseError):
                _update_held(job)
                _note_visit()
            connection.close()

    # Inside the caller's transaction the claim is not yet visible, so there is no lease to renew.
    if not connection.in_atomic_block:
        threading.Thread(target=beat, name=f"job-{job.pk}-heartbeat", daemon=True).start()
    try:
        yield
    finally:
        finished.set()

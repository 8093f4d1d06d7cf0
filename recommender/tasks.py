"""Celery tasks. Only hosts that have Celery import this module."""

import logging

from celery import current_app, shared_task

from . import jobs, upkeep

logger = logging.getLogger(__name__)


@shared_task(ignore_result=True)
def keep_up() -> None:
    """The one task that beat must run, at least once a minute."""
    upkeep.keep_up()


@shared_task(ignore_result=True)
def run_jobs() -> None:
    jobs.run_pending()


def wake_worker() -> None:
    """Tell a worker that a job waits. If the message is lost, the schedule finds the job."""
    if not current_app.conf.broker_url:
        return
    try:
        with current_app.connection_for_write() as broker:
            # Celery would keep retrying, and so hold up the request that queued the job.
            broker.ensure_connection(max_retries=0)
            run_jobs.apply_async(connection=broker, retry=False)
    except Exception as error:
        logger.warning("No worker could be woken, so the job will start late: %s", error)

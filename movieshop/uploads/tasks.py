from celery import shared_task

from . import actions


@shared_task
def prune_uploads() -> None:
    actions.prune_uploads()

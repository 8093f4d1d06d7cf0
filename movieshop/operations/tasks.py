"""The shop's scheduled work. The recommender brings its own."""

from celery import shared_task
from django.contrib.sessions.backends.db import SessionStore

from movieshop.checkout.reconciliation import reconcile


@shared_task
def reconcile_orders() -> None:
    reconcile()


@shared_task
def clear_sessions() -> None:
    SessionStore.clear_expired()

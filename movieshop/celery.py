"""The Celery app. Its settings and schedule are in settings/queue.py."""

import os
from typing import Any

from celery import Celery, signals

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "movieshop.settings")

app = Celery("movieshop")
app.config_from_object("django.conf:settings", namespace="CELERY")
app.autodiscover_tasks()
# The current app is kept by thread, and requests are answered in other threads than this.
app.set_default()


@signals.setup_logging.connect
def keep_django_logging(**kwargs: Any) -> None:
    """Celery leaves logging alone if this signal has a receiver."""

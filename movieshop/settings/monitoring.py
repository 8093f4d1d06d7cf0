"""Logs and metrics."""

from .environment import env
from .security import BEHIND_PROXY

METRICS_TOKEN = env.str("METRICS_TOKEN", "")

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {
        "json": {"()": "movieshop.operations.logs.JsonFormatter"},
        "text": {"format": "%(asctime)s %(levelname)s %(name)s: %(message)s"},
    },
    "handlers": {
        "stderr": {
            "class": "logging.StreamHandler",
            "formatter": env.str("LOG_FORMAT", "json" if BEHIND_PROXY else "text"),
        }
    },
    "root": {
        "handlers": ["stderr"],
        "level": env.str("LOG_LEVEL", "INFO" if BEHIND_PROXY else "WARNING").upper(),
    },
    "loggers": {
        # Naming it removes Django's own handlers, which print nothing unless DEBUG is on.
        "django": {"level": "INFO"},
        # These would write several lines each time the schedule ticks.
        "celery.app.trace": {"level": "WARNING"},
        "celery.beat": {"level": "WARNING"},
        "celery.worker.strategy": {"level": "WARNING"},
    },
}

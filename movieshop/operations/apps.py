from django.apps import AppConfig


class OperationsConfig(AppConfig):
    name = "movieshop.operations"

    def ready(self) -> None:
        # Not in movieshop/__init__.py, which must import in an install without Celery.
        from movieshop import celery  # noqa: F401

        from . import checks, metrics  # noqa: F401

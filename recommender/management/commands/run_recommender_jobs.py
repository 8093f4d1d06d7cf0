from typing import Any

from django.core.management.base import BaseCommand

from ...upkeep import keep_up


class Command(BaseCommand):
    help = "Do what a Celery worker and beat would. Run it from cron every minute."

    def handle(self, *args: Any, **options: Any) -> None:
        count = keep_up()
        # Cron mails whatever a command prints.
        if options["verbosity"] > 1:
            self.stderr.write(f"Jobs run: {count}", style_func=str)

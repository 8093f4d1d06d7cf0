from typing import Any

from django.core.management.base import BaseCommand

from recommender import jobs


class Command(BaseCommand):
    help = "Do what a Celery worker and beat would. Run it from cron every minute."

    def handle(self, *args: Any, **options: Any) -> None:
        jobs.sweep()
        count = jobs.run_pending()
        # Cron mails whatever a command prints.
        if options["verbosity"] > 1:
            self.stderr.write(f"Jobs run: {count}", style_func=str)

from argparse import ArgumentParser
from typing import Any

from django.core.management.base import BaseCommand, CommandError

from ...reconciliation import REFUND_DAYS, reconcile


class Command(BaseCommand):
    help = "Ask the payment provider about unfinished orders and refunds, and settle them."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "--days",
            type=int,
            default=REFUND_DAYS,
            help="how far back to look for refunds made at the provider (default: %(default)s)",
        )

    def handle(self, *args: Any, days: int, **options: Any) -> None:
        if not 1 <= days <= 3650:
            raise CommandError("--days must be between 1 and 3650.")
        result = reconcile(days=days)
        self.stdout.write(f"Orders checked: {result.checked}. Changed: {result.changed}.")
        if result.errors:
            raise CommandError(f"Checks that failed: {result.errors}. The log says why.")

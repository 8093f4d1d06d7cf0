from argparse import ArgumentParser, ArgumentTypeError
from dataclasses import fields
from math import inf
from typing import Any

from ...importing import EventOptions, import_events
from ...importing.command import ImportCommand


def scale(text: str) -> float:
    if not 0 < float(text) < inf:
        raise ArgumentTypeError("the top of a scale is a number above 0")
    return float(text)


class Command(ImportCommand):
    help = (
        "Load events from a file with the columns user, item and behaviour, and optionally value, "
        "time and text. Rows that are already stored are skipped; a bad row stops the whole import."
    )

    def add_arguments(self, parser: ArgumentParser) -> None:
        self.add_reading_options(parser)
        parser.add_argument(
            "--dates",
            choices=["day-first", "month-first", "epoch", "spreadsheet"],
            help="settles times such as 01/02/2024 or 45292",
        )
        parser.add_argument("--behaviour", help="the behaviour of rows that name none")
        parser.add_argument(
            "--ratings-out-of", type=scale, metavar="TOP", help="the top of the file's rating scale"
        )
        parser.add_argument(
            "--create-items", action="store_true", help="create items that are not in the catalogue"
        )
        parser.add_argument(
            "--accounts",
            metavar="FIELD",
            help="the users are this site's accounts, named by FIELD (such as pk or email)",
        )

    def load(self, **options: Any) -> None:
        result = import_events(
            source=options["file"],
            options=EventOptions(**{f.name: options[f.name] for f in fields(EventOptions)}),
            create_items=options["create_items"],
            accounts=options["accounts"],
            progress=self.progress,
        )
        if result.items_created:
            self.say(f"Created {result.items_created:,} items.")
        self.report_events(result)

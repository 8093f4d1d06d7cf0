from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from movieshop.catalog.models import Movie
from recommender.importing.command import ImportCommand

from ...loading import load_demo


class Command(ImportCommand):
    help = "Load well-known films and a simulated audience, or a folder of real data, once."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "--data",
            type=Path,
            metavar="FOLDER",
            help="holds events.csv[.gz] and, unless the events are to create the films, items.csv",
        )

    def load(self, **options: Any) -> None:
        result = load_demo(folder=options["data"], progress=self.progress)
        if result is None:
            self.say("This data is already loaded.")
            return
        audience = "" if options["data"] else " and a simulated audience"
        self.say(f"The shop has {Movie.objects.count():,} films{audience}.")
        self.report_events(result)

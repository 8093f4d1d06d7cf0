import subprocess
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandError

from movieshop.operations.backups import back_up


class Command(BaseCommand):
    help = "Copy the database, uploads, builds and secret key of a running shop to a new folder."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("folder", type=Path)

    def handle(self, *args: Any, folder: Path, **options: Any) -> None:
        try:
            back_up(folder=folder)
        except (OSError, subprocess.CalledProcessError) as error:
            raise CommandError(f"No backup was made: {error}") from error
        self.stderr.write(f"The backup is in {folder}.", style_func=str)

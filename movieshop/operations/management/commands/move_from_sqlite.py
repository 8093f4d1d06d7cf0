from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandError
from django.db import DatabaseError

from movieshop.operations.moving import CannotMove, move_from_sqlite


class Command(BaseCommand):
    help = "Copy a shop's SQLite file into the empty, migrated PostgreSQL database at DATABASE_URL."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path)

    def handle(self, *args: Any, file: Path, **options: Any) -> None:
        try:
            move_from_sqlite(path=file, copied=self.show)
        except (CannotMove, DatabaseError) as error:
            raise CommandError(f"Nothing was moved. {error}") from error

    def show(self, table: str, rows: int) -> None:
        self.stderr.write(f"{table}: {rows:,}", style_func=str)

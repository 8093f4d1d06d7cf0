"""Move a shop from SQLite to the database that the settings name."""

from collections.abc import Callable
from pathlib import Path

from django.apps import apps
from django.contrib.auth import get_user_model
from django.core.management.color import no_style
from django.db import connection, connections, models, transaction
from django.db.migrations.recorder import MigrationRecorder
from django.db.utils import ConnectionHandler

from movieshop.catalog.models import Movie
from recommender.models import Profile

SOURCE = "moving-from"
ROWS_AT_ONCE = 5000


class CannotMove(Exception):
    pass


def move_from_sqlite(*, path: Path, copied: Callable[[str, int], None]) -> None:
    """Copy every row as it is, ids and times included. It happens wholly or not at all."""
    if connection.vendor != "postgresql":
        raise CannotMove("Set DATABASE_URL to the PostgreSQL database to move to.")
    if not path.is_file():
        raise CannotMove(f"{path} is not a file.")
    source = {"default": {"ENGINE": "django.db.backends.sqlite3", "NAME": path}}
    connections[SOURCE] = ConnectionHandler(source)["default"]
    connections[SOURCE].alias = SOURCE
    try:
        with transaction.atomic(using=SOURCE), transaction.atomic():
            _require_like_and_empty()
            _copy_tables(copied)
    finally:
        connections[SOURCE].close()
        del connections[SOURCE]


def _require_like_and_empty() -> None:
    theirs, ours = (
        set(MigrationRecorder(each).applied_migrations())
        for each in (connections[SOURCE], connection)
    )
    if theirs != ours:
        raise CannotMove("The two databases are at different migrations. Run `migrate` on both.")
    if any(model._base_manager.exists() for model in (get_user_model(), Movie, Profile)):
        raise CannotMove("The PostgreSQL database already holds a shop. Move to an empty one.")


def _copy_tables(copied: Callable[[str, int], None]) -> None:
    tables = [
        model
        for model in apps.get_models(include_auto_created=True)
        if model._meta.managed and not model._meta.proxy
    ]
    with connection.cursor() as cursor:
        # The rows that `migrate` made would collide with the shop's own copies of them.
        for statement in connection.ops.sql_flush(
            no_style(), [each._meta.db_table for each in tables]
        ):
            cursor.execute(statement)
        for model in tables:
            copied(model._meta.label, _copy_rows(model))
        for statement in connection.ops.sequence_reset_sql(no_style(), tables):
            cursor.execute(statement)


def _copy_rows(model: type[models.Model]) -> int:
    """Not through `save` or `bulk_create`, which would stamp new times and send signals."""
    fields = [field for field in model._meta.local_concrete_fields if not field.generated]
    rows = model._base_manager.using(SOURCE).order_by().values_list(*(f.attname for f in fields))
    quote = connection.ops.quote_name
    columns = ", ".join(quote(str(field.column)) for field in fields)
    target = connections["default"]
    count = 0
    with (
        target.cursor() as cursor,
        target.wrap_database_errors,
        cursor.copy(f"COPY {quote(model._meta.db_table)} ({columns}) FROM STDIN") as copy,
    ):
        for row in rows.iterator(ROWS_AT_ONCE):
            copy.write_row(
                [f.get_db_prep_save(v, target) for f, v in zip(fields, row, strict=True)]
            )
            count += 1
    return count

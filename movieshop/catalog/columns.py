"""Writing derived columns for many films at once."""

from collections.abc import Sequence
from typing import Any

from django.db import connection, transaction

from .models import Movie

CHUNK = 900  # Short transactions, and id lists that fit SQLite's 999 variables.


def write_columns(columns: Sequence[str], rows: Sequence[Sequence[Any]]) -> None:
    """Each row holds the values of `columns`, then the film's primary key.

    `bulk_update` would build one CASE branch for each value, which is far slower.
    """
    quote = connection.ops.quote_name
    assignments = ", ".join(f"{quote(column)} = %s" for column in columns)
    statement = f"UPDATE {quote(Movie._meta.db_table)} SET {assignments} WHERE id = %s"
    for start in range(0, len(rows), CHUNK):
        with transaction.atomic(), connection.cursor() as cursor:
            cursor.executemany(statement, rows[start : start + CHUNK])

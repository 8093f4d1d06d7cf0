"""One import at a time, by a lock that a killed process cannot keep."""

import tempfile
import time
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from django.core.files import locks
from django.db import DatabaseError, connection

from .progress import Progress, silent

ADVISORY_KEY = zlib.crc32(b"recommender.importing")


@contextmanager
def import_lock(progress: Progress = silent, *, wait: bool = True) -> Iterator[bool]:
    """Yields whether the lock is held, which it always is with `wait`."""
    with _advisory_lock() if connection.vendor == "postgresql" else _file_lock() as acquire:
        while not (held := acquire()) and wait:
            progress("Waiting for another import to finish")
            time.sleep(0.2)
        yield held


@contextmanager
def _advisory_lock() -> Iterator[Callable[[], bool]]:
    # Inside the caller's transaction, the lock must last until the rows are committed.
    until_commit = connection.in_atomic_block
    held = False

    def call(function: str) -> bool:
        with connection.cursor() as cursor:
            cursor.execute(f"SELECT {function}(%s)", [ADVISORY_KEY])
            return cursor.fetchone()[0]

    def acquire() -> bool:
        nonlocal held
        held = call("pg_try_advisory_xact_lock" if until_commit else "pg_try_advisory_lock")
        return held

    try:
        yield acquire
    finally:
        if held and not until_commit:
            with suppress(DatabaseError):  # A lost connection has released it.
                call("pg_advisory_unlock")


@contextmanager
def _file_lock() -> Iterator[Callable[[], bool]]:
    database = Path(connection.settings_dict["NAME"])
    with (
        Path(f"{database.resolve()}-import-lock").open("ab")
        if database.is_file()
        else tempfile.TemporaryFile()  # No other process can reach a database in memory.
    ) as file:
        yield lambda: locks.lock(file, locks.LOCK_EX | locks.LOCK_NB)

"""A copy of a running shop."""

import os
import shutil
import sqlite3
import subprocess
from contextlib import closing
from pathlib import Path

from django.conf import settings
from django.db import connection

#: What DATA_DIR holds beside the database and could not be made again, or only slowly.
KEPT = ["secret-key", "admin-password", "demo-source", "media", "builds"]


def back_up(*, folder: Path) -> None:
    """Fill a new folder with the database and the files, laid out as DATA_DIR is."""
    folder.mkdir(mode=0o700, parents=True)
    try:
        # The database goes first: a file is written before the row that names it.
        if connection.vendor == "sqlite":
            _copy_sqlite(folder / "db.sqlite3")
        else:
            _dump_postgresql(folder / "db.dump")
        for name in KEPT:
            source = settings.DATA_DIR / name
            if source.is_dir():
                shutil.copytree(source, folder / name)
            elif source.exists():
                shutil.copy2(source, folder)
    except BaseException:
        # Half a backup must not pass for a whole one.
        shutil.rmtree(folder)
        raise


def _copy_sqlite(target: Path) -> None:
    connection.ensure_connection()
    with closing(sqlite3.connect(target)) as copy:
        connection.connection.backup(copy)


def _dump_postgresql(target: Path) -> None:
    # Django knows how to hand its connection settings to psql, and pg_dump takes the same ones.
    (_, *arguments), secrets = connection.client.settings_to_cmd_args_env(
        connection.settings_dict, ["--format=custom", f"--file={target}"]
    )
    subprocess.run(["pg_dump", *arguments], env=os.environ | (secrets or {}), check=True)

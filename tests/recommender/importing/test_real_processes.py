"""Imports in processes of their own, against the tests' database."""

import os
import sqlite3
import subprocess
import sys
import threading
from urllib.parse import urlsplit

import pytest
from django.conf import settings
from django.db import connection

from movieshop.catalog.models import Movie
from recommender.importing import clear_abandoned_imports, import_events
from recommender.models import Batch, Event, Profile
from recommender.profiles import Outsider
from recommender.recording import record
from tests.processes.shop import wait_until

pytestmark = pytest.mark.django_db(transaction=True)

ROWS = 3000
#: Says what it is doing, and stops for good, or until it is told, when it reaches argv[2].
IMPORTER = """
import sys, django
django.setup()
from recommender.importing import import_events, storing
from movieshop.catalog import models

def progress(message):
    print(message, flush=True)
    if message.startswith(sys.argv[2]):
        sys.stdin.readline()

def create_and_wait(codes, create=models.create_placeholders):
    create(codes)
    progress("Created items")

models.create_placeholders = create_and_wait
storing.ROWS_PER_TRANSACTION = 1000
print(import_events(source=sys.argv[1], create_items=True, progress=progress).added)
"""


@pytest.fixture
def file(tmp_path):
    path = tmp_path / "events.csv"
    path.write_text(
        "user,item,behaviour\n" + "".join(f"{n % 50},{n % 7},view\n" for n in range(ROWS))
    )
    return path


@pytest.fixture
def start(file):
    """Start an importer, and return once it has said `until`."""
    name = connection.settings_dict["NAME"]
    url = f"sqlite:///{name}"
    if connection.vendor == "postgresql":
        url = urlsplit(os.environ["DATABASE_URL"])._replace(path=f"/{name}").geturl()
    variables = {
        "DATABASE_URL": url,
        "DATA_DIR": str(settings.DATA_DIR),
        "DJANGO_SETTINGS_MODULE": "movieshop.settings",
        "PYTHONPATH": os.pathsep.join(sys.path),
    }
    processes = []

    def start(until, *, stop=True):
        process = subprocess.Popen(
            [sys.executable, "-c", IMPORTER, file, until if stop else "never"],
            env=os.environ | variables,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            text=True,
        )
        processes.append(process)
        assert any(line.startswith(until) for line in process.stdout)
        return process

    yield start
    for process in processes:
        with process:
            process.kill()


@pytest.mark.parametrize("moment", ["Wrote 1,000", "Created items"])
def test_a_killed_import_shows_nothing_and_can_be_run_again(start, file, moment):
    process = start(moment)
    process.kill()
    process.wait()
    assert Event.objects.exists()
    assert not Event.objects.visible().exists()
    assert not Movie.objects.exists()

    assert import_events(source=file, create_items=True).added == ROWS
    assert Event.objects.count() == Event.objects.visible().count() == ROWS
    assert (Batch.objects.count(), Profile.objects.count()) == (1, 50)


def test_clearing_spares_a_running_import_and_what_came_live(start, make_movie):
    process = start("Wrote 1,000")
    live = record(Outsider("3"), make_movie("heat"), "view")
    clear_abandoned_imports()
    assert Event.objects.count() == 1001

    process.kill()
    process.wait()
    wait_until(lambda: clear_abandoned_imports() or not Batch.objects.exists())
    assert list(Event.objects.all()) == [live]
    assert list(Profile.objects.all()) == [live.profile]


def test_two_imports_at_once_store_each_row_once(start):
    first = start("Wrote 1,000")
    second = start("Waiting for another import", stop=False)
    added = [process.communicate("\n")[0].split()[-1] for process in (first, second)]
    assert added == [str(ROWS), "0"]
    assert Event.objects.count() == ROWS


def test_an_import_outwaits_a_writer_who_outlasts_the_timeout(file):
    if connection.vendor != "sqlite":
        pytest.skip("only SQLite has one lock for all writers")
    writer = sqlite3.connect(connection.settings_dict["NAME"], check_same_thread=False)
    connection.cursor().execute("PRAGMA busy_timeout = 300")

    def hold_the_lock(message):
        if message.startswith("Wrote 1,000"):
            writer.execute("BEGIN IMMEDIATE")
            threading.Timer(0.7, writer.close).start()

    try:
        assert import_events(source=file, create_items=True, progress=hold_the_lock).added == ROWS
    finally:
        connection.close()

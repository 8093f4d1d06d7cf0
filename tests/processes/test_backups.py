import json
import subprocess

import pytest
from django.db import connection

from tests.processes.audience import Shopper, write_events
from tests.processes.shop import Shop
from tests.programs import require

pytestmark = pytest.mark.processes

SALE = """
from django.contrib.auth.models import User
from django.test.utils import setup_test_environment
from movieshop.catalog.models import Movie
from tests.movieshop.checkout.shopping import Shopper
setup_test_environment()
assert Shopper(User.objects.create_user("{name}é")).buy(Movie.objects.first()).status == "paid"
"""


def contents(shop):
    """Every row of every table, and what the recommender makes of them."""
    rows = json.loads(shop.manage("dumpdata", "--all").stdout)
    for row in rows:
        for value in row["fields"].values():
            if isinstance(value, list) and all(isinstance(each, int) for each in value):
                value.sort()
    rows.sort(key=lambda row: (row["model"], str(row["pk"])))
    listed = shop.manage("recommend", "audience1").stdout
    assert "Because" in listed
    return rows, listed


def test_a_backup_of_a_running_shop_restores_to_the_same_shop(shop, tmp_path, request):
    shop.start("web")
    Shopper(shop.url, "shopper").buy("f1")
    shop.manage("backup", tmp_path / "backup")
    assert "No backup was made" in shop.manage("backup", tmp_path / "backup", check=False).stderr

    restored = Shop(tmp_path, DATA_DIR=str(tmp_path / "backup"))
    if connection.vendor == "postgresql":
        url = restored.environment["DATABASE_URL"] = request.getfixturevalue("empty_database")
        dump = tmp_path / "backup/db.dump"
        subprocess.run([require("pg_restore"), "--no-owner", "--dbname", url, dump], check=True)
    assert contents(restored) == contents(shop)


def test_a_shop_moves_from_sqlite_to_postgresql_unchanged(empty_database, tmp_path):
    shop = Shop(tmp_path, DATA_DIR=str(tmp_path / "data"), PAYMENT_PROVIDER="test")
    shop.manage("migrate")
    shop.manage(
        "import_events", write_events(tmp_path / "audience.csv", rows=2000), "--create-items"
    )
    shop.manage("rebuild_recommender")
    shop.manage("shell", "--no-imports", "-c", SALE.format(name="before"))
    before = contents(shop)

    shop.environment["DATABASE_URL"] = empty_database
    move = ["move_from_sqlite", tmp_path / "data/db.sqlite3"]
    assert "Run `migrate` on both" in shop.manage(*move, check=False).stderr
    shop.manage("migrate")
    shop.manage(*move)
    assert contents(shop) == before
    # New rows get ids after those that were moved.
    shop.manage("shell", "--no-imports", "-c", SALE.format(name="after"))
    assert "already holds a shop" in shop.manage(*move, check=False).stderr

"""Set up a shop and run it on loopback."""

import json
import os
import sys
from pathlib import Path
from typing import Any

import django
from django.conf import settings
from django.contrib.auth import get_user_model
from django.core.management import CommandError, call_command
from django.db import connections

from movieshop.paths import DEFAULT_DATA_DIR

from .services import require_free_port
from .supervisor import interruptible, supervise

HOST = "127.0.0.1"
ADMIN = "admin"
#: Says which data a shop was loaded from, and whether the loading finished.
SOURCE_FILE = "demo-source.json"


def run_demo(*, port: int, data: Path | None) -> None:
    require_free_port(HOST, port)
    if data:
        data = data.expanduser().resolve()
        if not data.is_dir():
            sys.exit(f"{data} is not a folder. It should hold items.csv and events.csv[.gz].")
    address = f"http://{HOST}:{port}"
    os.environ["DATA_DIR"] = os.environ.get("DATA_DIR") or str(default_data_dir(data))
    os.environ.setdefault("SITE_URL", address)
    os.environ.setdefault("PAYMENT_PROVIDER", "test")
    os.environ.setdefault("GRANIAN_WORKERS_KILL_TIMEOUT", "2")
    with interruptible():
        django.setup()
        try:
            _prepare(data)
        except CommandError as error:
            sys.exit(str(error))
        banner = (
            f"\nMovieshop is running at {address}/\n"
            f"  Admin: {address}/admin/  {_admin_sign_in()}\n"
            f"  Data:  DATA_DIR={settings.DATA_DIR}\n"
            "Press Ctrl-C to stop."
        )
        connections.close_all()
        supervise(host=HOST, port=port, banner=banner)


def default_data_dir(data: Path | None) -> Path:
    """A second data set gets a shop of its own, since the ids of two sets would collide."""
    folder = DEFAULT_DATA_DIR
    number = 1
    while data and _source(folder).get("folder", str(data)) != str(data):
        folder = DEFAULT_DATA_DIR / f"shop-{data.name}{f'-{number}' if number > 1 else ''}"
        number += 1
    return folder


def _source(data_dir: Path) -> dict[str, Any]:
    path = data_dir / SOURCE_FILE
    return json.loads(path.read_text()) if path.exists() else {}


def _prepare(data: Path | None) -> None:
    from recommender.models import State

    print("Setting up the shop...", file=sys.stderr)
    call_command("migrate", verbosity=0)
    if _load(data) or not State.objects.filter(live__isnull=False).exists():
        call_command("rebuild_recommender")


def _load(data: Path | None) -> bool:
    """Load what is new or was interrupted. A shop that has films never gets the simulated data."""
    from movieshop.catalog.models import Movie

    last = _source(settings.DATA_DIR)
    wanted = {
        "folder": data and str(data),
        "files": data and {path.name: path.stat().st_mtime for path in data.glob("*.csv*")},
    }
    interrupted = last == {"folder": None}
    if Movie.objects.exists() and (last == wanted if data else not interrupted):
        return False
    path = settings.DATA_DIR / SOURCE_FILE
    path.write_text(json.dumps({"folder": wanted["folder"]}))
    call_command("load_demo", *(["--data", str(data)] if data else []))
    path.write_text(json.dumps(wanted))
    return True


def _admin_sign_in() -> str:
    from movieshop.settings.environment import kept_secret

    password = kept_secret("admin-password", length=12)
    users = get_user_model().objects
    admin = users.filter(username=ADMIN).first()
    if admin is None:
        users.create_superuser(ADMIN, f"{ADMIN}@example.com", password)
    elif not admin.check_password(password):
        return f"user: {ADMIN}, with the password that you set"
    return f"user: {ADMIN}  password: {password}"

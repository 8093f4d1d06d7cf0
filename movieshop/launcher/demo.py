"""Set up a shop and run it on loopback."""

import os
import sys
from pathlib import Path
from zlib import crc32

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
#: Names the folder that a shop was loaded from; it is empty for the simulated data.
SOURCE_FILE = "demo-source"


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
    source = DEFAULT_DATA_DIR / SOURCE_FILE
    if data and source.exists() and source.read_text() != str(data):
        return DEFAULT_DATA_DIR / f"{data.name}-{crc32(bytes(data)):08x}"
    return DEFAULT_DATA_DIR


def _prepare(data: Path | None) -> None:
    from recommender.models import Batch, State

    print("Setting up the shop...", file=sys.stderr)
    call_command("migrate", verbosity=0)
    _load(data)
    built = State.objects.values_list("live__created", flat=True).first()
    if built is None or Batch.objects.filter(complete=True, created__gt=built).exists():
        call_command("rebuild_recommender", force=True)


def _load(data: Path | None) -> None:
    from movieshop.catalog.models import Movie

    source = settings.DATA_DIR / SOURCE_FILE
    if data:
        call_command("load_demo", data=data)
        source.write_text(str(data))
    elif not source.exists():
        # A shop that has films already is served as it is.
        if not Movie.objects.exists():
            call_command("load_demo")
        source.write_text("")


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

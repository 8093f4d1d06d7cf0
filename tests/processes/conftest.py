"""Real processes share the test's database, so these tests run on whichever the suite uses."""

from urllib.parse import quote

import pytest
from aiosmtpd.controller import Controller
from django.db import connection

from movieshop.catalog.indexing import refresh_movies
from movieshop.catalog.models import Movie
from recommender.building.rebuild import rebuild
from recommender.importing import import_events
from tests.processes.audience import FILMS, write_events
from tests.processes.shop import Shop, free_port


def database_url(name):
    if connection.vendor == "sqlite":
        return f"sqlite:///{name}"
    user, password, host, port = (
        quote(str(connection.settings_dict[key]), safe="")
        for key in ("USER", "PASSWORD", "HOST", "PORT")
    )
    return f"postgres://{user}:{password}@{host}:{port}/{name}"


@pytest.fixture
def shop(transactional_db, settings, tmp_path):
    """A shop with films, an audience and a build, and no process running yet."""
    Movie.objects.bulk_create(Movie(code=code, title=f"Film {code}") for code in FILMS)
    refresh_movies()
    import_events(source=write_events(tmp_path / "audience.csv", rows=5000))
    rebuild()
    with Shop(
        tmp_path,
        DATA_DIR=str(settings.MEDIA_ROOT.parent),
        DATABASE_URL=database_url(connection.settings_dict["NAME"]),
        SECRET_KEY=settings.SECRET_KEY,
        PAYMENT_PROVIDER="test",
    ) as shop:
        yield shop


class Mailbox:
    def __init__(self):
        self.port, self.messages = free_port(), []
        self.url = f"smtp://127.0.0.1:{self.port}"

    async def handle_DATA(self, server, session, envelope):
        self.messages.append(envelope.content)
        return "250 OK"


@pytest.fixture
def mail_server():
    mailbox = Mailbox()
    server = Controller(mailbox, hostname="127.0.0.1", port=mailbox.port)
    server.start()
    yield mailbox
    server.stop()


@pytest.fixture
def postgresql():
    if connection.vendor != "postgresql":
        pytest.skip("it needs PostgreSQL: run `.ci/with-postgresql make test`")


@pytest.fixture
def empty_database(postgresql, transactional_db):
    """The URL of a second PostgreSQL database."""
    name = f"{connection.settings_dict['NAME']}_second"
    with connection.cursor() as cursor:
        cursor.execute(f"CREATE DATABASE {name}")
    yield database_url(name)
    with connection.cursor() as cursor:
        cursor.execute(f"DROP DATABASE {name} WITH (FORCE)")

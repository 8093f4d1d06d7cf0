import pytest

from movieshop.uploads.actions import start_upload
from recommender.files import Source
from recommender.jobs import run_pending


@pytest.fixture
def films(make_movie):
    """Half have IMDb ids, and half do not."""
    listed = [
        ("heat", "Heat", 1995, "tt0113277"),
        ("amelie", "Amelie (Fabuleux destin d'Amélie Poulain, Le)", 2001, "tt0211915"),
        ("matrix", "Matrix, The", 1999, "tt0133093"),
        ("seven", "Seven (a.k.a. Se7en)", 1995, "tt0114369"),
        ("dune-1984", "Dune", 1984, ""),
        ("dune-2021", "Dune", 2021, ""),
        ("fargo", "Fargo", 1996, ""),
        ("wall-e", "WALL·E", 2008, ""),
    ]
    return {
        code: make_movie(code, title=title, year=year, imdb_id=imdb)
        for code, title, year, imdb in listed
    }


@pytest.fixture
def upload(films, owner):
    """Upload a file as the owner, run its job, and return its entries."""

    def upload(content, name="ratings.csv", **options):
        content = content.encode() if isinstance(content, str) else content
        started = start_upload(user=owner, source=Source.from_bytes(name, content), **options)
        run_pending()
        started.job.refresh_from_db()
        assert (started.job.status, started.job.error) == ("done", "")
        return list(started.entries.all())

    return upload

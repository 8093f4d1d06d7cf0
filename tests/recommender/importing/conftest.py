import io

import pytest
from django.core.management import call_command

from recommender.models import Event


@pytest.fixture
def run(db, tmp_path):
    """Run import_events on a file with this text, and return what it said."""

    def run(text, *options, create_items=True):
        path = tmp_path / "events.csv"
        path.write_text(text, encoding="utf-8")
        out, said = io.StringIO(), io.StringIO()
        options += ("--create-items",) * create_items
        call_command("import_events", path, *options, stdout=out, stderr=said)
        assert not out.getvalue()
        return said.getvalue()

    return run


@pytest.fixture
def stored(db):
    """The visible events, oldest row first."""

    def stored(*fields):
        fields = fields or ("profile__outside_id", "item__key", "behaviour__name", "value", "time")
        rows = Event.objects.visible().order_by("id")
        return list(rows.values_list(*fields, flat=len(fields) == 1))

    return stored

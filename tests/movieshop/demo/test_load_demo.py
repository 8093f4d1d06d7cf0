import gzip
from functools import partial
from io import StringIO

import pytest
from django.core.management import CommandError, call_command

from movieshop.catalog.models import Movie
from movieshop.demo import loading
from movieshop.demo.audience import simulate
from recommender.models import Batch, Event, Job
from recommender.shortcuts import audience_is_simulated

pytestmark = pytest.mark.django_db

ITEMS = "item,title\na,Alpha\nb,Beta\n"
EVENTS = "user,item,behaviour,value,time\nu,a,rating,4,1700000000\n"


def load_demo(*arguments):
    said = StringIO()
    call_command("load_demo", *map(str, arguments), stderr=said)
    return said.getvalue()


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "items.csv").write_text(ITEMS)
    (tmp_path / "events.csv").write_text(EVENTS)
    return tmp_path


def test_the_simulated_demo_is_labelled_and_loads_once(django_assert_num_queries):
    assert not audience_is_simulated()
    assert "simulated audience" in load_demo()
    assert audience_is_simulated()
    assert Movie.objects.count() >= 360
    amelie = Movie.objects.get(code="amelie-2001")
    assert (amelie.title, amelie.directors.get().name) == ("Amélie", "Jean-Pierre Jeunet")
    assert Event.objects.visible().count() == Batch.objects.get().rows > 60_000
    assert not Job.objects.exists()
    with django_assert_num_queries(1):
        assert "already loaded" in load_demo()


def test_of_two_runs_that_start_together_one_loads(monkeypatch):
    small = partial(simulate, shoppers=3)

    def overtaken(now):
        monkeypatch.setattr(loading, "simulate", small)
        load_demo()
        return small(now=now)

    monkeypatch.setattr(loading, "simulate", overtaken)
    with pytest.raises(CommandError, match="Another run"):
        load_demo()
    assert Event.objects.count() == Batch.objects.get().rows


def test_a_shop_with_its_own_films_gets_no_simulated_data(make_movie):
    make_movie("ours")
    with pytest.raises(CommandError, match="films of its own"):
        load_demo()
    assert (Movie.objects.count(), Event.objects.count()) == (1, 0)


def test_a_folder_is_loaded_as_real_data(folder):
    load_demo("--data", folder)
    assert set(Movie.objects.values_list("title", flat=True)) == {"Alpha", "Beta"}
    assert Event.objects.visible().get().value == 4
    assert not audience_is_simulated()


def test_without_items_the_events_create_the_films(tmp_path):
    (tmp_path / "events.csv.gz").write_bytes(gzip.compress(EVENTS.encode()))
    load_demo("--data", tmp_path)
    assert Movie.objects.get().code == "a"


def test_a_second_run_keeps_the_owners_edits(folder):
    load_demo("--data", folder)
    Movie.objects.filter(code="a").update(title="Edited")
    assert "already loaded" in load_demo("--data", folder)
    assert Movie.objects.get(code="a").title == "Edited"


def test_a_folder_that_has_grown_adds_only_what_is_new(folder):
    load_demo("--data", folder)
    (folder / "events.csv").write_text(EVENTS + "u,b,view,1,1700000001\n")
    assert "1 added, 1 already there" in load_demo("--data", folder)


@pytest.mark.parametrize("row", ["u,a,rating,9,1700000001", "u,unlisted,view,1,1700000001"])
def test_a_bad_event_loads_nothing_and_names_its_line(folder, row):
    (folder / "events.csv").write_text(EVENTS + row)
    with pytest.raises(CommandError, match=r"events\.csv.*line 3"):
        load_demo("--data", folder)
    assert not Movie.objects.exists()


def test_a_folder_with_no_events_or_two_sets_is_refused(folder):
    (folder / "events.csv.gz").touch()
    for path in (folder, folder / "absent", folder / "items.csv"):
        with pytest.raises(CommandError, match=r"either events\.csv or"):
            load_demo("--data", path)

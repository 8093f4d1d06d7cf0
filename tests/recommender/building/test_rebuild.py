import errno
import time
from datetime import timedelta
from pathlib import Path

import pytest
from django.core.files.storage import FileSystemStorage
from django.core.management import CommandError
from django.db.models import F

from recommender.building import loading
from recommender.building.rebuild import queue_rebuild, rebuild, rebuild_if_due
from recommender.jobs import run_pending, sweep
from recommender.models import Batch, Behaviour, Build, Event, ItemClass, Job, State
from recommender.shortcuts import Outsider, recommend, record
from recommender.storage import build_storage
from tests.recommender.scenes import build, crowd, film, likes, load, run

pytestmark = pytest.mark.django_db

ROWS = likes(u="A", **crowd("fan", 3, "A B"))


class FullDisk(FileSystemStorage):
    def _save(self, name, content):
        Path(self.path(name)).write_bytes(content.read(100))
        raise OSError(errno.ENOSPC, "No space left on device")


def stored():
    return build_storage().listdir("")[1]


def served_by():
    return recommend(Outsider("u")).build


def once_at(fraction, action):
    """A progress callback that interrupts a rebuild."""
    waiting = [action]
    return lambda done, message: done >= fraction and waiting and waiting.pop()()


def test_a_build_reports_the_noise_keeps_the_raw_events_and_freezes_its_weights():
    load(ROWS)
    for behaviour, value in [("view", 1), ("view", 1), ("purchase", 1), ("purchase", 0)]:
        record(Outsider("u"), film("B"), behaviour, value)
    made = rebuild()
    dropped = {rule: n for rule, n in made.report["dropped"].items() if n}
    assert dropped == {"repeats": 1, "refunds": 1}
    assert Event.objects.count() == made.report["events"] == 11
    assert made.tables.get(name="overall").pairs == 2
    before = recommend(Outsider("u")).results
    Behaviour.objects.update(weight=0)
    State.revise()
    assert recommend(Outsider("u")).results == before


def test_an_imported_history_and_fifty_ratings_in_a_sitting_are_not_noise(owner):
    start = int(time.time()) - 1000
    load([("ann", f"F{n}", "rating", 4, start + n // 10) for n in range(600)])
    for n in range(50):
        record(owner, film(f"F{n}"), "rating", 4)
    report = rebuild().report
    assert report["preferences"] == 650
    assert not any(report["dropped"].values())


def test_an_unfinished_import_is_left_out():
    load(ROWS)
    load(likes(late="A B"))
    Batch.objects.filter(pk=Batch.objects.latest("id").pk).update(complete=False)
    assert rebuild().report["events"] == len(ROWS)


def test_every_event_is_read_once_across_chunks_and_gaps(monkeypatch):
    load(likes(**crowd("fan", 40, "A B")))
    Event.objects.filter(profile__outside_id__startswith="fan1").delete()
    monkeypatch.setattr(loading, "ROWS_PER_QUERY", 7)
    report = rebuild().report
    assert report["events"] == report["preferences"] == Event.objects.count() == 58


def test_of_two_overlapping_rebuilds_the_older_never_replaces_the_newer():
    load(ROWS)
    older = rebuild(progress=once_at(0.9, rebuild))
    assert older.published is None
    assert served_by() == Build.objects.first().pk > older.pk


def test_a_rebuild_queued_twice_and_delivered_during_its_run_makes_one_build(monkeypatch):
    load(ROWS)
    assert queue_rebuild() == queue_rebuild()
    again = once_at(0.5, run_pending)
    monkeypatch.setattr("recommender.building.rebuild.report", lambda job, *at: again(*at))
    run_pending()
    assert served_by() == Build.objects.get().pk


def test_a_worker_given_up_for_dead_leaves_the_build_to_its_successor(monkeypatch):
    def take_over():
        Job.objects.update(lease_until=F("lease_until") - timedelta(hours=1))
        sweep()
        run_pending()

    load(ROWS)
    queue_rebuild()
    stall = once_at(0.9, take_over)
    monkeypatch.setattr("recommender.building.rebuild.report", lambda job, *at: stall(*at))
    run_pending()
    made = Build.objects.get()
    assert (served_by(), stored(), made.tables.count()) == (made.pk, [made.file], 4)


def test_with_a_full_disk_the_live_build_goes_on_serving_and_staff_see_why(settings):
    live = build(ROWS)
    full = settings.STORAGES["recommender"] | {"BACKEND": f"{__name__}.FullDisk"}
    settings.STORAGES = settings.STORAGES | {"recommender": full}
    with pytest.raises(CommandError, match="No space left"):
        run("rebuild_recommender")
    job = queue_rebuild()
    run_pending()
    job.refresh_from_db()
    failed = Build.objects.first()
    assert failed.status == job.status == "failed"
    assert "No space left" in failed.problem
    assert (served_by(), stored()) == (live.pk, [live.file])


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (Path.unlink, "No such file"),
        (lambda path: path.write_bytes(path.read_bytes()[:100]), "cut short"),
        (lambda path: path.write_bytes(b""), "cut short"),
        (lambda path: path.write_bytes(b"RECBUILD\xff" + bytes(99)), "unknown format"),
    ],
)
@pytest.mark.parametrize("has_earlier", [True, False])
def test_an_unreadable_build_gives_way_and_is_replaced(spoil, cause, has_earlier, admin_client):
    load(ROWS)
    earlier = rebuild().pk if has_earlier else None
    spoilt = rebuild()
    assert served_by() == spoilt.pk
    spoil(Path(build_storage().path(spoilt.file)))
    shown = recommend(Outsider("u"))
    assert (shown.build, shown[0].key) == (earlier, "B")
    assert cause in Build.objects.get(pk=spoilt.pk).problem
    assert cause in admin_client.get("/admin/recommender/build/").text
    assert rebuild_if_due()
    run_pending()
    assert served_by() > spoilt.pk


def test_a_rebuild_is_due_at_first_when_old_and_after_an_import_that_it_missed():
    def is_queued():
        return bool(rebuild_if_due()) and rebuild_if_due() is None and run_pending() == 1

    load(ROWS)
    Batch.objects.update(complete=False)
    assert is_queued()
    assert not is_queued()
    Batch.objects.update(complete=True)
    assert is_queued()
    Build.objects.update(created=F("created") - timedelta(minutes=61))
    assert is_queued()


def test_a_failed_rebuild_is_tried_again_after_a_pause():
    Build.objects.create(status="failed")
    assert rebuild_if_due() is None
    Build.objects.update(created=F("created") - timedelta(minutes=11))
    assert rebuild_if_due()


def test_item_classes_follow_the_catalogue(make_movie):
    def classes():
        rebuild()
        return {c.name: [i.key for i in c.items.order_by("key")] for c in ItemClass.objects.all()}

    make_movie("A", genres=["Crime"], year=1995)
    make_movie("B", genres=["Crime", "Drama"])
    assert classes() == {"Crime": ["A", "B"], "Drama": ["B"], "1990s": ["A"]}
    film("B").delete()
    assert classes() == {"Crime": ["A"], "1990s": ["A"]}

import uuid
from datetime import timedelta

import pytest
from django.db.models import F

from recommender.building.pruning import MOST_NEVER_LIVE, prune_builds, prune_guests
from recommender.building.publishing import roll_back
from recommender.building.rebuild import rebuild
from recommender.models import Build, Job, Profile
from recommender.shortcuts import Outsider, record
from recommender.storage import build_storage

pytestmark = pytest.mark.django_db


def age(model, days):
    model.objects.update(created=F("created") - timedelta(days=days))


def test_old_builds_go_with_their_files_but_the_live_one_stays():
    live, _ = rebuild(), rebuild()
    roll_back()
    assert prune_builds() == 0
    age(Build, days=8)
    assert prune_builds() == 1
    assert Build.objects.get() == live
    assert build_storage().listdir("")[1] == [live.file]


def test_a_run_of_failures_pushes_out_neither_a_rollback_nor_a_running_build():
    earlier, _, running = rebuild(), rebuild(), Build.objects.create()
    Build.objects.bulk_create(Build(status="failed") for _ in range(30))
    assert prune_builds() == 30 - MOST_NEVER_LIVE
    assert Build.objects.get(status="building") == running
    assert roll_back() == earlier


def test_a_build_whose_process_died_is_shown_as_failed():
    Build.objects.create()
    age(Build, days=2)
    for status in ("failed", "running"):
        Build.objects.create(job=Job.objects.create(status=status))
    prune_builds()
    assert [build.status for build in Build.objects.all()] == ["building", "failed", "failed"]


def test_only_idle_guests_are_pruned(make_movie, owner):
    movie = make_movie("A")
    Profile.objects.bulk_create(Profile(guest=uuid.uuid4()) for _ in range(1200))
    idle, active = Profile.objects.all()[:2]
    for who in (idle, owner, Outsider("ann")):
        record(who, movie, "view", time=0)
    record(active, movie, "view")
    age(Profile, days=91)
    assert prune_guests() == 1199
    assert Profile.objects.count() == 3
    assert Profile.objects.get(guest__isnull=False) == active

from datetime import timedelta

import pytest
from django.core.management import call_command
from django.utils import timezone

from movieshop.celery import app
from recommender.building.rebuild import queue_rebuild
from recommender.models import Build, Job, State
from recommender.shortcuts import record

pytestmark = pytest.mark.django_db


def test_cron_alone_builds_once_and_prunes_once(owner, make_movie):
    record(owner, make_movie("heat"), "rating", 5)
    old = Job.objects.create(status="done", finished=timezone.now() - timedelta(days=365))
    Job.objects.update(created=old.finished)
    for _ in range(2):
        call_command("run_recommender_jobs")
    assert State.objects.get().live == Build.objects.get()
    assert sorted(Job.objects.values_list("kind", "status")) == [
        ("recommender.building.rebuild.rebuild_job", "done"),
        ("recommender.upkeep.prune", "done"),
    ]


def test_cron_finishes_the_job_of_a_dead_worker():
    lost = queue_rebuild()
    Job.objects.update(status="running", attempts=1, lease_until=timezone.now())
    call_command("run_recommender_jobs")
    lost.refresh_from_db()
    assert (lost.status, lost.attempts) == ("done", 2)


def test_every_scheduled_task_exists_and_runs():
    app.loader.import_default_modules()
    for entry in app.conf.beat_schedule.values():
        assert app.tasks[entry["task"]].apply(throw=True).successful()

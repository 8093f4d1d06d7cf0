"""A shared rebuild, in one process. tests/processes/test_scale_out.py has real workers."""

from datetime import timedelta

import pytest
from django.core.management import CommandError
from django.utils import timezone

from recommender.building import sharing
from recommender.building.pruning import prune_builds
from recommender.building.publishing import live_build
from recommender.building.rebuild import queue_rebuild, rebuild
from recommender.jobs import LeaseLost, run_pending, sweep
from recommender.models import Build, Job
from recommender.shortcuts import Outsider, record
from recommender.storage import build_storage
from tests.recommender.building.comparing import assert_same_model
from tests.recommender.scenes import build, film, run, two_tastes


@pytest.fixture
def alone(make_movie, settings):
    """A build made without sharing. Later ones are shared."""
    made = build([*two_tastes(make_movie), ("ann", "W0", "tag", None, None, "desert")])
    settings.RECOMMENDER = settings.RECOMMENDER | {"WORKERS": 3}
    return made


def leftovers():
    files = [name for name in build_storage().listdir("")[1] if not name.endswith(".build")]
    return [*files, *Job.objects.filter(kind__endswith="make_part")]


def cut_off_halfway(monkeypatch):
    """Run a queued rebuild until half of its parts are done."""

    def report(job, done, message):
        if done > 0.5:
            raise LeaseLost

    queue_rebuild()
    with monkeypatch.context() as patch:
        patch.setattr("recommender.building.rebuild.report", report)
        sharing.run_next()
    assert leftovers()


def test_with_no_other_worker_the_model_is_the_same_and_nothing_is_left(alone):
    shared = rebuild(refit=True)
    assert live_build() == shared
    assert {"table:overall:2", "factors"} < set(shared.report["parts"])
    assert_same_model(alone, shared)
    assert not leftovers()


def test_an_empty_shop_can_be_shared(db, settings):
    settings.RECOMMENDER = settings.RECOMMENDER | {"WORKERS": 2}
    assert rebuild().published


def test_the_coordinator_leaves_other_jobs_to_others(alone):
    waiting = queue_rebuild()
    rebuild()
    assert Job.objects.get(status="queued") == waiting


def test_the_next_coordinator_goes_on_with_the_same_events_and_finished_parts(alone, monkeypatch):
    cut_off_halfway(monkeypatch)
    finished = sharing.SharedWork(Build.objects.first()).ledger()
    record(Outsider("latecomer"), film("W0"), "purchase")
    Job.objects.filter(status="running").update(lease_until=timezone.now() - timedelta(seconds=1))
    sweep()
    run_pending()
    resumed = Build.objects.exclude(pk=alone.pk).get()
    assert live_build() == resumed
    assert finished
    assert finished.items() < resumed.report["parts"].items()
    assert resumed.report["events"] == alone.report["events"]
    assert not leftovers()


def test_pruning_clears_the_work_of_a_rebuild_only_once_it_is_given_up(alone, monkeypatch):
    cut_off_halfway(monkeypatch)
    before = leftovers()
    prune_builds()
    assert leftovers() == before
    Job.objects.filter(status="running").update(status="failed")
    prune_builds()
    assert not leftovers()


def test_a_worker_with_a_storage_of_its_own_fails_the_build_with_that_reason(
    alone, monkeypatch, settings, tmp_path
):
    def run_elsewhere(among, run_next=sharing.run_next):
        usual = settings.STORAGES
        own = usual["recommender"] | {"OPTIONS": {"location": tmp_path}}
        settings.STORAGES = usual | {"recommender": own}
        ran = run_next(among)
        settings.STORAGES = usual
        return ran

    monkeypatch.setattr(sharing, "run_next", run_elsewhere)
    with pytest.raises(CommandError, match="same storage"):
        run("rebuild_recommender")
    assert "same storage" in Build.objects.get(status="failed").problem
    assert live_build() == alone
    assert not leftovers()

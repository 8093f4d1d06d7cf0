"""A rebuild shared between two real workers that have no folder in common."""

import signal
import time
from collections import Counter

import pytest
from django.utils import timezone

from recommender.building.publishing import live_build
from recommender.building.rebuild import rebuild
from recommender.models import Build, Job
from recommender.storage import build_storage
from tests.processes.machines import queue_rebuild, start_servers, start_worker
from tests.processes.shop import wait_until
from tests.recommender.building.comparing import assert_same_tables

pytestmark = pytest.mark.processes

WORKERS = ("coordinator", "helper")
parts = Job.objects.filter(kind__endswith="make_part")


@pytest.fixture
def machines(postgresql, shop, settings):
    """The shop with its servers, and a live build that one process made alone."""
    settings.STORAGES = settings.STORAGES | {"recommender": start_servers(shop)}
    settings.RECOMMENDER = settings.RECOMMENDER | {"THREADS": 1}
    rebuild()
    shop.environment["REBUILD_WORKERS"] = "2"
    return shop


def start_rebuild(shop):
    """Each worker is named after its role. The frozen bucket holds up one until both are there."""
    start_worker(shop, "coordinator")
    shop.processes["s3"].send_signal(signal.SIGSTOP)
    job_id = queue_rebuild(shop)
    wait_until(Job.objects.filter(pk=job_id, status="running").exists)
    start_worker(shop, "helper")
    shop.processes["s3"].send_signal(signal.SIGCONT)
    return job_id


def finished_build(job_id):
    wait_until(Job.objects.filter(pk=job_id, status__in=["done", "failed"]).exists, seconds=400)
    job = Job.objects.get(pk=job_id)
    assert job.status == "done", job.error
    assert live_build() == Build.objects.get(job=job)
    return live_build()


def pid_in(entry):
    return int(entry["worker"].rpartition(":")[2])


def assert_nothing_is_left(shop):
    assert not parts.exists()
    assert all(name.endswith(".build") for name in build_storage().listdir("")[1])
    for name in WORKERS:
        assert not list((shop.logs / name).rglob("*.work"))


def test_two_workers_make_the_same_tables_as_one(machines):
    alone = live_build()
    shared = finished_build(start_rebuild(machines))
    makers = {pid_in(entry) for entry in shared.report["parts"].values()}
    assert makers == {machines.processes[name].pid for name in WORKERS}
    assert_same_tables(alone, shared)
    assert_nothing_is_left(machines)


@pytest.mark.parametrize("victim", WORKERS)
def test_a_killed_worker_costs_only_the_part_in_its_hands(machines, victim):
    def statuses():
        return Counter(parts.values_list("status", flat=True))

    alone, job_id = live_build(), start_rebuild(machines)
    # With the bucket frozen, neither worker can hand in the part that it has, or takes next.
    wait_until(lambda: statuses()["done"])
    machines.processes["s3"].send_signal(signal.SIGSTOP)
    wait_until(lambda: statuses()["running"] == 2 and still(statuses))
    machines.kill(victim)
    machines.processes["s3"].send_signal(signal.SIGCONT)
    wait_until(lambda: (now := statuses())["running"] == 1 and not now["queued"])
    lost = parts.get(status="running").arguments["part"]
    assert live_build() == alone

    # As if the victim's leases had run out.
    held = parts if victim == "helper" else Job.objects.all()
    held.filter(status="running").update(lease_until=timezone.now())
    if victim == "coordinator":
        machines.start("beat")
    shared = finished_build(job_id)
    tries = {name: entry["tries"] for name, entry in shared.report["parts"].items()}
    assert tries == dict.fromkeys(tries, 1) | {lost: 2}
    assert Build.objects.first() == shared
    assert shared.pk == alone.pk + 1
    assert_same_tables(alone, shared)
    assert_nothing_is_left(machines)


def still(read):
    """Whether a value stays the same for long enough that no worker is between two parts."""
    before = read()
    time.sleep(1)
    return read() == before

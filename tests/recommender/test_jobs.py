import threading
import time
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest
from django.db import OperationalError, connection, transaction
from django.utils import timezone

from recommender import jobs
from recommender.jobs import Job, enqueue, job, report, run_pending, sweep, worker_seen

pytestmark = pytest.mark.django_db

#: What the job `act` does, set by each test.
script = {}


@job
def add(job, *, left, right):
    report(job, 0.5, "Adding")
    return left + right


@job
def act(job):
    return script["act"](job)


def run_act(action):
    script["act"] = action
    queued = enqueue(act)
    run_pending()
    queued.refresh_from_db()
    return queued


def expire_leases():
    Job.objects.update(lease_until=timezone.now() - timedelta(seconds=1))


def run_in_thread(_=None):
    try:
        return run_pending()
    finally:
        connection.close()


def test_a_job_keeps_its_result_and_last_message():
    queued = enqueue(add, left=1, right=2)
    assert run_pending() == 1
    queued.refresh_from_db()
    assert (queued.status, queued.result, queued.message) == ("done", 3, "Adding")


def test_only_an_identical_waiting_job_is_joined():
    first = enqueue(add, left=1, right=2)
    assert enqueue(add, right=2, left=1) == first
    assert enqueue(add, left=1, right=3) != first
    run_pending()
    assert enqueue(add, left=1, right=2) != first


def test_a_caller_can_run_only_some_of_the_jobs():
    first, second = (enqueue(add, left=left, right=0) for left in (1, 2))
    among = Job.objects.filter(pk=second.pk)
    assert [jobs.run_next(among), jobs.run_next(among)] == [True, False]
    assert Job.objects.get(status="queued") == first


def test_a_job_queued_while_its_twin_runs_waits_for_it():
    def queue_twin(job):
        script["act"] = lambda job: "second"
        enqueue(act)
        return run_pending()

    assert run_act(queue_twin).result == 0
    assert Job.objects.first().result == "second"


def test_a_function_that_is_not_registered_is_neither_queued_nor_run():
    with pytest.raises(TypeError, match="@job"):
        enqueue(expire_leases)
    forged = Job.objects.create(kind="builtins.repr")
    run_pending()
    forged.refresh_from_db()
    assert (forged.status, forged.error) == ("failed", "builtins.repr is not a registered job.")


@pytest.mark.parametrize(
    ("action", "cause"), [(lambda job: 1 / 0, "division by zero"), (lambda job: {1}, "JSON")]
)
def test_a_failure_is_kept_and_not_retried(action, cause):
    failed = run_act(action)
    expire_leases()
    assert (failed.status, sweep()) == ("failed", 0)
    assert cause in failed.error


def test_a_database_outage_is_retried_a_bounded_number_of_times():
    def outage(job):
        raise OperationalError("the server is restarting")

    queued = run_act(outage)
    for _ in range(jobs.MAX_ATTEMPTS + 2):
        expire_leases()
        sweep()
        run_pending()
    queued.refresh_from_db()
    assert (queued.status, queued.attempts) == ("failed", jobs.MAX_ATTEMPTS)


@pytest.mark.parametrize(("attempts", "status"), [(1, "queued"), (jobs.MAX_ATTEMPTS, "failed")])
def test_the_sweep_requeues_a_lost_job_until_its_attempts_are_spent(attempts, status):
    Job.objects.create(status="running", attempts=attempts, lease_until=timezone.now() + jobs.LEASE)
    assert sweep() == 0
    expire_leases()
    sweep()
    assert Job.objects.get().status == status


@pytest.mark.parametrize("reports", [True, False])
def test_a_worker_given_up_for_dead_cannot_overwrite_its_successor(reports):
    def stall(job):
        script["act"] = lambda job: "successor"
        expire_leases()
        sweep()
        run_pending()
        if reports:
            report(job, 0.9)
            pytest.fail("the stalled worker went on")
        return "stalled"

    assert run_act(stall).result == "successor"


def test_a_worker_is_seen_when_it_looks_for_jobs():
    assert worker_seen() is None
    before = timezone.now()
    run_pending()
    assert worker_seen() >= before


def test_the_heartbeat_keeps_a_long_job_from_the_sweep(transactional_db, monkeypatch):
    monkeypatch.setattr(jobs, "HEARTBEAT_SECONDS", 0.02)

    def outlast_the_lease(job):
        expire_leases()
        time.sleep(1)
        return sweep()

    assert run_act(outlast_the_lease).result == 0


def test_competing_workers_run_each_job_once(transactional_db):
    for number in range(30):
        enqueue(add, left=number, right=0)
    with ThreadPoolExecutor(4) as pool:
        assert sum(pool.map(run_in_thread, range(4))) == 30
    assert set(Job.objects.values_list("status", "attempts")) == {("done", 1)}


def test_a_joined_job_sees_the_change_it_was_joined_for(transactional_db, django_user_model):
    script["act"] = lambda job: django_user_model.objects.count()
    enqueue(act)
    worker = threading.Thread(target=run_in_thread)
    with transaction.atomic():
        django_user_model.objects.create_user("late")
        enqueue(act)
        worker.start()
        time.sleep(0.3)
    worker.join()
    assert Job.objects.get().result == 1

import threading
from datetime import timedelta

import pytest
from django.db import OperationalError, connection
from django.utils import timezone

from campaigns.jobs import leases, shifts, workers
from campaigns.models.job import Chunk, Job, Worker
from campaigns.services.errors import Conflict, TooMany
from campaigns.services.lab import job_kinds, jobs, simulations
from campaigns.services.lab.job_kinds import work_of
from rules.errors import BadInput
from rules.scenario import read_scenario
from tests.support.jobs import FIREFIGHT, VOLLEY, finish_all, in_process, trials_for
from tests.support.processes import free_port, wait_for


class Roll:
    """A second kind of job, whose result shows which chunks were merged, and in what order."""

    def __init__(self, inputs):
        self.chunks = inputs["chunks"]

    def chunk_count(self):
        return self.chunks

    def run(self, index):
        return [index]

    def merge(self, tally, output):
        return tally + output

    def summarise(self, tally):
        return {"called": tally}


@pytest.fixture
def roll(alice, monkeypatch):
    monkeypatch.setitem(job_kinds.KINDS, "roll", Roll)
    return lambda chunks: jobs.submit(alice, "roll", "Roll call", {"chunks": chunks})


def fresh(job):
    return Job.objects.get(pk=job.pk)


def deliver(lease):
    leases.deliver(
        lease, work_of(lease.job.kind, lease.job.inputs), [[index] for index in lease.indexes], seconds=60
    )


def let_leases_run_out():
    Chunk.objects.update(renewed_at=timezone.now() - 2 * leases.LEASE)
    leases.requeue_expired()


@pytest.mark.parametrize("scenario", [VOLLEY, FIREFIGHT], ids=["volley", "firefight"])
def test_a_job_gives_the_same_result_as_simulating_in_process(alice, scenario):
    trials = trials_for(scenario, 3)
    job = simulations.start(alice, read_scenario(scenario), trials, 7)
    finish_all()
    assert jobs.result_of(fresh(job)) == in_process(scenario, trials, 7)
    assert (fresh(job).status, fresh(job).progress, Chunk.objects.count()) == ("done", 1, 0)


def test_chunks_are_merged_in_order_whoever_finishes_first(roll):
    job = roll(3)
    first, second, third = (leases.take(name) for name in "abc")
    assert leases.take("d") is None
    deliver(third)
    assert jobs.result_of(fresh(job)) is None
    deliver(first)
    assert (jobs.result_of(fresh(job)), fresh(job).status) == ({"called": [0]}, "running")
    deliver(second)
    assert (jobs.result_of(fresh(job)), fresh(job).status) == ({"called": [0, 1, 2]}, "done")


def test_a_chunk_that_is_run_twice_counts_once(roll):
    job = roll(3)
    slow = leases.take("slow")
    let_leases_run_out()
    again = leases.take("quick")
    assert again.indexes == slow.indexes
    deliver(again)
    deliver(slow)
    finish_all()
    assert jobs.result_of(fresh(job)) == {"called": [0, 1, 2]}


def test_a_lease_that_is_renewed_is_not_requeued(roll):
    roll(1)
    lease = leases.take("a")
    Chunk.objects.update(renewed_at=timezone.now() - 2 * leases.LEASE)
    leases.renew(lease)
    leases.requeue_expired()
    assert leases.take("b") is None


def test_a_worker_renews_its_lease_while_a_long_chunk_runs(transactional_db, roll, monkeypatch):
    def run(self, index):
        leased = Chunk.objects.get().renewed_at
        return [wait_for(lambda: Chunk.objects.get().renewed_at > leased, "a renewal")]

    monkeypatch.setattr(leases, "LEASE", timedelta(seconds=0.2))
    monkeypatch.setattr(Roll, "run", run)
    job = roll(1)
    finish_all()
    assert jobs.result_of(fresh(job)) == {"called": [True]}


def test_racing_workers_run_every_chunk_once(transactional_db, roll, monkeypatch):
    def work(name):
        while shifts.work_a_shift(name, work_of):
            pass
        connection.close()

    ran = []
    monkeypatch.setattr(leases, "MAX_BATCH", 2)
    monkeypatch.setattr(Roll, "run", lambda self, index: ran.append(index) or [index])
    job = roll(60)
    threads = [threading.Thread(target=work, args=(name,)) for name in "abcd"]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert jobs.result_of(fresh(job))["called"] == sorted(ran) == list(range(60))


def test_a_small_job_does_not_wait_for_a_large_one(roll):
    large, small = roll(1000), roll(1)
    assert [leases.take("a").job, leases.take("a").job] == [large, small]


def test_a_chunk_that_keeps_killing_its_worker_fails_the_job(roll):
    job = roll(2)
    for _ in range(leases.MAX_LOSSES):
        assert leases.take("doomed").indexes == [0]
        let_leases_run_out()
    assert fresh(job).status == "failed"
    assert "stopped 5 times" in fresh(job).error


def test_a_worker_that_is_asked_to_stop_costs_the_job_nothing(roll):
    job = roll(1)
    for _ in range(leases.MAX_LOSSES + 1):
        leases.take("polite")
        leases.give_back("polite")
    finish_all()
    assert fresh(job).status == "done"


@pytest.mark.parametrize(
    ("error", "cause"),
    [(BadInput("attack", "is too large"), "attack: is too large"), (KeyError(1), "KeyError")],
)
def test_a_job_that_fails_says_why(roll, monkeypatch, error, cause):
    def run(self, index):
        raise error

    monkeypatch.setattr(Roll, "run", run)
    job = roll(2)
    finish_all()
    assert fresh(job).status == "failed"
    assert cause in fresh(job).error


def test_no_number_of_database_outages_fails_the_job(transactional_db, roll, monkeypatch):
    def lost(*_):
        raise OperationalError

    job = roll(2)
    with monkeypatch.context() as patch:
        patch.setattr(leases, "deliver", lost)
        for _ in range(leases.MAX_LOSSES + 1):
            with pytest.raises(OperationalError):
                finish_all()
            wait_for(lambda: all(t.name != "excuse" for t in threading.enumerate()), "the worker's excuse")
            let_leases_run_out()
    finish_all()
    assert jobs.result_of(fresh(job)) == {"called": [0, 1]}


def test_cancelling_keeps_the_result_so_far_and_takes_no_more(alice, roll):
    job = roll(5)
    deliver(leases.take("a"))
    late = leases.take("a")
    jobs.cancel(alice, "roll", job.pk)
    deliver(late)
    assert leases.take("a") is None
    assert (jobs.result_of(fresh(job)), fresh(job).status) == ({"called": [0]}, "cancelled")


def test_a_finished_job_cannot_be_cancelled(alice, roll):
    job = roll(1)
    finish_all()
    with pytest.raises(Conflict):
        jobs.cancel(alice, "roll", job.pk)


def test_a_job_may_be_deleted_under_a_worker(alice, roll):
    job = roll(2)
    lease = leases.take("a")
    jobs.delete(alice, "roll", job.pk)
    deliver(lease)
    assert not Job.objects.exists()


def test_the_quota_counts_one_players_unfinished_jobs(alice, bob, roll):
    first, *_ = [roll(1) for _ in range(jobs.MAX_ACTIVE)]
    with pytest.raises(TooMany, match="at most 10"):
        roll(1)
    assert jobs.submit(bob, "roll", "Bob's", {"chunks": 1}).is_active
    jobs.cancel(alice, "roll", first.pk)
    assert roll(1).is_active


def test_a_worker_that_has_gone_quiet_counts_as_absent(roll):
    job = roll(1)
    workers.sign_in("one", 2)
    assert not jobs.lacks_worker(job)
    Worker.objects.update(seen_at=timezone.now() - 2 * workers.PRESUMED_GONE)
    assert jobs.lacks_worker(job)


def test_a_job_is_accepted_while_redis_is_down(roll, settings, django_capture_on_commit_callbacks, caplog):
    settings.REDIS_URL = f"redis://127.0.0.1:{free_port()}/0"
    workers.sign_in("one", 1)
    with django_capture_on_commit_callbacks(execute=True):
        assert roll(1).status == "queued"
    wait_for(lambda: "Could not wake" in caplog.text, "the warning")

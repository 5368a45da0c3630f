"""Jobs on real workers, behind a real server."""

import contextlib
import sqlite3
import subprocess

import psutil
import pytest

from tests.support.jobs import FIREFIGHT, VOLLEY, in_process, trials_for
from tests.support.processes import COMMAND, environment, free_port, kill_family, listening, wait_for


class Lab:
    def __init__(self, server):
        self.server = server
        self.token = server.token("alice")

    def start(self, scenario, trials):
        body = {"scenario": scenario, "trials": trials, "seed": 5}
        status, job = self.server.request("/api/v1/simulations/", body, token=self.token)
        assert status == 202, job
        return f"/api/v1/simulations/{job['id']}/"

    def read(self, path):
        return self.server.request(path, token=self.token)[1]

    def result(self, path):
        wait_for(lambda: self.read(path)["finished_at"], "the job to end")
        return self.read(path)["result"]

    def column(self, query):
        with contextlib.closing(sqlite3.connect(self.server.data_dir / "fluffhammer.sqlite3")) as database:
            return [row[0] for row in database.execute(query)]

    def kill_a_lease_holder(self):
        [holder, *_] = wait_for(
            lambda: self.column("SELECT holder FROM campaigns_chunk WHERE holder != ''"), "a lease"
        )
        psutil.Process(int(holder.rpartition(":")[2])).kill()


@pytest.fixture
def spawn():
    started = []

    def start(command, **options):
        started.append(
            subprocess.Popen(command, stdout=subprocess.DEVNULL, start_new_session=True, **options)
        )
        return started[-1]

    yield start
    for process in started:
        kill_family(process)


@pytest.mark.parametrize(
    ("arguments", "cause"), [((), "REDIS_URL: is not set"), (("--concurrency", "0"), "--concurrency: use a")]
)
def test_a_worker_that_cannot_start_says_why(cli, arguments, cause):
    refused = cli("worker", *arguments)
    assert (refused.returncode, refused.stderr.startswith(cause)) == (2, True)


@pytest.mark.posix
def test_the_embedded_worker_is_quiet_and_being_killed_changes_no_result(server):
    lab = Lab(server.start())
    assert lab.result(lab.start(VOLLEY, 5000)) == in_process(VOLLEY, 5000, 5)
    assert server.output.endswith("Press Ctrl+C to stop.\n")
    trials = trials_for(FIREFIGHT, 10)
    path = lab.start(FIREFIGHT, trials)
    lab.kill_a_lease_holder()
    expected = in_process(FIREFIGHT, trials, 5)
    assert lab.result(path) == expected
    server.stop()
    assert len(lab.column("SELECT name FROM campaigns_worker")) <= 1  # The killed one could not sign out.


@pytest.mark.posix
@pytest.mark.redis
def test_jobs_on_redis_outlast_the_loss_of_a_worker_and_of_redis(server, spawn, tmp_path):
    def start_redis():
        process = spawn(
            ["redis-server", "--bind", "127.0.0.1", "--port", str(port), "--save", ""], cwd=tmp_path
        )
        wait_for(lambda: listening(port), "Redis to start")
        return process

    port = free_port()
    redis = start_redis()
    lab = Lab(server.start(REDIS_URL=f"redis://127.0.0.1:{port}/0"))
    trials = trials_for(FIREFIGHT, 10)
    path = lab.start(FIREFIGHT, trials)
    assert "No worker" in lab.read(path)["warning"]
    env = environment(server.data_dir, **server.variables)
    worker = spawn([*COMMAND, "worker", "--concurrency", "2"], env=env)
    lab.kill_a_lease_holder()
    expected = in_process(FIREFIGHT, trials, 5)
    assert lab.result(path) == expected

    redis.kill()
    wait_for(lambda: not lab.read(path)["workers"], "the worker to miss Redis")
    path = lab.start(VOLLEY, 5000)
    assert "No worker" in lab.read(path)["warning"]
    start_redis()
    assert lab.result(path) == in_process(VOLLEY, 5000, 5)

    worker.terminate()
    assert (worker.wait(30), lab.read(path)["workers"]) == (0, 0)


def test_a_worker_finishes_jobs_where_children_are_spawned(server, spawn, redis_url):
    lab = Lab(server.start(REDIS_URL=redis_url))
    code = "import billiard, fluffhammer.cli as cli; billiard.set_start_method('spawn'); cli.main(['worker'])"
    spawn([COMMAND[0], "-c", code], env=environment(server.data_dir, **server.variables))
    assert lab.result(lab.start(VOLLEY, 5000)) == in_process(VOLLEY, 5000, 5)

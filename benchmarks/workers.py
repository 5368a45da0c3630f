"""One large job on a real Redis, with two workers against one. It needs two idle cores and redis-server.

Give another number of trials as the argument for a quicker run.
"""

import os
import signal
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from datetime import datetime
from pathlib import Path
from typing import Any

from tests.support.processes import COMMAND, Server, environment, redis_server, wait_for

from .scenarios import FIREFIGHT
from .timing import machine, report

TRIALS = 400_000_000
JOBS = "/api/v1/simulations/"
POLL_SECONDS = 0.5
"""Seldom, since the server answers on the cores that the workers are using."""


@contextmanager
def _worker(server: Server) -> Iterator[None]:
    with subprocess.Popen(
        [*COMMAND, "worker", "--concurrency", "1"],
        env=environment(server.data_dir, **server.variables),
        stdout=subprocess.DEVNULL,
        start_new_session=True,
    ) as process:
        try:
            yield
        finally:
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)


def _job(server: Server, token: str, trials: int) -> dict[str, Any]:
    """The job, once it has ended."""
    status, job = server.request(JOBS, {"scenario": FIREFIGHT, "trials": trials, "seed": 1}, token=token)
    if status != 202:
        raise RuntimeError(f"The job was refused: {job}")
    path = f"{JOBS}{job['id']}/"
    if not job["workers"]:
        wait_for(lambda: server.request(path, token=token)[1]["workers"], "a worker to start")
    while not job["finished_at"]:
        time.sleep(POLL_SECONDS)
        job = server.request(path, token=token)[1]
        if not job["finished_at"] and not job["workers"]:
            raise RuntimeError("The workers have gone.")
    if job["status"] != "done":
        raise RuntimeError(f"The job did not finish: {job}")
    return dict(job)


def _measure(server: Server, token: str, trials: int, workers: int) -> tuple[float, object]:
    """By the clock, from the job's being accepted to its end. Starting the workers is left out."""
    wait_for(lambda: _job(server, token, 1)["workers"] == workers, "the workers to start")
    job = _job(server, token, trials)
    taken = datetime.fromisoformat(job["finished_at"]) - datetime.fromisoformat(job["created_at"])
    report(f"{trials:,} firefights, workers: {workers}", taken.total_seconds(), "s")
    return taken.total_seconds(), job["result"]


def main(arguments: list[str]) -> int:
    print(machine())
    trials = int(arguments[0]) if arguments else TRIALS
    with (
        tempfile.TemporaryDirectory() as folder,
        redis_server(folder) as url,
        closing(Server(Path(folder))) as server,
    ):
        token = server.start(REDIS_URL=url).token("benchmark")
        with _worker(server):
            alone, first = _measure(server, token, trials, 1)
            with _worker(server):
                together, second = _measure(server, token, trials, 2)
    print("The results are the same, bit for bit." if first == second else "The results DIFFER.")
    met = report("Two workers are faster by", alone / together, "x", at_least=1.7)
    return 0 if met and first == second else 1


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))

"""Processes that `serve` starts. Each watches a pipe to it, so none outlives it, even when it is killed."""

import contextlib
import logging
import multiprocessing
import os
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Iterator

LIFELINE = "FLUFFHAMMER_LIFELINE"
GRACE_SECONDS = 3
MAX_PAUSE_SECONDS = 30

logger = logging.getLogger(__name__)


def end_with_parent() -> None:
    """Does nothing in a process that `serve` did not start."""
    if parent := multiprocessing.parent_process():
        _exit_after(parent.join)
    elif os.environ.pop(LIFELINE, None):
        _exit_after(lambda: os.read(sys.stdin.fileno(), 1))


def _exit_after(wait: Callable[[], object]) -> None:
    def watch() -> None:
        wait()
        os._exit(1)  # Safe at any moment: every write is one transaction, and a job's chunks are leased.

    threading.Thread(target=watch, name="lifeline", daemon=True).start()


@contextlib.contextmanager
def embedded_worker() -> Iterator[None]:
    stopping = threading.Event()
    keeper = threading.Thread(target=_keep_working, args=(stopping,), name="worker-keeper", daemon=True)
    keeper.start()
    try:
        yield
    finally:
        stopping.set()
        keeper.join()


def _keep_working(stopping: threading.Event) -> None:
    pause = 0.5
    while not stopping.is_set():
        started = time.monotonic()
        try:
            ending = f"status {_work(stopping)}"
        except OSError as error:
            ending = str(error)
        if not stopping.is_set():
            pause = 1 if time.monotonic() - started > MAX_PAUSE_SECONDS else min(pause * 2, MAX_PAUSE_SECONDS)
            logger.warning("The simulation worker stopped (%s). It starts again in %g s.", ending, pause)
            stopping.wait(pause)


def _work(stopping: threading.Event) -> int:
    with subprocess.Popen(
        # Our own import path, so that it runs this very code whatever the working folder holds.
        [sys.executable, "-P", "-m", "fluffhammer", "worker", "--embedded"],
        env=os.environ | {LIFELINE: "1", "PYTHONPATH": os.pathsep.join(sys.path)},
        stdin=subprocess.PIPE,
        # Ctrl+C goes to `serve` alone, which stops it in turn. Not a session of its own, as Linux would then
        # give it an even share of the processor, however nice it is.
        process_group=0,
    ) as worker:
        while worker.poll() is None and not stopping.wait(0.2):
            pass
        worker.terminate()
        try:
            return worker.wait(GRACE_SECONDS)
        except subprocess.TimeoutExpired:
            worker.kill()
            return worker.wait()

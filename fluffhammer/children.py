"""Processes that `serve` starts. Each watches a pipe to it, so none outlives it, even when it is killed."""

import contextlib
import logging
import multiprocessing
import os
import signal
import socket
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Iterator
from functools import partial

WATCH_PARENT = "FLUFFHAMMER_LIFELINE"
GRACE_SECONDS = 3
MAX_PAUSE_SECONDS = 30

logger = logging.getLogger(__name__)

Child = Callable[[threading.Event], int | None]
"""Runs a process until it ends or the event is set, and returns its exit status."""


def end_with_parent() -> None:
    """Makes this process end when `serve` does. It does nothing if `serve` did not start it."""
    if parent := multiprocessing.parent_process():
        _exit_after(parent.join)
    elif os.environ.pop(WATCH_PARENT, None):
        # On Windows, importing NumPy hangs while another thread reads standard input. So the pipe moves.
        pipe = os.dup(0)
        with open(os.devnull) as nothing:
            os.dup2(nothing.fileno(), 0)
        _exit_after(partial(os.read, pipe, 1))


def _exit_after(wait: Callable[[], object]) -> None:
    def watch() -> None:
        wait()
        os._exit(1)  # Safe at any moment: every write is one transaction, and a job's chunks are leased.

    threading.Thread(target=watch, name="lifeline", daemon=True).start()


def exit_on_signals() -> None:
    """Makes a request to stop raise SystemExit, so that it unwinds as Ctrl+C does. nohup is respected."""
    for name in ("SIGINT", "SIGTERM", "SIGHUP", "SIGBREAK"):
        number = getattr(signal, name, None)
        if number and (name != "SIGHUP" or signal.getsignal(number) != signal.SIG_IGN):
            signal.signal(number, lambda *_: sys.exit(0))


@contextlib.contextmanager
def kept_running(name: str, child: Child) -> Iterator[None]:
    stopping = threading.Event()
    keeper = threading.Thread(
        target=_restart_until_stopped, args=(name, child, stopping), name="keeper", daemon=True
    )
    keeper.start()
    try:
        yield
    finally:
        stopping.set()
        keeper.join()


def _restart_until_stopped(name: str, child: Child, stopping: threading.Event) -> None:
    pause = 0.5
    while not stopping.is_set():
        started = time.monotonic()
        try:
            ending = f"status {child(stopping)}"
        except OSError as error:
            ending = str(error)
        if not stopping.is_set():
            pause = 1 if time.monotonic() - started > MAX_PAUSE_SECONDS else min(pause * 2, MAX_PAUSE_SECONDS)
            logger.warning("%s stopped (%s). It starts again in %g s.", name, ending, pause)
            stopping.wait(pause)


def embedded_worker(stopping: threading.Event) -> int:
    with subprocess.Popen(
        # Our own import path, so that it runs this very code whatever the working folder holds.
        [sys.executable, "-P", "-m", "fluffhammer", "worker", "--embedded"],
        env=os.environ | {WATCH_PARENT: "1", "PYTHONPATH": os.pathsep.join(sys.path)},
        stdin=subprocess.PIPE,
        # Ctrl+C goes to `serve` alone, which stops it in turn. Not a session of its own, as Linux would then
        # give it an even share of the processor, despite its low priority.
        process_group=0 if os.name == "posix" else None,
        creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
    ) as worker:
        while worker.poll() is None and not stopping.wait(0.2):
            pass
        worker.terminate()
        try:
            return worker.wait(GRACE_SECONDS)
        except subprocess.TimeoutExpired:
            worker.kill()
            return worker.wait()


def web_process(listener: socket.socket, stopping: threading.Event) -> int | None:
    """Runs one more server on the same port. It is spawned, as forking is unsafe once threads run."""
    process = multiprocessing.get_context("spawn").Process(target=_serve, args=(listener,))
    process.start()
    while process.is_alive() and not stopping.wait(0.2):
        pass
    process.terminate()
    process.join(GRACE_SECONDS)
    process.kill()
    process.join()
    return process.exitcode


def _serve(listener: socket.socket) -> None:
    end_with_parent()
    exit_on_signals()
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # `serve` gets Ctrl+C too, and stops this in turn.
    from . import boot

    boot.setup()
    from . import server

    server.serve(listener)

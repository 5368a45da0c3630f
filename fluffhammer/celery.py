"""The Celery worker: on Redis, or embedded, on a broker in its own memory. Django must be set up first."""

import os
import signal
import threading
import warnings
from importlib import import_module
from typing import Any

from celery import Celery, bootsteps, signals
from celery.worker import state
from django.db import connections

from campaigns.jobs.workers import QUEUE, process_name
from campaigns.tasks import Sweep

SWEEP_SECONDS = 0.25
NICENESS = 10
# Workers share nothing but the database, so they have no need to talk to each other.
WITHOUT_PEERS = {"without_gossip": True, "without_mingle": True, "without_heartbeat": True}


def work_on_redis(url: str, concurrency: int) -> int:
    sweep = Sweep(concurrency)
    app = _app(url, sweep, socket_connect_timeout=5, socket_timeout=10, socket_keepalive=True)
    # A spawned child, as on Windows and macOS, would start without Django. Threads do the work there.
    forks = import_module("billiard").get_start_method() == "fork"
    if forks:
        os.register_at_fork(before=connections.close_all)  # A connection cannot be shared with a child.
    pool = "prefork" if forks else "threads"
    worker = app.Worker(
        hostname=process_name(), pool=pool, concurrency=concurrency, quiet=True, **WITHOUT_PEERS
    )
    worker.start()
    return int(worker.exitcode or 0)


def work_embedded() -> int:
    """Runs the worker that `serve` starts. It stops at once when asked, and hands its work back."""
    if hasattr(os, "nice"):
        os.nice(NICENESS)  # Play comes first.
    sweep = Sweep(1)
    stopping = threading.Event()

    def stop() -> None:
        stopping.wait()
        sweep.sign_out()
        os._exit(0)

    threading.Thread(target=stop, name="stop", daemon=True).start()
    for number in (signal.SIGTERM, signal.SIGINT):
        signal.signal(number, lambda *_: stopping.set())
    app = _app("memory://localhost/", sweep, polling_interval=0.05)
    worker = app.WorkController(pool="solo", concurrency=1, **WITHOUT_PEERS)
    worker.start()
    return int(worker.exitcode or 0)


def _app(broker: str, sweep: Sweep, **transport_options: Any) -> Any:
    for name in [name for name in os.environ if name.startswith("CELERY_")]:
        del os.environ[name]  # The shell may be set up for some other project, and these would win.
    app: Any = Celery("fluffhammer", broker=broker, fixups=[])
    app.conf.update(
        broker_transport_options=transport_options,
        broker_connection_retry_on_startup=True,
        broker_connection_max_retries=None,
        task_default_queue=QUEUE,
        task_ignore_result=True,
        task_acks_late=True,
        task_reject_on_worker_lost=True,
        worker_prefetch_multiplier=1,
        worker_enable_prefetch_count_reduction=False,
        worker_cancel_long_running_tasks_on_connection_loss=False,
        worker_enable_remote_control=False,
        worker_redirect_stdouts=False,
    )
    # Celery warns of uncancelled tasks at every lost connection, even though that is our choice.
    warnings.filterwarnings("ignore", r"\s*In Celery 5.1 we introduced")
    app.steps["consumer"].add(_sweeping(sweep))
    app.set_default()
    signals.setup_logging.connect(_keep_our_logging)
    return app


def _keep_our_logging(**_: Any) -> None:
    """Celery leaves logging alone if anything listens to this signal."""


def _sweeping(sweep: Sweep) -> type[bootsteps.StartStopStep]:
    class Sweeping(bootsteps.StartStopStep):
        """Runs only while the broker is connected, so a worker that cannot be woken counts as absent."""

        requires = ("celery.worker.consumer.tasks:Tasks",)
        timer: Any = None

        def start(self, parent: Any) -> None:
            self.run()
            self.timer = parent.timer.call_repeatedly(SWEEP_SECONDS, self.run)

        def run(self) -> None:
            sweep.run(sweep.slots - len(state.reserved_requests))

        def stop(self, parent: Any) -> None:
            if self.timer:
                self.timer.cancel()
                self.timer = None
                sweep.sign_out()

        shutdown = stop

    return Sweeping

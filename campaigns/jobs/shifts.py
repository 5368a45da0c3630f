"""What a worker does once it is woken."""

import logging
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

from django.db import Error, InterfaceError, OperationalError, connection

from campaigns.models.job import Status
from rules.errors import BadInput, Refusal

from . import leases
from .work import WorkOf

# A worker that is asked to stop finishes its shift first.
SHIFT_SECONDS = 2.0

logger = logging.getLogger(__name__)


def work_a_shift(holder: str, work_of: WorkOf, seconds: float = SHIFT_SECONDS) -> bool:
    """Runs chunks of whichever jobs are waiting. True if time ran out before the work did."""
    end = time.monotonic() + seconds
    while lease := leases.take(holder):
        _run(lease, work_of)
        if time.monotonic() >= end:
            return True
    return False


def _run(lease: leases.Lease, work_of: WorkOf) -> None:
    job = lease.job
    try:
        with renewing(lambda: leases.renew(lease)):
            work = work_of(job.kind, job.inputs)
            if work.chunk_count() != job.chunk_count:
                leases.start_again(job.pk, work.chunk_count())
                return
            start = time.perf_counter()
            outputs = [work.run(index) for index in lease.indexes]
            seconds = time.perf_counter() - start
        leases.deliver(lease, work, outputs, seconds)
    except (OperationalError, InterfaceError):
        # No fault of the job's: its lease runs out, and it goes on when the database does.
        threading.Thread(target=_excuse, args=(lease,), name="excuse", daemon=True).start()
        raise
    except (BadInput, Refusal) as error:
        leases.close(job.pk, Status.FAILED, str(error))
    except Exception as error:
        logger.exception("Job %s failed.", job.pk)
        leases.close(job.pk, Status.FAILED, fault_in_words(error))


def fault_in_words(error: Exception) -> str:
    """Returns what to tell a user of an unexpected error, whose own message could hold a secret."""
    return f"A fault in Fluffhammer stopped it ({type(error).__name__}). The worker's log says more."


def _excuse(lease: leases.Lease) -> None:
    """Waits for the database in a thread of its own, so that the worker can still be stopped."""
    while True:
        try:
            return leases.excuse(lease)
        except Error:
            time.sleep(leases.LEASE.total_seconds() / 4)
        finally:
            connection.close()


@contextmanager
def renewing(renew: Callable[[], object]) -> Iterator[None]:
    """Keeps renewing a lease while the block runs.

    A lease can be short, as only a dead process lets it lapse.
    """
    done = threading.Event()

    def keep_renewing() -> None:
        while not done.wait(leases.LEASE.total_seconds() / 4):
            with suppress(Error):
                renew()
            connection.close()

    threading.Thread(target=keep_renewing, name="lease", daemon=True).start()
    try:
        yield
    finally:
        done.set()

"""The one Celery task, a wake-up that names no job, and the sweep that finds lost work and due webhooks."""

import logging
import math
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from celery import shared_task
from django.db import Error, close_old_connections, connection
from kombu.exceptions import OperationalError as BrokerError
from redis import RedisError

from campaigns.jobs import leases, shifts, workers
from campaigns.services.lab.job_kinds import work_of
from campaigns.services.webhooks.senders import Senders

logger = logging.getLogger(__name__)


@shared_task(name=workers.WAKE_UP)
def work() -> None:
    close_old_connections()
    try:
        if shifts.work_a_shift(workers.process_name(), work_of):
            _wake_one()
    except Error as error:
        logger.warning("The database failed, and the work waits for it: %s", error)
        connection.close()


def _wake_one() -> None:
    # Celery reports a lost broker by itself, and the sweep tries again when it is back.
    with suppress(BrokerError, RedisError, OSError):
        work.apply_async(retry=False)


class Sweep:
    """Every worker runs one, a few times a second. It only reads, but for a heartbeat now and then."""

    def __init__(self, slots: int) -> None:
        self.name = workers.process_name()
        self.slots = slots
        self.last_beat = -math.inf
        self.failing = False
        self.senders = Senders()

    def run(self, idle_slots: int) -> None:
        with self._despite_the_database():
            if time.monotonic() - self.last_beat >= workers.HEARTBEAT_SECONDS:
                workers.sign_in(self.name, self.slots)
                self.last_beat = time.monotonic()
            self.senders.start_due()
            if leases.any_active():
                leases.requeue_expired()
                if idle_slots > 0 and leases.waiting().exists():
                    for _ in range(idle_slots):
                        _wake_one()

    def sign_out(self) -> None:
        with self._despite_the_database():
            self.last_beat = -math.inf
            workers.sign_out(self.name)
            leases.give_back(self.name)
        self.senders.finish()

    @contextmanager
    def _despite_the_database(self) -> Iterator[None]:
        try:
            yield
        except Error as error:
            if not self.failing:
                logger.warning("The worker cannot use the database, and keeps trying: %s", error)
            self.failing = True
            connection.close()
        else:
            self.failing = False

"""Which workers are there, and waking them."""

import logging
import os
import socket
import threading
from datetime import timedelta
from typing import Any

from django.conf import settings
from django.db.models import Sum
from django.db.models.functions import Now

from campaigns.models.job import Worker

QUEUE = "fluffhammer"
WAKE_UP = "fluffhammer.work"
HEARTBEAT_SECONDS = 4
PRESUMED_GONE = timedelta(seconds=3 * HEARTBEAT_SECONDS)
NO_WORKER = (
    "No worker is running, or none can reach Redis. This carries on by itself when one is back: "
    f"whoever runs the server can start one with “{settings.COMMAND} worker”."
)

logger = logging.getLogger(__name__)
_senders = threading.BoundedSemaphore(4)


def process_name() -> str:
    return f"{socket.gethostname()}:{os.getpid()}"


def sign_in(name: str, slots: int) -> None:
    if not Worker.objects.filter(pk=name).update(slots=slots, seen_at=Now()):
        Worker.objects.filter(seen_at__lt=Now() - PRESUMED_GONE).delete()
        Worker.objects.create(name=name, slots=slots, seen_at=Now())


def sign_out(name: str) -> None:
    Worker.objects.filter(pk=name).delete()


def slots() -> int:
    """How many chunks the living workers can run at once."""
    living = Worker.objects.filter(seen_at__gte=Now() - PRESUMED_GONE)
    return living.aggregate(total=Sum("slots"))["total"] or 0


def any_on_this_computer() -> bool:
    here = Worker.objects.filter(name__startswith=f"{socket.gethostname()}:")
    return here.filter(seen_at__gte=Now() - PRESUMED_GONE).exists()


def wake(chunks: int) -> None:
    """Never waits on Redis and never fails with it: a lost wake-up only leaves the job to the next sweep."""
    if settings.REDIS_URL and (count := min(chunks, slots())) and _senders.acquire(blocking=False):
        threading.Thread(target=_send, args=(settings.REDIS_URL, count), name="wake-up", daemon=True).start()


def _send(url: str, count: int) -> None:
    try:
        from celery import Celery  # Slow to import, and of no use to a web server without Redis.

        options: dict[str, Any] = {"socket_connect_timeout": 2, "socket_timeout": 2, "max_retries": 0}
        with (
            Celery(broker=url, fixups=[], set_as_current=False) as app,
            app.connection_for_write(url, transport_options=options) as broker,
        ):
            for _ in range(count):
                app.send_task(WAKE_UP, queue=QUEUE, connection=broker, retry=False, ignore_result=True)
    except Exception as error:
        logger.warning("Could not wake the workers through Redis: %s", error)
    finally:
        _senders.release()

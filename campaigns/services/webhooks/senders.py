"""The threads in which a worker posts, so that a slow service holds up no job and no other campaign."""

import logging
import threading
import time

from django.db import Error, connection

from campaigns.models.webhook import Webhook

from . import delivery

MAX_THREADS = 8
FINISH_SECONDS = 2.0

logger = logging.getLogger(__name__)


class Senders:
    def __init__(self) -> None:
        self._threads: dict[str, threading.Thread] = {}
        self._starting = threading.Lock()

    def start_due(self) -> None:
        """Starts a post for each webhook that is due one. It only reads, and waits for no post."""
        if not Webhook.objects.exists():
            return
        with self._starting:
            self._threads = {key: thread for key, thread in self._threads.items() if thread.is_alive()}
            due = delivery.due().exclude(pk__in=self._threads).order_by("renewed_at")
            for campaign_id in due.values_list("pk", flat=True)[: MAX_THREADS - len(self._threads)]:
                thread = threading.Thread(target=_deliver, args=(campaign_id,), name="webhook", daemon=True)
                self._threads[campaign_id] = thread
                thread.start()

    def finish(self) -> None:
        """Waits a moment for the posts under way, as one that is cut off would be posted again."""
        end = time.monotonic() + FINISH_SECONDS
        with self._starting:
            for thread in self._threads.values():
                thread.join(max(0, end - time.monotonic()))


def _deliver(campaign_id: str) -> None:
    try:
        delivery.deliver(campaign_id)
    except Error as error:
        # The database's own words could quote the row.
        logger.warning("The database failed, and a webhook waits for it: %s", type(error).__name__)
    finally:
        connection.close()

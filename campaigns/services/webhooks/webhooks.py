"""What an organizer does with a campaign's webhook. Its URL is a secret, and is never returned."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from itertools import islice
from typing import Any, Literal, cast

import msgspec
from django.conf import settings
from django.db.models import QuerySet
from django.db.models.functions import Now

from campaigns.chat.addresses import Service, allowed_address
from campaigns.jobs import workers
from campaigns.models import User
from campaigns.models.webhook import Webhook
from rules.core.shapes import read

from ..campaigns import access, acts
from ..campaigns.access import Seen
from ..errors import Conflict
from . import announcements
from .delivery import MAX_BACKLOG

_AFRESH = {"stopped": False, "failures": 0, "retry_at": None}


class NewWebhook(msgspec.Struct, kw_only=True, forbid_unknown_fields=True):
    url: str
    service: Service | None = None
    """Left out, it is told from the URL. "other" gets a body that both services take."""


class WebhookStatus(msgspec.Struct, kw_only=True):
    status: Literal["off", "on", "failing", "stopped"]
    host: str | None = None
    service: Service | None = None
    waiting: int = 0
    """Announcements that are still to be posted, and any test."""
    failures: int = 0
    """In a row."""
    skipped: int = 0
    """Messages that the service would not take, or that were past the limit of the backlog."""
    last_error: str | None = None
    last_failed_at: datetime | None = None
    last_sent_at: datetime | None = None
    next_try_at: datetime | None = None
    """Set while it is failing."""
    worker_running: bool


def status(seen: Seen) -> WebhookStatus:
    seen.must_organize()
    hook, running = Webhook.objects.filter(pk=seen.id).defer("url").first(), workers.slots() > 0
    if hook is None:
        return WebhookStatus(status="off", worker_running=running)
    waiting = sum(1 for _ in islice(announcements.after(seen, hook.seq), MAX_BACKLOG))
    return WebhookStatus(
        status="stopped" if hook.stopped else "failing" if hook.failures else "on",
        host=hook.host,
        service=cast(Service, hook.service),
        waiting=waiting + hook.test_waiting,
        failures=hook.failures,
        skipped=hook.skipped,
        last_error=hook.error or None,
        last_failed_at=hook.failed_at,
        last_sent_at=hook.sent_at,
        next_try_at=hook.retry_at and max(hook.retry_at, hook.quiet_until or hook.retry_at),
        worker_running=running,
    )


@contextmanager
def _organizing(user: User, campaign_id: str) -> Iterator[tuple[Seen, QuerySet[Webhook]]]:
    with acts.session(user, campaign_id) as opened:
        opened.seen.must_organize()
        yield opened.seen, Webhook.objects.filter(pk=campaign_id)


def save(user: User, campaign_id: str, data: Any) -> WebhookStatus:
    """Sets the webhook and returns its status.

    A first webhook gets only what happens from now on. One that replaces another also gets what was waiting.
    """
    with _organizing(user, campaign_id) as (seen, hooks):
        new = read(data, NewWebhook)
        url = new.url.strip()
        address = allowed_address(url, settings.WEBHOOK_HOSTS)
        fields = {"url": url, "host": address.host, "service": new.service or address.service}
        hooks.exclude(url=url).update(quiet_until=None, error="", failed_at=None, sent_at=None, skipped=0)
        if not hooks.update(**fields, **_AFRESH):
            Webhook.objects.create(campaign=seen.row, seq=seen.row.stream.seq, remind_at=Now(), **fields)
    return status(access.get(user, campaign_id))


def remove(user: User, campaign_id: str) -> None:
    """Removes the webhook. Whatever was waiting is never posted."""
    with _organizing(user, campaign_id) as (_, hooks):
        hooks.delete()


def retry(user: User, campaign_id: str) -> WebhookStatus:
    """Starts a failing or stopped webhook again, and clears its count of skipped messages."""
    return _take_up(user, campaign_id, skipped=0)


def send_test(user: User, campaign_id: str) -> WebhookStatus:
    """Asks a worker to post a test, ahead of whatever waits."""
    return _take_up(user, campaign_id, test_waiting=True)


def _take_up(user: User, campaign_id: str, **fields: Any) -> WebhookStatus:
    with _organizing(user, campaign_id) as (_, hooks):
        if not hooks.update(**_AFRESH, **fields):
            raise Conflict("This campaign has no webhook. Set one first.")
    return status(access.get(user, campaign_id))

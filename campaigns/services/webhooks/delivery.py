"""Posting a webhook's next message, under a lease, so that one worker at a time does and the order holds.

No transaction is open during a post. Leases and pauses go by the database's clock.
"""

import logging
from datetime import timedelta
from typing import Any, NamedTuple, cast

from django.conf import settings
from django.db import Error, transaction
from django.db.models import F, Q, QuerySet
from django.db.models.functions import Now
from django.utils import timezone

from campaigns.chat.addresses import Service, allowed_address
from campaigns.chat.messages import message_of
from campaigns.chat.posting import Outcome, post
from campaigns.jobs.leases import LEASE
from campaigns.jobs.shifts import fault_in_words, renewing
from campaigns.models.base import new_id
from campaigns.models.webhook import Webhook
from rules.errors import BadInput

from ..campaigns import access
from ..campaigns.access import Seen
from . import announcements

MAX_BACKLOG = 500
MAX_BACKOFF_SECONDS = 300
MAX_FAILURES = 300
"""In a row, which takes about a day."""
PACE_SECONDS = {"discord": 0, "slack": 1, "other": 1}
"""Slack takes one message a second. Discord gives its limits in each answer."""

logger = logging.getLogger(__name__)

Fields = dict[str, Any]


class _Next(NamedTuple):
    body: dict[str, Any]
    progress: Fields
    """What changes in the row once this message is dealt with."""


def due() -> QuerySet[Webhook]:
    """Returns the webhooks that may have something to post now, and that nobody is posting to."""
    return Webhook.objects.filter(
        Q(seq__lt=F("campaign__stream__seq")) | Q(test_waiting=True) | Q(remind_at__lte=Now()), _is_free()
    )


def _is_free() -> Q:
    return (
        Q(stopped=False)
        & (Q(holder="") | Q(renewed_at__lt=Now() - LEASE))
        & (Q(retry_at=None) | Q(retry_at__lte=Now()))
        & (Q(quiet_until=None) | Q(quiet_until__lte=Now()))
    )


def deliver(campaign_id: str) -> None:
    """Posts at most one message."""
    holder = new_id()
    Webhook.objects.filter(_is_free(), pk=campaign_id).update(holder=holder, renewed_at=Now())
    held = Webhook.objects.filter(pk=campaign_id, holder=holder)
    if (hook := held.select_related("campaign__stream").first()) is None:
        return
    outcome, progress = None, Fields()
    try:
        with renewing(lambda: held.update(renewed_at=Now())):
            if message := _next(hook, held):
                outcome, progress = _post(hook, message.body), message.progress
    except Error:
        raise
    except Exception as error:
        logger.exception("The webhook of campaign %s failed.", campaign_id)
        outcome = Outcome("later", fault_in_words(error))
    with transaction.atomic():
        if now := held.select_for_update().first():
            # If the address has been replaced since, its failure does not count against the new one.
            counts = outcome and (outcome.verdict == "sent" or now.url == hook.url)
            held.update(holder="", **(_after(now, outcome, progress) if outcome and counts else {}))


def _next(hook: Webhook, held: QuerySet[Webhook]) -> _Next | None:
    """Returns the test, the oldest news or a reminder, and moves the row past whatever needs no message."""
    seen, service = access.seen_by(None, hook.campaign), cast(Service, hook.service)
    if hook.test_waiting:
        return _Next(message_of(announcements.for_test(seen), service).body, {"test_waiting": False})
    _trim_backlog(hook, held, seen)
    for seq, announcement in announcements.after(seen, hook.seq):
        body, line = message_of(announcement, service, hook.line)
        # Any news may have brought a deadline, so reminders are looked at again.
        return _Next(body, {"seq": seq - 1 if line else seq, "line": line or 0, "remind_at": Now()})
    now = timezone.now()
    deadlines = set(map(announcements.reminder_key, seen.campaign.rounds.values()))
    reminded = [key for key in hook.reminded.split() if key in deadlines]
    first = next((one for one in announcements.reminders(seen, now) if one.key not in reminded), None)
    held.update(seq=seen.row.stream.seq, reminded=" ".join(reminded), remind_at=first.at if first else None)
    if first is None or first.at > now:
        return None
    # One message only, since the games owed could change between two. Its heading counts them all.
    return _Next(message_of(first.announcement, service).body, {"reminded": " ".join([*reminded, first.key])})


def _trim_backlog(hook: Webhook, held: QuerySet[Webhook], seen: Seen) -> None:
    """Skips the oldest announcements, if more are waiting than the limit."""
    if seen.row.stream.seq - hook.seq > MAX_BACKLOG:
        waiting = [seq for seq, _ in announcements.after(seen, hook.seq)]
        if given_up := waiting[:-MAX_BACKLOG]:
            hook.seq, hook.line = given_up[-1], 0
            held.update(seq=hook.seq, line=0, skipped=F("skipped") + len(given_up))


def _post(hook: Webhook, body: dict[str, Any]) -> Outcome:
    try:
        address = allowed_address(hook.url, settings.WEBHOOK_HOSTS)
    except BadInput:
        return Outcome("refused", "Its host is not among the worker's FLUFFHAMMER_WEBHOOK_HOSTS.")
    return post(address, body)


def _after(hook: Webhook, outcome: Outcome, progress: Fields) -> Fields:
    """Returns what changes in the row."""
    pause = timedelta(seconds=max(outcome.pause, PACE_SECONDS[hook.service]))
    fields: Fields = {"quiet_until": Now() + pause if pause else None, "retry_at": None}
    if outcome.verdict == "sent":
        return fields | progress | {"failures": 0, "sent_at": Now()}
    failures = hook.failures + 1
    fields |= {"failures": failures, "error": outcome.error, "failed_at": Now()}
    if outcome.verdict == "rejected":
        return fields | progress | {"skipped": hook.skipped + 1}
    if outcome.verdict == "refused" or failures >= MAX_FAILURES:
        return fields | {"stopped": True}
    backoff = timedelta(seconds=min(2 ** (failures - 1), MAX_BACKOFF_SECONDS))
    return fields | {"retry_at": Now() + backoff}

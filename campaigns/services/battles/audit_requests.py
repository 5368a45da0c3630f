"""Asking for a battle's audit, which is done at once unless it proves long enough to give to a worker."""

from collections.abc import Sequence
from time import thread_time

from django.db import transaction

from campaigns import store
from campaigns.jobs import workers
from campaigns.jobs.work import as_text
from campaigns.ledger.audit.export import strays
from campaigns.ledger.audit.report import Report, conclude
from campaigns.ledger.header import Header
from campaigns.models.base import new_id
from campaigns.models.job import ACTIVE, Job

from .. import turns
from . import audits, battle_logs, kept_audits
from .seats import Viewer, listing_of

KIND = "battle_audit"
MAX_SECONDS = 2.0
"""Of processor time in a request. An evening's battle takes about a tenth of that."""


class UnderWay(Exception):
    """A worker has the audit, and will keep its result for whoever asks again."""

    message = "This battle is a long one, so a worker is auditing it."


def audit(
    viewer: Viewer,
    battle_id: str,
    receipts: Sequence[str] = (),
    *,
    fresh: bool = False,
    patient: bool = False,
) -> Report:
    """Returns the report. A `fresh` one uses nothing that an earlier audit kept.

    A `patient` caller will ask again, and so may get UnderWay instead.
    """
    listing = listing_of(viewer, battle_id)
    held = audits.read_receipts(receipts)
    turns.take()
    header = battle_logs.header(listing)
    asked = Job.objects.filter(kind=KIND, title__startswith=f"{header.stream}:")
    has_worker = patient and workers.slots() > 0
    if has_worker and asked.filter(status__in=ACTIVE).exists():
        raise UnderWay
    if fresh:
        kept_audits.forget(header.stream)
    # If a worker has had this very log and kept nothing of use, asking it again would never end.
    may_hand_over = has_worker and (fresh or not asked.filter(title=_title(header)).exists())
    deadline = thread_time() + MAX_SECONDS

    def hand_over_if_late() -> None:
        if may_hand_over and thread_time() > deadline:
            with store.atomic():
                asked.exclude(status__in=ACTIVE).delete()
                _submit(header)
            raise UnderWay

    report = audits.stored_battle(header, held, after_event=hand_over_if_late).report
    return conclude([report], strays(held, [report]))


def _title(header: Header) -> str:
    return f"{header.stream}:{header.head}"


def _submit(header: Header) -> None:
    """Queues the audit as a job with no owner. All who ask share it, and a spectator may have no account."""
    inputs = as_text({"battle": header.stream, "run": new_id()})
    Job.objects.create(kind=KIND, title=_title(header), inputs=inputs, chunk_count=1)
    transaction.on_commit(lambda: workers.wake(1), robust=True)

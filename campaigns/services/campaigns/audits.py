"""Asking for a campaign's audit, and reading it. Each person has their own latest one."""

from collections.abc import Sequence

import msgspec

from campaigns import store
from campaigns.ledger.audit.report import Report
from campaigns.ledger.chain import Receipt
from campaigns.models import User
from campaigns.models.base import new_id
from campaigns.models.job import Job

from ..battles.audits import read_receipts
from ..lab import jobs
from . import access, logs
from .access import Seen

KIND = "audit"


def start(user: User, campaign_id: str, receipts: Sequence[str] = (), *, fresh: bool = False) -> Job:
    """Starts an audit of the logs as they are now, in place of this person's last audit of the campaign.

    A `fresh` one uses nothing that earlier audits kept.
    """
    seen = access.get(user, campaign_id)
    held = [str(receipt) for receipt in read_receipts(receipts)]
    # Workers remember work by its inputs, and a new audit must read everything afresh.
    inputs = {"extents": logs.extents(seen.id), "receipts": held, "fresh": fresh, "run": new_id()}
    with store.atomic():
        for earlier in jobs.owned_by(user, KIND).filter(title=seen.id):
            jobs.delete(user, KIND, earlier.pk)
        return jobs.submit(user, KIND, seen.id, inputs)


def latest(user: User, seen: Seen) -> Job | None:
    return jobs.owned_by(user, KIND).filter(title=seen.id).first()


def report_of(job: Job, seen: Seen) -> Report | None:
    """Returns the job's report with today's names, or None until it is done."""
    data = (jobs.result_of(job) or {}).get("report")
    if data is None:
        return None
    report = msgspec.convert(data, Report)
    for total in report.players:
        total.player = seen.name(total.seat)
    for record in (record for stream in report.streams for record in stream.seats):
        record.player = seen.name(record.member or record.seat)
    return report


def receipts(seen: Seen) -> list[str]:
    """Returns the campaign's receipt, which covers its settled battles, and one for each other battle."""
    pinned = {
        game.battle for game in seen.campaign.games.values() if game.settled and game.settled.result.facts
    }
    return [str(Receipt(*extent)) for extent in logs.extents(seen.id) if extent.stream not in pinned]

"""The audit of a battle on this server, which can also hold what is stored against the log."""

from collections.abc import Iterator, Sequence
from typing import Annotated

import msgspec

from campaigns import store
from campaigns.ledger.audit import audit_stream, strays
from campaigns.ledger.chain import read_receipt
from campaigns.ledger.codec import Undecodable
from campaigns.ledger.replay import BATTLE
from campaigns.ledger.report import Check, Report, conclude, failed
from campaigns.models import battle as rows
from campaigns.models.event import Checkpoint
from rules.battle.evolve import OutOfPlace
from rules.battle.state import Battle
from rules.shapes import read

from . import battle_logs, play
from .seats import Listed, Viewer, listing

MAX_RECEIPTS = 200

_MEND = "`fluffhammer manage rebuild` works it out again."


class _Receipts(msgspec.Struct):
    receipt: Annotated[
        list[Annotated[str, msgspec.Meta(max_length=200)]], msgspec.Meta(max_length=MAX_RECEIPTS)
    ]


def audit(viewer: Viewer, battle_id: str, receipts: Sequence[str] = ()) -> Report:
    # Read first: play may go on meanwhile, but the stream's row can then only be ahead of this.
    last_stored = store.last_stored(listing(viewer, battle_id).stream.pk)
    listed = listing(viewer, battle_id)
    held = [read_receipt(text) for text in read({"receipt": receipts}, _Receipts).receipt]
    stream = listed.stream
    lines = (line.encode() for page in store.pages(stream.pk, stream.seq) for line in page)
    stored = _StoredState(listed)
    report = audit_stream(battle_logs.header(listed), lines, held, stored.compare)
    report.checks["stored_state"] = stored.result(last_stored)
    return conclude([report], strays(held, [report]))


class _StoredState:
    def __init__(self, listed: Listed) -> None:
        self._listed = listed
        kept = Checkpoint.objects.filter(stream=listed.stream)
        self._checkpoints = dict(kept.values_list("seq", "snapshot"))
        self._reached = 0
        self._failure: Check | None = None

    def compare(self, replayed: Battle) -> None:
        self._reached = seq = replayed.progress.seq
        row, stream = self._listed.row, self._listed.stream
        snapshots = [self._checkpoints[seq]] if seq in self._checkpoints else []
        columns = {}
        if seq == stream.seq:
            snapshots.append(stream.snapshot)
            columns = play.summary(replayed)
        if any(store.restored(BATTLE, stream, snapshot) != replayed for snapshot in snapshots) or any(
            getattr(row, name) != value for name, value in columns.items()
        ):
            detail = f"The state stored at event {seq} is not what the log gives. {_MEND}"
            self._failure = self._failure or failed(None, detail)

    def result(self, last_stored: int) -> Check:
        seq = self._listed.stream.seq
        if last_stored > seq:
            return failed(None, f"The stored state stops at event {seq} of {last_stored}. {_MEND}")
        if self._failure is None and self._reached < seq:
            return Check("cannot check", "The log cannot be replayed to its end.")
        return self._failure or Check("passed", "What the server shows is what the log gives.")


def rebuild() -> Iterator[tuple[str, str]]:
    """Works out every projection from the logs. Gives each battle's id, and why it was left, if it was."""
    for battle_id in list(rows.Battle.objects.exclude(stream=None).values_list("pk", flat=True)):
        try:
            with store.atomic():
                battle = store.rebuild(BATTLE, battle_id)
                play.project(rows.Battle.objects.get(pk=battle_id), battle)
        except (Undecodable, OutOfPlace) as error:
            yield battle_id, str(error)
        else:
            yield battle_id, ""

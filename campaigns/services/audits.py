"""The audit of a log on this server, which can also hold what is stored against it."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from typing import Annotated, Any, Generic

import msgspec

from campaigns import store
from campaigns.ledger.audit import Audited, Roll, audit_battle, audit_campaign, strays
from campaigns.ledger.chain import Receipt, read_receipt
from campaigns.ledger.codec import E, Undecodable
from campaigns.ledger.header import Header
from campaigns.ledger.replay import BATTLE, CAMPAIGN, Kind, S
from campaigns.ledger.report import Check, Report, StreamReport, conclude, failed
from campaigns.models import battle as rows
from campaigns.models.campaign import Campaign
from campaigns.models.dice import DiceCount
from campaigns.models.event import Checkpoint, Stream
from rules.battle.evolve import OutOfPlace
from rules.shapes import read

from . import battle_logs, play
from .seats import Viewer, listing

MAX_RECEIPTS = 200

_MEND = "`fluffhammer manage rebuild` works it out again."


class Receipts(msgspec.Struct, forbid_unknown_fields=True):
    receipts: Annotated[
        list[Annotated[str, msgspec.Meta(max_length=200)]], msgspec.Meta(max_length=MAX_RECEIPTS)
    ] = []


def read_receipts(texts: Sequence[str]) -> list[Receipt]:
    return [read_receipt(text) for text in read({"receipts": texts}, Receipts).receipts]


def audit(viewer: Viewer, battle_id: str, receipts: Sequence[str] = ()) -> Report:
    header = battle_logs.header(listing(viewer, battle_id))
    held = read_receipts(receipts)
    report = stored_battle(header, held).report
    return conclude([report], strays(held, [report]))


def stored_battle(header: Header, receipts: Sequence[Receipt], roll: Roll | None = None) -> Audited:
    stored = _StoredState(BATTLE, header.stream, play.summary)
    audited = audit_battle(header, _lines(header), receipts, roll, stored.compare)
    audited.report.checks["stored_state"] = stored.result(header.events)
    return audited


def stored_campaign(header: Header, receipts: Sequence[Receipt]) -> tuple[StreamReport, Roll]:
    stored = _StoredState(CAMPAIGN, header.stream, lambda league: {})
    report, roll = audit_campaign(header, _lines(header), receipts, stored.compare)
    report.checks["stored_state"] = stored.result(header.events)
    return report, roll


def _lines(header: Header) -> Iterator[bytes]:
    return (line.encode() for page in store.pages(header.stream, header.events) for line in page)


class _StoredState(Generic[S, E]):
    """`columns` gives what a battle's row should hold."""

    def __init__(self, kind: Kind[S, E], stream_id: str, columns: Callable[[S], dict[str, Any]]) -> None:
        # Read first: play may go on meanwhile, but the stream's row can then only be ahead of this.
        self._last_stored = store.last_stored(stream_id)
        self._stream = Stream.objects.select_related("battle").defer("secret").get(pk=stream_id)
        self._kind, self._columns = kind, columns
        self._checkpoints = Checkpoint.objects.filter(stream_id=stream_id)
        self._kept = set(self._checkpoints.values_list("seq", flat=True))
        self._reached = 0
        self._state: S | None = None
        self._failure: Check | None = None

    def compare(self, seq: int, replayed: S) -> None:
        self._reached, self._state, stream = seq, replayed, self._stream
        snapshots, columns = [], {}
        if seq in self._kept:
            snapshots += list(self._checkpoints.filter(seq=seq).values_list("snapshot", flat=True))
        if seq == stream.seq:
            snapshots.append(stream.snapshot)
            columns = self._columns(replayed)
        if any(store.restored(self._kind, stream, snapshot) != replayed for snapshot in snapshots) or any(
            getattr(stream.battle, name) != value for name, value in columns.items()
        ):
            detail = f"The state stored at event {seq} is not what the log gives. {_MEND}"
            self._failure = self._failure or failed(None, detail)

    def result(self, audited: int) -> Check:
        seq = self._stream.seq
        if self._last_stored > seq:
            return failed(None, f"The stored state stops at event {seq} of {self._last_stored}. {_MEND}")
        if self._reached == audited < seq:  # Play has gone on since the audit was asked for.
            since = (line for page in store.pages(self._stream.pk, seq, audited + 1) for line in page)
            with suppress(Undecodable, OutOfPlace):
                self.compare(seq, self._kind.replay(since, self._state))
        if self._failure is None and self._reached < seq:
            return Check("cannot check", "The log cannot be replayed to its end.")
        return self._failure or Check("passed", "What the server shows is what the log gives.")


def rebuild() -> Iterator[tuple[str, str, str]]:
    """Works out every projection from the logs. Gives each kind and id, and why it was left, if it was."""
    for kind, found, mend in (
        ("Battle", rows.Battle.objects.exclude(stream=None), _rebuild_battle),
        ("Campaign", Campaign.objects.all(), _rebuild_campaign),
    ):
        for key in list(found.values_list("pk", flat=True)):
            try:
                with store.atomic():
                    mend(key)
            except (Undecodable, OutOfPlace) as error:
                yield kind, key, str(error)
            else:
                yield kind, key, ""


def _rebuild_battle(battle_id: str) -> None:
    battle = store.rebuild(BATTLE, battle_id)
    play.project(rows.Battle.objects.get(pk=battle_id), battle)
    DiceCount.objects.filter(stream_id=battle_id).delete()  # Counted again when next asked for.


def _rebuild_campaign(campaign_id: str) -> None:
    for game in store.rebuild(CAMPAIGN, campaign_id).games.values():
        if game.battle:
            rows.Battle.objects.filter(pk=game.battle).update(campaign=campaign_id, game=game.id)

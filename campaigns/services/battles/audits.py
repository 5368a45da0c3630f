"""The audit of a log on this server. It also checks the stored state against the log."""

import hashlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from typing import Annotated, Any, Generic

import msgspec
from django.conf import settings
from django.utils import timezone
from msgspec.structs import replace

from campaigns import store
from campaigns.ledger.audit.battles import Played
from campaigns.ledger.audit.cross_check import fingerprint
from campaigns.ledger.audit.export import Audited, CampaignBattles, audit_battle, audit_campaign
from campaigns.ledger.audit.links import Links
from campaigns.ledger.audit.report import Check, StreamReport, failed
from campaigns.ledger.chain import Receipt, digest, read_receipt
from campaigns.ledger.codec import E, Undecodable
from campaigns.ledger.header import Header
from campaigns.ledger.replay import BATTLE, CAMPAIGN, Kind, S
from campaigns.models.event import Checkpoint, Stream
from rules.battle.evolve import OutOfPlace
from rules.battle.state import Battle
from rules.core.shapes import read

from . import kept_audits, play
from .kept_audits import Kept

MAX_RECEIPTS = 200

_MEND = f"`{settings.COMMAND} manage rebuild` works it out again."


class Receipts(msgspec.Struct, forbid_unknown_fields=True):
    receipts: Annotated[
        list[Annotated[str, msgspec.Meta(max_length=200)]], msgspec.Meta(max_length=MAX_RECEIPTS)
    ] = []


def read_receipts(texts: Sequence[str]) -> list[Receipt]:
    return [read_receipt(text) for text in read({"receipts": texts}, Receipts).receipts]


def with_kept(given: Sequence[str], kept: str) -> list[str]:
    """Returns the receipts given, then as many of a browser's own as the limit leaves room for."""
    more = [text for text in dict.fromkeys(kept.split()) if text not in given]
    return [*given, *more[: max(0, MAX_RECEIPTS - len(given))]]


def stored_battle(
    header: Header,
    receipts: Sequence[Receipt],
    begun: CampaignBattles | None = None,
    *,
    fresh: bool = False,
    after_event: Callable[[], None] = lambda: None,
) -> Audited:
    """Returns the battle's audit, and keeps it. Every stored line is read and hashed, whatever was kept.

    A kept result is used whole if nothing that it read has changed. If the log has only grown, its events
    are not decided again.
    """
    stored = _StoredState(BATTLE, header.stream, play.summary)
    kept = None if fresh else kept_audits.get(header.stream, begun is not None)
    links, hashed = Links(header, receipts), hashlib.sha256()
    unchanged = None
    for line in _lines(header):
        links.add(line)
        hashed.update(links.head.encode())
        if kept and links.count == kept.audited.report.events and hashed.hexdigest() == kept.lines:
            unchanged = kept
    chain = links.chain()
    called = begun and (begun.whole, begun.references.get(header.stream))
    nameless = replace(header, seats=tuple(replace(seat, player="") for seat in header.seats))
    rest = fingerprint((replace(nameless, notes={}), links.count, chain.status, called, stored.inputs()))

    def watch(seq: int, battle: Battle) -> None:
        stored.compare(seq, battle)
        after_event()

    if unchanged and unchanged.rest == rest and stored.ends_at(header.events):
        audited, reused = unchanged.audited, links.count
    else:
        earlier = unchanged.audited.played if unchanged else Played()
        audited, reused = audit_battle(nameless, _lines(header), (), begun, watch, earlier), earlier.events
        found = audited.report
        found.checks["stored_state"] = stored.result(header.events)
        if (found.head, found.checks["chain"]) != (links.head, chain):  # It changed between the readings.
            return stored_battle(header, receipts, begun, fresh=True, after_event=after_event)
        found.checks["chain"] = Check(chain.status, "")  # Its words may quote a note, which can be erased.
        played_at = unchanged.played_at if unchanged else timezone.now().strftime("%Y-%m-%dT%H:%M:%SZ")
        kept_audits.keep(header.stream, begun is not None, Kept(audited, hashed.hexdigest(), rest, played_at))
    report, players = audited.report, {seat.id: seat.player for seat in header.seats}
    report.checks |= {"chain": chain, "receipts": links.receipts()}
    for record in report.seats:
        record.player = players.get(record.seat, "")
    if unchanged:
        report.kept_at, report.kept_events = unchanged.played_at, reused
    return audited


def stored_campaign(header: Header, receipts: Sequence[Receipt]) -> tuple[StreamReport, CampaignBattles]:
    stored = _StoredState(CAMPAIGN, header.stream, lambda campaign: {})
    report, begun = audit_campaign(header, _lines(header), receipts, stored.compare)
    report.checks["stored_state"] = stored.result(header.events)
    return report, begun


def _lines(header: Header) -> Iterator[bytes]:
    return (line.encode() for line in store.each_line(header.stream, header.events))


class _StoredState(Generic[S, E]):
    """Compares a stream's snapshots with its replayed log.

    `columns` gives what a battle's row should hold.
    """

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

    def inputs(self) -> object:
        """Returns all that is stored of a battle for `compare` to read."""
        stream, row = self._stream, self._stream.battle
        snapshots = self._checkpoints.order_by("seq").values_list("seq", "snapshot")
        return (
            (self._last_stored, stream.seq, stream.origin, stream.snapshot),
            [str(getattr(row, field.attname)) for field in row._meta.concrete_fields],
            [(seq, digest(snapshot.encode())) for seq, snapshot in snapshots.iterator(chunk_size=20)],
        )

    def ends_at(self, seq: int) -> bool:
        return self._stream.seq == seq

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
            since = store.each_line(self._stream.pk, seq, audited + 1)
            with suppress(Undecodable, OutOfPlace):
                self.compare(seq, self._kind.replay(since, self._state))
        if self._failure is None and self._reached < seq:
            return Check("cannot check", "The log cannot be replayed to its end.")
        return self._failure or Check("passed", "What the server shows is what the log gives.")

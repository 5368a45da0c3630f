"""The part of an audit that is the same for every kind of stream: the chain, and the receipts."""

from collections.abc import Sequence

import msgspec

from rules.revisions import REVISION, Fix

from ..chain import GENESIS, Receipt, digest, note_digest
from ..codec import JSON_ERRORS
from ..header import Header
from .first_event import read_first_event
from .report import Check, failed


class _Link(msgspec.Struct):
    seq: int
    prev: str
    type: str


_LINK = msgspec.json.Decoder(_Link)
_AS_STORED = b'{"type":"'


def _misnamed(line: bytes, stream: str) -> Check | None:
    """Returns the fault, if this first event does not belong under a header that names `stream`."""
    opening = read_first_event(line)
    if opening.stream and opening.stream != stream:
        named = f"its header calls it {stream[:64]}, but event 1 calls it {opening.stream[:64]}"
        return failed(1, f"The log has been renamed: {named}.")
    revision = max(opening.revision or 0, opening.setup.engine or 0)
    if not opening.stream and Fix.STREAM_IN_CHAIN.revision <= revision <= REVISION:
        return failed(1, f"Event 1 lacks the log's id, which every log of revision {revision} holds.")
    return None


class Links:
    def __init__(self, header: Header, receipts: Sequence[Receipt]) -> None:
        self.count = 0
        self.head = GENESIS
        self._header = header
        self._receipts = sorted((r for r in receipts if r.stream == header.stream), key=lambda r: r.seq)
        self._hashes: dict[int, str | None] = dict.fromkeys(receipt.seq for receipt in self._receipts)
        self._failure: Check | None = None
        self._misnamed: Check | None = None
        self._mismatch: int | None = None
        self._reformatted = False

    def add(self, line: bytes) -> None:
        self.count += 1
        if self.count == 1:
            self._reformatted = not line.startswith(_AS_STORED)
            self._misnamed = _misnamed(line, self._header.stream)
        if self._failure is None:
            self._failure = self._fault_in(line)
        self.head = digest(line)
        if self.count in self._hashes:
            self._hashes[self.count] = self.head

    def _fault_in(self, line: bytes) -> Check | None:
        try:
            link = _LINK.decode(line)
        except JSON_ERRORS:
            link = None
        if self._mismatch:
            return self._changed(self._mismatch, link is None or link.prev == self.head)
        if link is None:
            return failed(self.count, f"Event {self.count} is cut short, or is not an event.")
        if link.seq != self.count:
            return failed(
                self.count, f"Event {self.count} is missing or moved: event {link.seq} is in its place."
            )
        if link.prev != self.head:
            self._mismatch = self.count
        return None

    def _changed(self, mismatch: int, confirmed: bool) -> Check:
        """Returns the fault for a wrong `prev`: in the event before, unless this one's hash is wrong too."""
        seq = mismatch - 1 if confirmed and mismatch > 1 else mismatch
        hint = " If a JSON tool saved this file again, check the download itself." * self._reformatted
        return failed(
            seq, f"Event {seq} has been changed: its hash does not match the events around it.{hint}"
        )

    def chain(self) -> Check:
        header, count = self._header, self.count
        if self._failure:
            return self._failure
        if self._mismatch:
            return self._changed(self._mismatch, count != header.events or self.head == header.head)
        if not count and header.events < 1:
            return failed(1, "The log has no events.")
        if count < header.events:
            return failed(count + 1, f"The log is cut off: it has {count} of its {header.events} events.")
        if count > header.events:
            return failed(max(header.events, 0) + 1, f"The log has {count} events, not {header.events}.")
        if self.head != header.head:
            return failed(count, f"Event {count} has been changed: its hash is not the one in the header.")
        if self._misnamed:
            return self._misnamed
        for hashed, note in header.notes.items():
            if note_digest(note.salt, note.text) != hashed:
                return failed(None, f'The note "{note.text[:60]}" is not the text that was logged.')
        return Check("passed", f"Each of the {count:,} events holds the hash of the one before.")

    def receipts(self) -> Check:
        if not self._receipts:
            return Check(
                "not asked", "Without a receipt, the audit cannot tell if the whole log was rewritten."
            )
        good = 0
        for _, seq, wanted in self._receipts:
            if self._hashes[seq] is None:
                return failed(
                    self.count + 1, f"A receipt is for event {seq}, but the log ends at {self.count}."
                )
            if self._hashes[seq] != wanted:
                if seq <= good + 1:
                    return failed(seq, f"Event {seq} is not the one on its receipt.")
                detail = (
                    f"Event {seq} is not the one on its receipt: the change is in events {good + 1}-{seq}."
                )
                return failed(seq, detail)
            good = seq
        rest = " No receipt covers those after it." if good < self.count else ""
        return Check("passed", f"The log is as it was when event {good} was logged.{rest}")

"""Whether the server's dice are those that its seeds give."""

import struct
from typing import IO

from rules.battle import events as e
from rules.battle.state import Seed
from rules.campaign.events import Decided as CampaignDecided

from ..seeds import commitment, die
from .report import Check, failed

_DIE = struct.Struct("<QB")


class DiceAudit:
    """Checks dice against their seed. They wait in `spool` until a later event reveals it."""

    def __init__(self, spool: IO[bytes], span: str) -> None:
        """`span` is what a seed lasts for: a battle, or a round."""
        self._span = span
        self.failure: Check | None = None
        self._spool = spool
        self._checked = 0
        self._orphaned = 0

    def add(self, seq: int, seed: Seed | None, playing: bool, event: e.Event) -> None:
        """`seed` and `playing` are as they were before the event."""
        self.failure = self.failure or self._fault_in(seq, _secret(seed), playing, event)

    def _fault_in(self, seq: int, seed: Seed | None, playing: bool, event: e.Event) -> Check | None:
        if isinstance(event, e.SeedRevealed):
            if seed is None or playing:
                return failed(seq, f"Event {seq} reveals a seed at the wrong time.")
            return self._reveal(seq, seed, event.seed)
        if seed and not playing:
            return _withheld(seq, self._span)
        if isinstance(event, e.SeedCommitted):
            self._orphaned += seed.drawn if seed else 0
            self._spool.seek(0)
        elif isinstance(event, e.DiceContributed) and (seed is None or seed.drawn):
            return failed(seq, f"Event {seq} adds a phrase to the seed after dice were rolled.")
        elif isinstance(event, e.Decided | CampaignDecided) and event.rolled:
            if seed is None:
                return failed(seq, f"Event {seq} rolls dice while the server had no secret seed.")
            if not 1 <= min(event.rolled) <= max(event.rolled) <= 6:
                return failed(seq, f"Event {seq} has a die that is not from 1 to 6.")
            self._spool.write(b"".join(_DIE.pack(seq, face) for face in event.rolled))
        return None

    def _reveal(self, seq: int, seed: Seed, secret: str) -> Check | None:
        if commitment(secret) != seed.hash:
            return failed(seq, f"Event {seq} reveals a seed that does not match the hash logged earlier.")
        self._spool.seek(0)
        for number in range(seed.drawn):
            drew, face = _DIE.unpack(self._spool.read(_DIE.size))
            if face != (true := die(secret, seed.contributions, number)):
                return failed(drew, f"Event {drew} has a {face} where the seed gives a {true}.")
        self._checked += seed.drawn
        return None

    def result(self, last: int, seed: Seed | None, playing: bool) -> Check:
        if self.failure:
            return self.failure
        seed = _secret(seed)
        if seed and not playing:
            return _withheld(last + 1, self._span)
        checked = f" The other {self._checked:,} follow from their seed." if self._checked else ""
        if self._orphaned:
            detail = f"{self._orphaned:,} dice came from a seed that was never revealed, as after an import."
            return Check("cannot check", detail + (f" {self._checked:,} others passed." if checked else ""))
        if seed and seed.drawn:
            return Check(
                "cannot check yet", f"{seed.drawn:,} dice can be checked when the {self._span} ends.{checked}"
            )
        if not self._checked:
            return Check("passed", "The server has rolled no dice.")
        return Check("passed", f"All {self._checked:,} of the server's dice follow from the revealed seed.")


def _secret(seed: Seed | None) -> Seed | None:
    return seed if seed and seed.revealed is None else None


def _withheld(seq: int, span: str) -> Check:
    return failed(seq, f"The {span} has ended, but event {seq} does not reveal its seed.")

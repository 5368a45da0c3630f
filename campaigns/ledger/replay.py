"""Kinds of stream, and how the lines of each fold into its state."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Generic, TypeVar

import msgspec

from rules.battle.events import BattleEvent
from rules.battle.evolve import OutOfPlace, evolve
from rules.battle.state import Battle, Progress
from rules.campaign import evolve as campaign
from rules.campaign.events import CampaignEvent
from rules.campaign.state import Campaign

from .codec import Codec, E

S = TypeVar("S")

CHECKPOINT_EVERY = 100
"""The state is kept at every so many events, so that reaching an earlier one never replays more."""


@dataclass(frozen=True)
class Kind(Generic[S, E]):
    name: str
    codec: Codec[E]
    evolve: Callable[[S | None, E], S]
    snapshot: Callable[[S], bytes]
    restore: Callable[[S, bytes | str], S]
    """From the state after the first event, and a snapshot, which may leave out what never changes."""

    def step(self, state: S | None, seq: int, line: bytes) -> tuple[E, S]:
        """Returns the event on this line, which must be event `seq`, and the state after it."""
        event = self.codec.decode(line)
        if event.seq != seq:
            raise OutOfPlace(f"event {event.seq} is in its place")
        return event, self.evolve(state, event)

    def replay(self, lines: Iterable[bytes | str], state: S | None = None) -> S:
        decode, fold = self.codec.decode, self.evolve
        for line in lines:
            state = fold(state, decode(line))
        if state is None:
            raise OutOfPlace("the log has no events")
        return state


_PROGRESS = msgspec.json.Decoder(Progress)

BATTLE: Kind[Battle, BattleEvent] = Kind(
    name="battle",
    codec=Codec(BattleEvent, upcasts={}),
    evolve=evolve,
    snapshot=lambda battle: msgspec.json.encode(battle.progress),
    restore=lambda opened, snapshot: Battle(opened.setup, _PROGRESS.decode(snapshot)),
)

_CAMPAIGN = msgspec.json.Decoder(Campaign)

CAMPAIGN: Kind[Campaign, CampaignEvent] = Kind(
    name="campaign",
    codec=Codec(CampaignEvent, upcasts={}),
    evolve=campaign.evolve,
    snapshot=msgspec.json.encode,
    restore=lambda opened, snapshot: _CAMPAIGN.decode(snapshot),
)

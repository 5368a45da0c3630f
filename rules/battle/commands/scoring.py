"""What the players tell a mission: who holds what, and the roll for another turn."""

from typing import Annotated

from msgspec import Meta

from ...core.missions import MAX_OBJECTIVES
from ...core.profiles import Record
from .base import Action, Id, Side


class Claim(Record, frozen=True, kw_only=True):
    """Who holds one objective. With neither a side nor a unit, nobody does."""

    objective: Annotated[int, Meta(ge=0, lt=MAX_OBJECTIVES)]
    """Its position among the mission's, from 0."""
    side: Side | None = None
    unit: Id | None = None
    """The unit that carries a relic. For any other objective, only the unit's side is kept."""


class Linebreaker(Record, frozen=True, kw_only=True):
    side: Side
    on: bool = True


class TickObjectives(Action, frozen=True, kw_only=True, tag="objectives"):
    """Says who holds objectives and Linebreaker. Whatever it leaves out stays as it was."""

    held: Annotated[tuple[Claim, ...], Meta(max_length=MAX_OBJECTIVES)] = ()
    linebreaker: Annotated[tuple[Linebreaker, ...], Meta(max_length=2)] = ()
    rescore: bool = False
    """Score the game turn that ended last again, as the objectives now stand."""


class EndRoll(Action, frozen=True, kw_only=True, tag="end_roll"):
    """The end-of-game roll, for a game turn that was ended without it."""

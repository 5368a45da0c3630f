"""Commands on rounds, chapters and pairings."""

from typing import Annotated

from msgspec import Meta

from ...battle.commands import Id
from ...core.missions import Mission
from ...core.profiles import MAX_POINTS
from .base import (
    MAX_PLAYERS,
    Command,
    Instant,
    Number,
    Pairing,
)


class OpenRound(Command, frozen=True, kw_only=True, tag="open_round"):
    pairings: Annotated[tuple[Pairing, ...], Meta(max_length=MAX_PLAYERS)] | None = None
    """Left out, the server proposes them by the campaign's system before the command is logged."""
    deadline: Instant | None = None


class MoveDeadline(Command, frozen=True, kw_only=True, tag="deadline"):
    round: Number
    deadline: Instant | None = None


class PlanChapter(Command, frozen=True, kw_only=True, tag="plan_chapter"):
    """The whole plan for a round that is not closed, in place of any before."""

    round: Number
    starts: Instant | None = None
    deadline: Instant | None = None
    points_limit: Annotated[int, Meta(ge=1, le=MAX_POINTS)] | None = None
    mission: Mission | None = None
    keep_mission: bool = False
    """With no `mission`, the one that is pinned already stays."""


class RemoveChapter(Command, frozen=True, kw_only=True, tag="remove_chapter"):
    round: Number


class CloseRound(Command, frozen=True, kw_only=True, tag="close_round"):
    """With attrition, every army rolls to recover. A game that is still owed can be played late."""


class Swap(Command, frozen=True, kw_only=True, tag="swap"):
    """Two players change places in this round's pairings."""

    seats: tuple[Id, Id]


class Challenge(Command, frozen=True, kw_only=True, tag="challenge"):
    """One more game in this round. A player may only add their own, and only under free challenges."""

    seats: tuple[Id, Id]

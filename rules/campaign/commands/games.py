"""Commands on one game, from its sides to a ruling."""

from typing import Annotated, Literal

from msgspec import Meta

from ...battle.commands import Id, Models, Score, Seq, Side
from ...core.profiles import MAX_UNITS, Record
from .base import (
    Allies,
    ForGame,
    Pairing,
    Position,
)


class Accept(ForGame, frozen=True, kw_only=True, tag="accept"):
    """The challenged player agrees to the game. Playing, reporting or staking in it does so too."""


class SetAllies(ForGame, frozen=True, kw_only=True, tag="set_allies"):
    """The further players of side 0 and of side 1, in place of any before."""

    allies: tuple[Allies, Allies]


class Withdraw(ForGame, frozen=True, kw_only=True, tag="withdraw"):
    pass


class Begin(ForGame, frozen=True, kw_only=True, tag="begin"):
    battle: Id
    origin: str
    first: Id
    """A seat of the side that goes first, as side 0."""
    other_mission: bool = False
    """An organizer sets the chapter's mission aside."""
    over_limit: bool = False
    """An organizer allows an army over the limit, with a `reason`."""


class ReportResult(ForGame, frozen=True, kw_only=True, tag="report"):
    """With no `points`, the result is the finished battle's. An organizer's report settles the game."""

    points: tuple[Score, Score] | None = None
    winner: Side | None = None
    """By default, whoever has more points."""
    ruling: bool = False
    """For an organizer who played in this game, and settles it all the same."""


class Confirm(ForGame, frozen=True, kw_only=True, tag="confirm"):
    report: Seq


class Forfeit(ForGame, frozen=True, kw_only=True, tag="forfeit"):
    seats: Pairing


class UnitFigures(Record, frozen=True, kw_only=True):
    """A unit that fought. A figure left out is 0, or in a logged game what the log says."""

    unit: Position
    kills: Models | None = None
    losses: Models | None = None
    wiped_out: bool | None = None
    """True, without `losses`, for every model that it had."""


class SendDebrief(ForGame, frozen=True, kw_only=True, tag="debrief"):
    """What one seat's units did, in place of any earlier debrief. A logged game needs no `units`."""

    seat: Id
    units: Annotated[tuple[UnitFigures, ...], Meta(max_length=MAX_UNITS)] = ()
    unit_of_the_match: Position | None = None


class AgreeDebrief(ForGame, frozen=True, kw_only=True, tag="agree_debrief"):
    """An opponent has looked at a debrief, and agrees with it."""

    debrief: Seq


class FollowBattle(ForGame, frozen=True, kw_only=True, tag="follow_battle"):
    """Records that a battle was corrected after its game was settled, or was abandoned or taken up again."""

    battle: Id | None = None
    """A battle that had been replaced, and now becomes the game's battle again."""


class RaiseDispute(ForGame, frozen=True, kw_only=True, tag="dispute"):
    attack: Seq | None = None


class Rule(ForGame, frozen=True, kw_only=True, tag="rule"):
    """A ruling changes the winner only if it says so, with `points` or `no_result`."""

    verdict: Literal["uphold", "amend", "void"]
    dispute: Seq | None = None
    """Left out, the organizer mends a settled result that nobody has disputed."""
    casualties: Models | None = None
    """To amend an attack: how many models its target should have lost."""
    points: tuple[Score, Score] | None = None
    winner: Side | None = None
    no_result: bool = False
    """The game counts for nobody."""

"""Commands on players, their armies and their teams."""

from typing import Annotated

from msgspec import Meta

from ...battle.commands import Seq
from ...core.profiles import MAX_POINTS, MAX_UNITS, Name, Record, Unit
from ..terms import StandingPoints
from .base import MAX_COSTS, Colour, Command, ForSeat, ForUnit, Number, Position, UnitPoints


class AddSeat(ForSeat, frozen=True, kw_only=True, tag="add_seat"):
    """Also brings back a player who dropped."""


class Drop(ForSeat, frozen=True, kw_only=True, tag="drop"):
    """Their games that nobody has begun or reported are forfeit."""


class Enrol(ForSeat, frozen=True, kw_only=True, tag="enrol"):
    points: Annotated[int, Meta(ge=-MAX_POINTS, le=MAX_POINTS * MAX_UNITS)]
    units: tuple[Unit, ...]


class Approve(ForSeat, frozen=True, kw_only=True, tag="approve"):
    army: Seq
    """The event that enrolled it, so that a list changed meanwhile is not approved unseen."""
    approved: bool = True


class Reinforce(ForUnit, frozen=True, kw_only=True, tag="reinforce"):
    models: Annotated[int, Meta(ge=1, le=2000)] = 1


class GiveAward(ForSeat, frozen=True, kw_only=True, tag="award"):
    points: StandingPoints = 0
    supply: Annotated[int, Meta(ge=-MAX_POINTS, le=MAX_POINTS)] = 0
    unit: Position | None = None
    experience: Annotated[int, Meta(ge=-100, le=100)] = 0
    """For that unit."""


class AddTeam(Command, frozen=True, kw_only=True, tag="add_team"):
    name: Name
    colour: Colour | None = None
    """Left out, it gets one that no other team has."""


class EditTeam(Command, frozen=True, kw_only=True, tag="edit_team"):
    """What is left out stays as it is."""

    team: Number
    name: Name | None = None
    colour: Colour | None = None


class RemoveTeam(Command, frozen=True, kw_only=True, tag="remove_team"):
    """Removes a team and its record. Its games count for whichever teams its players join afterwards."""

    team: Number


class SetTeam(ForSeat, frozen=True, kw_only=True, tag="set_team"):
    """A player who has no team may pick one. Games already paired stay with the team that is left."""

    team: Number | None = None


class UnitCost(Record, frozen=True, kw_only=True):
    """What a unit of this name and published cost costs in the campaign. A null `cost` takes that away."""

    name: Name
    published: UnitPoints
    cost: UnitPoints | None


class AdoptCosts(Command, frozen=True, kw_only=True, tag="adopt_costs"):
    """These replace all adopted costs. With none, the campaign goes back to published costs."""

    costs: Annotated[tuple[UnitCost, ...], Meta(max_length=MAX_COSTS)]


class EditCosts(Command, frozen=True, kw_only=True, tag="edit_costs"):
    """Changes some adopted costs. Those that are left out stay as they are."""

    costs: Annotated[tuple[UnitCost, ...], Meta(min_length=1, max_length=MAX_COSTS)]

"""Commands on territories and their map."""

from typing import Annotated, Literal

from msgspec import Meta

from ...battle.commands import Id
from ...core.profiles import Name
from ..terms import Supply
from .base import MAX_ATTACKS, MAX_NEIGHBOURS, MAX_TERRITORIES, Command, Coordinate, ForGame, Number


class AddTerritory(Command, frozen=True, kw_only=True, tag="add_territory"):
    name: Name
    holder: Id | None = None
    at: tuple[Coordinate, Coordinate] | None = None
    """A hex's column and row, or a pin's percent across and down. Its neighbours are then suggested."""


class EditTerritory(Command, frozen=True, kw_only=True, tag="edit_territory"):
    """What is left out stays as it is. A moved hex or a new pin gets suggested neighbours."""

    territory: Number
    name: Name | None = None
    at: tuple[Coordinate, Coordinate] | None = None
    neighbours: Annotated[tuple[Number, ...], Meta(max_length=MAX_NEIGHBOURS)] | None = None


class SetGifts(Command, frozen=True, kw_only=True, tag="set_gifts"):
    """What a territory gives its holder, in place of what it gave before."""

    territory: Number
    supply: Supply = 0
    rule: Name | None = None


class RemoveTerritory(Command, frozen=True, kw_only=True, tag="remove_territory"):
    """Removes a territory, unless it has been staked on a game."""

    territory: Number


class GenerateMap(Command, frozen=True, kw_only=True, tag="generate_map"):
    """Draws a map of `size` hexes, which include the existing territories."""

    size: Annotated[int, Meta(ge=3, le=MAX_TERRITORIES)]
    deal: Literal["teams", "players"] | None = None
    supply: Supply = 0
    """What each new territory gives."""
    afresh: bool = False
    """Every territory that has not been staked on a game is removed first."""
    seed: Number | None = None
    """Left out, the server picks one before the command is logged."""


class SetMap(Command, frozen=True, kw_only=True, tag="set_map"):
    """What is left out stays as it is. A campaign with no map gets one of pins."""

    layout: Literal["pins"] | None = None
    front_line: bool | None = None
    attacks: Annotated[int, Meta(ge=0, le=MAX_ATTACKS)] | None = None


class GrantTerritory(Command, frozen=True, kw_only=True, tag="grant_territory"):
    territory: Number
    holder: Id | None = None


class StakeTerritory(ForGame, frozen=True, kw_only=True, tag="stake"):
    """On a map, staking a territory that is not your own attacks it."""

    territory: Number
    overrule: bool = False
    """An organizer sets aside the front line and the limit of attacks."""


class Unstake(ForGame, frozen=True, kw_only=True, tag="unstake"):
    territory: Number

"""Psychic powers."""

from typing import Annotated

from msgspec import Meta

from ...core.profiles import Facing, Inches, Name, Stat
from ...core.rule_shapes import WarpCharge
from ...scenario import UnderMarker
from .base import Action, Id, UnitAction

MAX_POWERS = 30
MAX_MASTERY_LEVEL = 20
MAX_WARP_DICE = 100


class RollWarpCharge(Action, frozen=True, kw_only=True, tag="warp_charge"):
    """This turn's pools. The first cast of a turn rolls them if nobody has."""


class GivePowers(UnitAction, frozen=True, kw_only=True, tag="powers"):
    """What a psyker knows in this battle besides its list's powers, in place of any given before."""

    powers: Annotated[tuple[Name, ...], Meta(max_length=MAX_POWERS)] = ()
    mastery_level: Annotated[int, Meta(ge=0, le=MAX_MASTERY_LEVEL)] | None = None
    """The level of the whole unit. By default it stays as it is."""


class Cast(UnitAction, frozen=True, kw_only=True, tag="cast"):
    power: Name
    target: Id | None = None
    """By default, the unit itself."""
    spend: Annotated[int, Meta(ge=1, le=MAX_WARP_DICE)] | None = None
    """Dice from the pool. By default two for each Warp Charge, or all that are left."""
    warp_charge: WarpCharge | None = None
    """The power's cost. It is required if the server does not know the power."""
    deny: Annotated[int, Meta(ge=0, le=MAX_WARP_DICE)] | None = None
    """The dice that the other side spends to Deny the Witch, if the power is manifested."""
    range: Inches | None = None
    """This and the rest are for a witchfire. By default, its full range."""
    facing: Facing = "front"
    visual_cover: Stat | None = None
    protective_cover: Stat | None = None
    under_marker: UnderMarker | None = None

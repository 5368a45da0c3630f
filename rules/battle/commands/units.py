"""Whatever else one unit does."""

from typing import Literal

from ...clock import Phase
from ...profiles import Inches, Name, Stat
from .base import Id, UnitAction


class Move(UnitAction, frozen=True, kw_only=True, tag="move"):
    distance: Inches
    pack: bool = False
    phase: Phase | None = None
    """For a pack move. By default, the phase in hand."""
    turned: bool = False
    hover: bool = False


class Run(UnitAction, frozen=True, kw_only=True, tag="run"):
    """For a vehicle, Flat Out."""


class Embark(UnitAction, frozen=True, kw_only=True, tag="embark"):
    transport: Id


class Disembark(UnitAction, frozen=True, kw_only=True, tag="disembark"):
    pass


class Join(UnitAction, frozen=True, kw_only=True, tag="join"):
    host: Id


class Leave(UnitAction, frozen=True, kw_only=True, tag="leave"):
    pass


class Deploy(UnitAction, frozen=True, kw_only=True, tag="deploy"):
    """Before play: in reserve, in a transport, with a unit, or with none of these on the table."""

    reserve: bool = False
    transport: Id | None = None
    host: Id | None = None


class Arrive(UnitAction, frozen=True, kw_only=True, tag="arrive"):
    """Roll for a unit in reserve."""

    distance: Inches | None = None


class GoToGround(UnitAction, frozen=True, kw_only=True, tag="go_to_ground"):
    pass


class Jink(UnitAction, frozen=True, kw_only=True, tag="jink"):
    pass


class HitAndRun(UnitAction, frozen=True, kw_only=True, tag="hit_and_run"):
    pass


class TakeTest(UnitAction, frozen=True, kw_only=True, tag="test"):
    """A test forced by something that is not automated."""

    test: Literal["morale", "pinning"]


class TakeCover(UnitAction, frozen=True, kw_only=True, tag="cover"):
    terrain: Name | None = None
    """One of the ruleset's presets, in place of the two values."""
    visual_cover: Stat = 0
    protective_cover: Stat = 0

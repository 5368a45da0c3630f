"""Whatever else one unit does."""

from typing import Annotated, Literal

from msgspec import Meta

from ...core.clock import Phase
from ...core.profiles import MAX_UNITS, Inches, Name, Stat
from .base import Action, Arrival, Id, UnitAction


class Move(UnitAction, frozen=True, kw_only=True, tag="move"):
    distance: Inches
    pack: bool = False
    phase: Phase | None = None
    """For a pack move. By default, the current phase."""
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
    arrival: Arrival | None = None
    """How it will come on from reserve. Giving this also puts it in reserve."""


class Arrive(UnitAction, frozen=True, kw_only=True, tag="arrive"):
    """Roll for a unit in reserve."""

    distance: Inches | None = None
    arrival: Arrival | None = None
    """For a unit that was put in reserve without one."""
    scatter_dice: Annotated[int, Meta(ge=0, le=2)] | None = None
    """How many dice its Deep Strike scatters. By default, as its rules say, or as its player answers."""


class RollReserves(Action, frozen=True, kw_only=True, tag="reserves"):
    """Roll for several units in reserve at once."""

    units: Annotated[tuple[Id, ...], Meta(min_length=1, max_length=MAX_UNITS)] | None = None
    """By default, all that are due."""


class GoToGround(UnitAction, frozen=True, kw_only=True, tag="go_to_ground"):
    pass


class Jink(UnitAction, frozen=True, kw_only=True, tag="jink"):
    pass


class HitAndRun(UnitAction, frozen=True, kw_only=True, tag="hit_and_run"):
    pass


class TakeTest(UnitAction, frozen=True, kw_only=True, tag="test"):
    """A test forced by something that is not automated."""

    test: Literal[
        "morale", "pinning", "leadership", "weapon_skill", "ballistic_skill", "strength", "toughness",
        "wounds", "initiative", "attacks",
    ]  # fmt: skip
    """Failing Morale or Pinning has its usual effect. The others are only logged."""
    modifier: Annotated[int, Meta(ge=-10, le=10)] = 0
    """Added to the characteristic."""
    model: Id | None = None
    """Whose characteristic is tested. By default, the best in the unit."""

    @property
    def title(self) -> str:
        return self.test.replace("_", " ").title()


class TakeCover(UnitAction, frozen=True, kw_only=True, tag="cover"):
    terrain: Name | None = None
    """One of the ruleset's presets, in place of the two values."""
    visual_cover: Stat = 0
    protective_cover: Stat = 0


class UseAbility(UnitAction, frozen=True, kw_only=True, tag="ability"):
    """An order, or any other special rule that is used as an action."""

    ability: Name
    target: Id | None = None
    """By default, the unit itself."""


class SetSwitches(UnitAction, frozen=True, kw_only=True, tag="switch"):
    """An action that only sets its `switches`. Any other action may carry those too."""

"""The checklist before turn 1."""

from ...core.missions import Deployment
from ...core.profiles import Name
from ..board.pregame import PregameStep
from .base import Action, Side, UnitAction

STATED_BY: dict[PregameStep, str] = {
    "attacker": "side",
    "deployment": "deployment",
    "night_fighting": "on",
    "first_turn": "side",
    "seize": "succeeded",
}


class SettleStep(Action, frozen=True, kw_only=True, tag="pregame"):
    """One step of the checklist. It is rolled for, unless the step's own field states the result."""

    step: PregameStep
    side: Side | None = None
    """The side that attacks, or that goes first."""
    deployment: Deployment | None = None
    on: bool | None = None
    """Whether the first game turn is at night."""
    succeeded: bool | None = None
    """Whether the Initiative was seized. False also declines to try."""

    @property
    def is_rolled(self) -> bool:
        return getattr(self, STATED_BY[self.step]) is None


class NameWarlord(UnitAction, frozen=True, kw_only=True, tag="warlord"):
    """`unit` is a model, or a unit to take its senior model. With no `trait` or `roll`, the trait stays."""

    trait: Name | None = None
    """Any special rule that the battle knows."""
    roll: bool = False
    """Roll for a trait on the table of traits."""

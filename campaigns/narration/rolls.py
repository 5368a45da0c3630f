"""Scatters as arrows, and the rolls that players make for themselves, in words."""

from typing import NamedTuple

from rules.attack.scatter import SCATTERED
from rules.attack.working import Step
from rules.battle.commands import RollDice
from rules.core.dice import Amount

from .names import Names, listed

MOST_FACES_IN_WORDS = 12


class Arrow(NamedTuple):
    """Where something came down, ready to draw."""

    what: str
    inches: int
    hour: int
    """0 where it has no direction."""
    side: int
    edge: str
    """The name of the side from whose table edge the hour is read."""

    @property
    def degrees(self) -> int:
        return self.hour % 12 * 30


def arrow_of(step: Step, names: Names) -> Arrow | None:
    if step.step != SCATTERED:
        return None
    side = names.pinned[step.unit].side if step.unit else step.side or 0
    return Arrow(step.weapon or names.unit(step.unit), step.value or 0, step.hour, side, names.sides[side])


def dice_words(roll: RollDice) -> str:
    """Such as "3D6, needing 4+"."""
    dice = f"{'the scatter die and ' * roll.scatter}{Amount(0, roll.count, 3 if roll.d3 else 6)}"
    return f"{dice}, needing {roll.need}+" if roll.need else dice


def roll_words(roll: RollDice, working: tuple[Step, ...], names: Names) -> tuple[str, str]:
    """Returns who rolled what, and what came of it."""
    step = next((step for step in working if step.step == "roll"), None)
    if step is None:
        return f"A roll of {dice_words(roll)} was called for.", ""
    shown = listed(map(str, step.faces)) if len(step.faces) <= MOST_FACES_IN_WORDS else ""
    if roll.need:
        result = f"{step.passed} passed"
    else:
        result = "" if roll.count == 1 and not roll.d3 else f"{step.value} in all"
    outcome = f"{': '.join(filter(None, (shown, result)))}."
    outcome += "".join(f" {_scatter_words(one)}." for one in working if one.step == SCATTERED)
    return f"{names.sides[step.side or 0]} rolled {dice_words(roll)}.", outcome


def _scatter_words(step: Step) -> str:
    return f"It scattered {step.value}\" towards {step.hour} o'clock" if step.value else "A direct hit"

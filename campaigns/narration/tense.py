"""The rules note what happens as it happens. The log tells it in the past, which suits any unit's name."""

from rules.attack.working import Happening, Step

from .names import Names, listed

_TOLD: dict[Happening, str] = {
    "arrived": "{unit} arrived.",
    "stayed_in_reserve": "{unit} stayed in reserve.",
    "ran": '{unit} gained {value}".',
    "got_out": "{unit} got out of {0}.",
    "went_to_ground": "{unit} went to ground.",
    "jinked": "{unit} jinked.",
    "pinned": "{unit} went to ground, pinned.",
    "fell_back": '{unit} fell back {value}".',
    "regrouped": "{unit} regrouped.",
    "tried_death_or_glory": "{0} tried Death or Glory with {weapon}.",
    "ram_stopped": '{0} stopped after {value}".',
    "fired_overwatch": "{unit} fired Overwatch.",
    "charge_failed": "The charge failed.",
    "reached": "{unit} reached {0}.",
    "duelled": "{0} duelled {1}.",
    "refused_duel": "{0} refused the duel, and could not strike.",
    "drew_combat": "The combat was a draw, at {value} each.",
    "lost_combat": "The combat went against {all}, by {value}.",
    "cut_down": "{0} caught and destroyed {unit}.",
    "fought_on": "{unit}, though caught, knew no fear and fought on.",
    "broke_away": '{unit} left the combat, and moved {value}".',
    "failed_to_break_away": "{unit} failed to break away.",
    "halted": "It went no further.",
}


def in_the_past(step: Step, names: Names) -> str:
    """From the step's facts, which an audit checks, and never from its words."""
    if step.happened is None:
        return ""
    about = [names.model(key) for key in step.about]
    return _TOLD[step.happened].format(
        *about, all=listed(about), unit=names.unit(step.unit), value=step.value, weapon=step.weapon
    )

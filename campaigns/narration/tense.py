"""The rules note what happens as it happens. The log tells it in the past, which suits any unit's name."""

from rules.attack.working import Happening, Step
from rules.system.psychic import PERILS

from .names import Names, counted, listed

_TOLD: dict[Happening, str] = {
    "arrived": "{unit} arrived.",
    "stayed_in_reserve": "{unit} stayed in reserve.",
    "deep_struck": "{unit} arrived by Deep Strike.",
    "did_not_scatter": "{unit} did not scatter.",
    "misplaced": "{unit} had a mishap, and arrived wherever the opponent chose.",
    "delayed_by_mishap": "{unit} had a mishap, and went back into reserve for a turn.",
    "lost_in_mishap": "A mishap destroyed {all}.",
    "outflanked_left": "{unit} outflanked, from the edge on its player's left.",
    "outflanked_right": "{unit} outflanked, from the edge on its player's right.",
    "outflanked_either": "{unit} outflanked, from the side edge that its player chose.",
    "ran": '{unit} could move a further {value}".',
    "got_out": "{unit} got out of {0}.",
    "back_aboard": "That put {unit} back inside {0}.",
    "split_off": "{unit} became a unit of its own.",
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
    "halted": "The action stopped there.",
    "regained": "{weapon} restored {unit}.",
    "afflicted": "{unit} was afflicted by {weapon}.",
    "afraid": "{unit} was afraid, and fought at WS 1.",
    "used_ability": "It took effect.",
    "ability_failed": "It failed.",
    "dice_to_cast": "The pool held {dice} to cast with.",
    "dice_to_deny": "The other side had {value} to deny with.",
    "too_few_dice": "The pool had too few dice for {weapon}.",
    "manifested": "It was manifested on {dice}.",
    "not_manifested": "It failed on {dice}.",
    "denied": "It was denied with {dice}.",
    "not_denied": "An attempt to deny it with {dice} failed.",
    "by_hand": "Its effects were left to the players.",
    "surged": "{unit} was flooded with power.",
    "drained": "Each side lost {value} Warp Charge.",
    "forgot_power": "{unit} forgot {weapon}.",
}


def in_the_past(step: Step, names: Names) -> str:
    """Returns a step as a sentence. It uses the step's fields, which an audit checks, and not its text."""
    if step.happened is None:
        return ""
    if step.happened == "switched":
        return f"{step.weapon} was switched {'on' if step.value else 'off'} for {names.unit(step.unit)}."
    if step.happened == "returned":
        number = counted(step.value, "model") if step.value else "none"
        return f"{step.weapon} brought back {number} of {names.unit(step.unit)}."
    if step.happened == "perils":
        return f"{names.unit(step.unit)} suffered Perils of the Warp ({PERILS[step.value or 1].name})."
    about = [names.model(key) for key in step.about]
    return _TOLD[step.happened].format(
        *about,
        dice=counted(step.value or 0, "die", "dice"),
        all=listed(about),
        unit=names.unit(step.unit),
        value=step.value,
        weapon=step.weapon,
    )

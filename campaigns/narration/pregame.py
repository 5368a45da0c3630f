"""The checklist before turn 1, in the past tense."""

from rules.attack.working import Step
from rules.battle import commands as c
from rules.battle.board.pregame import ROLLED_DEPLOYMENTS, TRAIT_PREFIX
from rules.battle.warlords import TRAIT_TABLE

from .deployments import DEPLOYMENTS
from .names import Names

SIDES_STEPS = {"roll_off", "deployment", "night_fighting", "seize"}
"""Rolls that a side makes, though its first unit is named for them."""
_ABOUT = {
    "attacker": "who attacks",
    "deployment": "the deployment",
    "night_fighting": "Night Fighting",
    "first_turn": "the first turn",
    "seize": "the chance to Seize the Initiative",
}


def trait_name(trait: str) -> str:
    return trait.removeprefix(TRAIT_PREFIX)


def warlord_name(model_id: str, names: Names) -> str:
    """Such as "Captain", or "Commander of Command Squad"."""
    model, unit = names.model(model_id), names.unit(model_id)
    alone = names.pinned[model_id.partition(".")[0]].unit.size == 1
    return unit if alone or model == unit else f"{model} of {unit}"


def pregame_deed(action: c.SettleStep | c.NameWarlord, names: Names, working: tuple[Step, ...] = ()) -> str:
    """With no `working`, it tells a roll as it was declared."""
    last = working[-1] if working else None
    if isinstance(action, c.NameWarlord):
        side = names.sides[names.pinned[action.unit.partition(".")[0]].side]
        text = f"{warlord_name(action.unit, names)} became the Warlord of {side}"
        if last and last.step == "warlord_trait" and last.value:
            return f"{text}, and rolled the trait {trait_name(TRAIT_TABLE[last.value - 1])}"
        return text + (f", with the trait {trait_name(action.trait)}" if action.trait else "")
    if action.is_rolled and (last is None or (last.value is None and last.passed is None)):
        return f"The dice were rolled for {_ABOUT[action.step]}"
    value = (last.value or last.passed or 0) if last and action.is_rolled else 0
    if action.step == "deployment":
        name = DEPLOYMENTS[action.deployment or ROLLED_DEPLOYMENTS[value]].name
        return f"The deployment was {'rolled' if action.is_rolled else 'set'}: {name}"
    if action.step == "night_fighting":
        return f"The battle began {'at night' if action.on or value else 'by day'}"
    if action.step == "seize":
        return f"The Initiative was {'seized' if action.succeeded or value else 'not seized'}"
    prize = "the attack" if action.step == "attacker" else "the first turn"
    if action.side is None:
        return f"{names.sides[value]} won the roll-off for {prize}"
    return f"{names.sides[action.side]} took {prize}"


def pregame_request_words(action: c.SettleStep | c.NameWarlord, names: Names) -> str:
    """Words to follow "asked"."""
    if isinstance(action, c.NameWarlord):
        trait = f", with the trait {trait_name(action.trait)}" if action.trait else ""
        return f"to make {warlord_name(action.unit, names)} Warlord{trait}{', and roll again' * action.roll}"
    if action.is_rolled:
        return f"to roll again for {_ABOUT[action.step]}"
    return f"to change {_ABOUT[action.step]} ({pregame_deed(action, names)})"

"""An action's working, as lines that a page can draw."""

from typing import NamedTuple

from rules.attack.working import Step
from rules.battle import commands as c

from .names import Names
from .pregame import SIDES_STEPS
from .rolls import Arrow, arrow_of

STEP_NAMES = {
    "hit": "To hit",
    "wound": "To wound",
    "unsaved": "Save",
    "look_out": "Look Out, Sir",
    "note": "",
    "outcome": "",
    "chris_save": "Chris Save",
    "death_or_glory": "Death or Glory",
    "hit_and_run": "Hit & Run",
    "hit_and_run_move": "Hit & Run",
    "penetrate": "Penetration",
    "penetrate_again": "Penetration",
    "margin": "Penetration",
    "explosion_outer": "Explosion",
    "radius": "Explosion",
    "models_in_blast": "Explosion",
    "shirker": "Duel",
    "order": "Order of casualties",
    "rules": "Special rules",
    "return": "To get up",
    "regain": "To heal or repair",
    "timed": "",
    "end_of_game": "End of the game",
    "roll_off": "Roll-off",
    "night_fighting": "Night Fighting",
    "seize": "Seize the Initiative",
    "scatter_direction": "Scatter",
    "deep_strike": "Deep Strike",
    "landing": "Deep Strike",
    "outflank_reroll": "Outflank",
    "scattered": "Scatter",
    "psychic": "",
    "warp_charge": "Warp Charge",
    "manifest": "Psychic test",
    "deny": "Deny the Witch",
    "deny_the_witch": "Deny the Witch",
    "psychic_hood": "Psychic Hood",
    "perils": "Perils of the Warp",
    "drain": "Perils of the Warp",
    "forget": "Perils of the Warp",
}
LEADERSHIP_TESTS = {"morale", "pinning", "regroup", "order", "leadership", "fear"}
ADDED_UP = {"charge", "fall_back", "hit_and_run_move"}


class Roll(NamedTuple):
    """One line of working, ready to draw."""

    heading: str
    text: str
    faces: tuple[tuple[int, str], ...]
    """Each face with "pass", "fail", or "" where the face alone did not decide."""
    again: tuple[int, ...]
    result: str
    divides: bool = False
    """It heads an Initiative step."""
    arrow: Arrow | None = None
    scatters: bool = False
    """It is one of a scatter's dice, or its arrow."""
    owner: str = ""
    """The unit and weapon of its heading, of which `name` is the rest."""
    name: str = ""
    dice: int = 0
    need: int = 0


def step_name(step: str, *, rolled: bool = False) -> str:
    """Returns its heading. "order" is a choice of casualties, or with dice the test for an order."""
    if step == "order" and rolled:
        return "Order"
    return STEP_NAMES.get(step, step.replace("_", " ").capitalize())


def roller_of(step: str, unit_id: str, names: Names) -> str:
    """Returns the name of the unit whose roll it is, or of the side if it is no one unit's."""
    return names.sides[names.pinned[unit_id].side] if step in SIDES_STEPS else names.unit(unit_id)


def rolls_of(working: tuple[Step, ...], action: c.AnyAction, names: Names) -> list[Roll]:
    """Where both sides strike, each line says whose it is."""
    return [_roll(step, names, whose=not isinstance(action, c.Shoot)) for step in working]


def _result(step: Step) -> str:
    if step.step in (*LEADERSHIP_TESTS, "test") and step.passed is not None:
        return f"{f'{sum(step.faces)}, ' if step.faces else ''}{'passed' if step.passed else 'failed'}"
    if step.step == "end_of_game":
        return "it goes on" if step.passed else "it ends"
    if step.step in ADDED_UP and step.faces:
        return f"rolled {sum(step.faces)}"
    if step.passed is None:
        return ""
    return f"{step.passed} through" if step.step == "penetrate" else f"{step.passed} of {step.dice}"


def _roll(step: Step, names: Names, *, whose: bool) -> Roll:
    unit = roller_of(step.step, step.unit, names) if whose or not step.weapon else ""
    owner = " · ".join(filter(None, (unit, step.weapon)))
    name = step_name(step.step, rolled=bool(step.dice))
    return Roll(
        heading=" · ".join(filter(None, (owner, name))),
        owner=owner,
        name=name,
        dice=step.dice,
        need=step.need,
        text=step.text,
        faces=tuple((f, "" if not step.need else "pass" if f >= step.need else "fail") for f in step.faces),
        again=step.again,
        result=_result(step),
        divides=step.step == "step",
        arrow=arrow_of(step, names),
        scatters=step.step.startswith("scatter"),
    )

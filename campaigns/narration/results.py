"""What came of an action: losses, each weapon's tally, and the dice."""

from collections import Counter
from typing import NamedTuple

from rules.attack.working import Step, Tally
from rules.battle import commands as c
from rules.battle import events as e
from rules.effects import BOOKKEEPING, LABELS
from rules.vehicles import DAMAGE_TABLE

from .deeds import cover_words
from .names import Names, counted, listed

STEP_NAMES = {"hit": "To hit", "wound": "To wound", "look_out": "Look Out, Sir", "note": "", "outcome": ""}


class Roll(NamedTuple):
    """One line of working, ready to draw."""

    heading: str
    text: str
    faces: tuple[tuple[int, str], ...]
    """Each face with "pass", "fail", or "" where the face alone did not decide."""
    again: tuple[int, ...]
    result: str


def step_name(step: str) -> str:
    return STEP_NAMES.get(step, step.replace("_", " ").capitalize())


def roll_of(step: Step, names: Names) -> Roll:
    about = step.weapon or names.unit(step.unit)
    return Roll(
        heading=" · ".join(filter(None, (about, step_name(step.step)))),
        text=step.text,
        faces=tuple((f, "" if not step.need else "pass" if f >= step.need else "fail") for f in step.faces),
        again=step.again,
        result="" if step.passed is None else f"{step.passed} of {step.dice}",
    )


def tally_words(tally: Tally, noun: str, names: Names) -> str:
    """Such as "Boltgun: 20 shots, 13 hits, 7 wounds, 2 unsaved". Empty if nobody entered any of those."""
    hull = names.pinned[tally.target].unit.is_vehicle
    figures = [
        counted(number, one, many)
        for number, one, many in (
            (tally.shots, noun, ""),
            (tally.hits, "hit", ""),
            (tally.wounds, *(("through the armour",) * 2 if hull else ("wound", ""))),
            (tally.unsaved, "unsaved", "unsaved"),
        )
        if number is not None
    ]
    # Nothing follows from no hits.
    figures = figures[: next((n + 1 for n, words in enumerate(figures) if words.startswith("0 ")), None)]
    return f"{tally.weapon}: {', '.join(figures)}" if figures else ""


def consequences(event: e.Resolved, names: Names) -> list[str]:
    """Sentences that follow the deed."""
    said = _losses(event, names)
    action = event.action
    if isinstance(action, c.Direct) and not said:
        said.append("No harm done.")
    said += [f"{step.text.removesuffix('.')}." for step in event.working if step.step == "outcome"]
    if isinstance(action, c.Adjust):
        said += _adjusted(event, action, names)
    if isinstance(event, e.TurnAdvanced) and event.change.tick is not None:
        said.append(f"Next: {names.phase(event.change.tick)}.")
    outcome = event.change.outcome
    if outcome and outcome.status == "finished":
        verdict = "A draw" if outcome.winner is None else f"{names.sides[outcome.winner]} won"
        said.append(f"{verdict}, {outcome.points[0]}\N{EN DASH}{outcome.points[1]}.")
    return said


def _losses(event: e.Resolved, names: Names) -> list[str]:
    models: Counter[str] = Counter()
    wounds: Counter[str] = Counter()
    results: dict[str, list[str]] = {}
    for tally in event.tallies:
        models[tally.target] += tally.casualties
        wounds[tally.target] += tally.lost
        results.setdefault(tally.target, []).extend(DAMAGE_TABLE[row].name for row in tally.results)
    after = {unit.id: unit for unit in event.change.units}
    said = []
    for unit_id, damage in results.items():
        name, unit = names.unit(unit_id), names.pinned[unit_id].unit
        left = after[unit_id].models_left if unit_id in after else None
        if models[unit_id] and left == 0:
            said.append(
                f"{name}: {'destroyed' if unit.is_vehicle else 'slain' if unit.size == 1 else 'wiped out'}."
            )
        elif models[unit_id]:
            said.append(
                f"{name} lost {counted(models[unit_id], 'model')}{f', leaving {left}' if left else ''}."
            )
        elif wounds[unit_id]:
            said.append(
                f"{name} lost {counted(wounds[unit_id], 'hull point' if unit.is_vehicle else 'wound')}."
            )
        if damage:
            said.append(f"Damage: {listed(dict.fromkeys(damage))}.")
    return said


def _adjusted(event: e.Resolved, action: c.Adjust, names: Names) -> list[str]:
    said = []
    for unit in event.change.units:
        if unit.id == action.unit:
            noun = "hull point" if names.pinned[unit.id].unit.is_vehicle else "wound"
            said.append(f"Now {counted(unit.models_left, 'model')}, with {counted(sum(unit.wounds), noun)}.")
    if action.effects is not None:
        shown = dict.fromkeys(
            LABELS[effect.name] for effect in action.effects if effect.name not in BOOKKEEPING
        )
        said.append(f"Effects: {listed(shown) or 'none'}.")
    return said


def circumstances(event: e.Resolved) -> list[str]:
    """The weapons and cover of an attack, which every level of detail records."""
    action = event.action
    if not isinstance(action, c.Direct):
        return []
    weapons = [
        choice.name if choice.count is None else f"{choice.count} \N{MULTIPLICATION SIGN} {choice.name}"
        for choice in action.weapons or ()
        if choice.count != 0
    ] or list(dict.fromkeys(tally.weapon for tally in event.tallies if tally.weapon))
    said = [f"Weapons: {', '.join(weapons)}"] if weapons else []
    if isinstance(event, e.AttackResolved) and event.cover:
        said.append(f"Cover: {cover_words(*event.cover) or 'none'}")
    return said

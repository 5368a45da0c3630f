"""What came of an action: the losses, each weapon's tally, and what followed."""

from collections import Counter
from itertools import takewhile

from rules.attack.working import Step, Tally
from rules.battle import commands as c
from rules.battle import events as e
from rules.core.effects import BOOKKEEPING
from rules.system.vehicles import DAMAGE_TABLE

from .deeds import cover_words
from .effects import effect_words
from .involved import BLASTS, combatants
from .names import Names, counted, listed
from .scoring import game_length, scored
from .tense import in_the_past
from .verdicts import Verdict

IMPACTS = BLASTS | {"Ram", "Recoil", "Hammer of Wrath", "Perils of the Warp"}


def tally_words(tally: Tally, action: c.AnyAction, names: Names) -> str:
    """Such as "Boltgun: 20 shots, 13 hits, 7 wounds, 2 unsaved". Empty if nobody entered any of those."""
    hull = names.pinned[tally.target].unit.is_vehicle
    noun = "shot" if isinstance(action, c.Shoot | c.Charge | c.Cast) else "attack"
    figures = [
        counted(number, one, many)
        for number, one, many in (
            (None if tally.weapon in IMPACTS else tally.shots, noun, ""),
            (tally.hits, "hit", ""),
            (tally.wounds, *(("through the armour",) * 2 if hull else ("wound", ""))),
            (tally.unsaved, "unsaved", "unsaved"),
        )
        if number is not None
    ]
    # Nothing follows from no hits.
    figures = figures[: next((n + 1 for n, words in enumerate(figures) if words.startswith("0 ")), None)]
    attacker, target, what = names.unit(tally.attacker), names.unit(tally.target), tally.weapon
    if what in BLASTS:
        what = f"{what} of {attacker}, on {target}"
    elif not isinstance(action, c.Shoot | c.Cast):
        what = f"{attacker} at {target}, {what}"
    return f"{what}: {', '.join(figures)}" if figures else ""


def consequences(event: e.Resolved, names: Names) -> list[str]:
    """Sentences that follow the deed."""
    action, losses = event.action, _losses(event, names)
    witchfire = isinstance(action, c.Cast) and isinstance(event, e.AttackResolved)
    if (witchfire or isinstance(action, c.Direct | c.Ram)) and not losses:
        losses.append("No harm done.")
    before, after = _happenings(event, names)
    said = [*before, *losses, *_blast_credits(event, names), *after]
    if isinstance(action, c.Adjust):
        said += _adjusted(event, action, names)
    said += [*scored(event, names), *game_length(event)]
    if isinstance(event, e.TurnAdvanced) and event.change.tick is not None and not event.ran_out:
        said.append(f"Next: {names.phase(event.change.tick)}.")
    outcome = event.change.outcome
    if outcome and outcome.empty_table:
        who = (
            "Neither side had anything"
            if outcome.winner is None
            else f"{names.sides[1 - outcome.winner]} had nothing"
        )
        said.append(f"{who} left on the table.")
    if outcome and outcome.status == "finished":
        conceded = isinstance(action, c.Finish) and action.conceded_by is not None
        verdict = Verdict(outcome.points, outcome.winner, "concession" if conceded else "played")
        said.append(f"{verdict.in_words(names.sides)}.")
    return said


def _happenings(event: e.Resolved, names: Names) -> tuple[list[str], list[str]]:
    """What led up to the losses, and what followed from them."""
    earlier = _before_the_fight(event)
    before = [f"Before that, {in_the_past(step, names)}" for step in earlier if step.happened]
    ends_phases = isinstance(event, e.TurnAdvanced | e.BattleEnded)
    after = []
    for step in event.working[len(earlier) :]:
        challenge = step.happened in ("duelled", "refused_duel")
        if step.happened == "returned" and not ends_phases:
            before.append(f"Before that, {in_the_past(step, names)}")
        elif step.step in ("overwatch", "death_or_glory", "psychic") or (
            step.step == "outcome" and challenge
        ):
            before.append(in_the_past(step, names))
        elif step.step == "outcome":
            after.append(in_the_past(step, names))
    dodges = Counter(step.unit for step in event.working if step.step == "dodge" and step.passed)
    before += [f"{counted(n, 'model')} of {names.unit(unit)} dodged." for unit, n in dodges.items()]
    return before, after


def _before_the_fight(event: e.Resolved) -> list[Step]:
    """Returns other units' tests, which fell due as a fight moved the turn on."""
    if not (isinstance(event, e.AttackResolved) and isinstance(event.action, c.Fight)):
        return []
    fighting = {"", *combatants(event)}
    return list(takewhile(lambda step: step.unit not in fighting, event.working))


def _blast_credits(event: e.Resolved, names: Names) -> list[str]:
    kills: Counter[str] = Counter()
    for tally in event.tallies:
        if tally.destroyed_by and names.pinned[tally.credited].side != names.pinned[tally.target].side:
            kills[tally.credited] += tally.casualties
    return [
        f"{names.unit(unit)} took the credit for {counted(number, 'kill')} in the blast."
        for unit, number in kills.items()
        if number
    ]


def _losses(event: e.Resolved, names: Names) -> list[str]:
    models: Counter[str] = Counter()
    wounds: Counter[str] = Counter()
    results: dict[str, list[str]] = {}
    blasts: dict[str, dict[str, None]] = {}
    for tally in event.tallies:
        if tally.weapon == "Pursuit":
            # The note that it was caught says so, in its place.
            continue
        if tally.weapon in BLASTS and (tally.lost or tally.results):
            blasts.setdefault(tally.target, {})[names.unit(tally.attacker)] = None
        models[tally.target] += tally.casualties
        wounds[tally.target] += tally.lost
        results.setdefault(tally.target, []).extend(DAMAGE_TABLE[row].name for row in tally.results)
    after = {unit.id: unit for unit in event.change.units}
    caught = {tally.target for tally in event.tallies if tally.weapon == "Pursuit"}
    said = []
    for unit_id, damage in results.items():
        name, unit = names.unit(unit_id), names.pinned[unit_id].unit
        left = after[unit_id].models_left if unit_id in after else None
        if unit_id in blasts:
            said.append(f"The blast of {listed(blasts[unit_id])} caught {name}.")
        if models[unit_id] and left == 0 and unit_id not in caught:
            fate = "destroyed" if unit.is_vehicle else "slain"
            said.append(f"{name} was {fate}." if unit.size == 1 else f"The last of {name} was {fate}.")
        elif models[unit_id]:
            said.append(
                f"{name} lost {counted(models[unit_id], 'model')}{f', leaving {left}' if left else ''}."
            )
        elif wounds[unit_id]:
            said.append(
                f"{name} lost {counted(wounds[unit_id], 'hull point' if unit.is_vehicle else 'wound')}."
            )
        if damage:
            whose = "" if models[unit_id] or wounds[unit_id] else f" to {name}"
            said.append(f"Damage{whose}: {listed(dict.fromkeys(damage))}.")
    return said


def _adjusted(event: e.Resolved, action: c.Adjust, names: Names) -> list[str]:
    said = []
    for unit in event.change.units:
        if unit.id == action.unit:
            noun = "hull point" if names.pinned[unit.id].unit.is_vehicle else "wound"
            left, wounds = unit.models_left, sum(unit.wounds)
            detail = f", with {counted(wounds, noun)}" if wounds != left else ""
            said.append(f"That left {counted(left, 'model') if left else 'no models'}{detail}.")
    said += ["It left the combat."] * action.disengage
    if action.effects is not None:
        shown = dict.fromkeys(
            effect_words(effect) for effect in action.effects if effect.name not in BOOKKEEPING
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

"""What a simulation's page shows of it."""

from collections.abc import Container
from typing import Any

from campaigns.models.job import Job
from campaigns.narration import modifier_words
from campaigns.services.lab import house_rules, jobs, rulesets
from rules.core.rule_shapes import Modifiers
from rules.core.ruleset import STANDARD
from rules.core.shapes import read
from rules.lab.fight import SIDES
from rules.scenario import read_scenario

from .outcomes import simulated
from .scenario_form import HAMMER_FACING, ScenarioForm

KINDS = {
    "shoot": "Shooting",
    "strike": "One round of blows",
    "ram": "Ram",
    "firefight": "Firefight",
    "melee": "Melee, round after round",
}


def simulation_context(job: Job, result: dict[str, Any] | None) -> dict[str, Any]:
    inputs = jobs.inputs_of(job)
    scenario = read_scenario(inputs["scenario"])
    return {
        "trials": inputs["trials"],
        "seed": inputs["seed"],
        "rules": [rulesets.unnamed_label(scenario.ruleset)],
        "differences": house_rules.changes(STANDARD, scenario.ruleset),
        "units": [scenario.attacker, scenario.target],
        "rulebook": scenario.rulebook,
        "circumstances": circumstances(inputs["scenario"]["attack"]),
        "outcome": simulated(scenario, result) if result else None,
    }


def circumstances(attack: dict[str, Any], varied: Container[str] = ()) -> list[tuple[str, str]]:
    """(label, value) of each setting that does not go without saying, in the calculator's words."""
    kind = attack.get("kind", "shoot")
    listed = [("Attack", KINDS[kind])]
    given = attack | {"no_morale": not attack.get("morale", True)}
    for name, field in ScenarioForm.base_fields.items():
        value, usual = given.get(name), None if name in ("range", "rounds") else field.initial or 0
        if name != "kind" and name not in varied and value not in (None, usual):
            label = "Rounds" if (name, kind) == ("rounds", "melee") else str(field.label)
            if name == "facing" and kind in ("strike", "melee"):
                label = HAMMER_FACING
            listed.append((label, _in_words(value)))
    modifiers = read(attack.get("modifiers") or {}, Modifiers)
    for side in SIDES:
        switches = ", ".join((attack.get("switches") or {}).get(side, ()))
        said = {"modifiers": modifier_words(getattr(modifiers, side)), "auras and conditions": switches}
        listed += [(f"{side.title()}'s {what}", words) for what, words in said.items() if words]
    return listed


def _in_words(value: bool | float | str | list[dict[str, Any]]) -> str:
    if isinstance(value, list):
        return ", ".join(weapon["name"] for weapon in value)
    if isinstance(value, str):
        return value.capitalize()
    return "Yes" if value is True else f"{value:g}"

"""What a simulation's page shows of it."""

from typing import Any

from campaigns.models.job import Job
from campaigns.services import jobs
from rules.ruleset import STANDARD
from rules.scenario import read_scenario
from rules.shapes import plain

from .outcomes import simulated
from .scenario_form import ScenarioForm


def simulation_context(job: Job, result: dict[str, Any] | None) -> dict[str, Any]:
    inputs = jobs.inputs_of(job)
    scenario = read_scenario(inputs["scenario"])
    standard = plain(STANDARD)
    house_rules = {name: value for name, value in plain(scenario.ruleset).items() if value != standard[name]}
    return inputs | {
        "scenario": scenario,
        "circumstances": circumstances(plain(scenario.attack) | house_rules),
        "outcome": simulated(scenario, result) if result else None,
    }


def circumstances(settings: dict[str, Any]) -> list[tuple[str, str]]:
    """(label, value) of each setting, in the calculator's words where it has them."""
    given = {name: value for name, value in settings.items() if value is not None}
    if not given.pop("morale", True):
        given["no_morale"] = True
    if given.get("kind") == "melee":
        given["kind"] = "Melee, round after round"
    if "weapons" in given:
        given["weapons"] = ", ".join(choice["name"] for choice in given["weapons"])
    listed = []
    for name, value in given.items():
        field = ScenarioForm.base_fields.get(name)
        label = str(field.label) if field else name.replace("_", " ").capitalize()
        words = {True: "Yes", False: "No"} if isinstance(value, bool) else dict(getattr(field, "choices", ()))
        listed.append((label, "Changed" if isinstance(value, dict) else str(words.get(value, value))))
    return listed

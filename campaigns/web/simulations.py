"""What a simulation's page shows of it."""

from typing import Any

from campaigns.models.job import Job
from campaigns.services import jobs
from rules.ruleset import STANDARD
from rules.scenario import Scenario, read_scenario
from rules.shapes import plain

from .outcomes import simulated
from .scenario_form import ScenarioForm


def simulation_context(job: Job, result: dict[str, Any] | None) -> dict[str, Any]:
    inputs = jobs.inputs_of(job)
    scenario = read_scenario(inputs["scenario"])
    return inputs | {
        "scenario": scenario,
        "circumstances": circumstances(scenario),
        "outcome": simulated(scenario, result) if result else None,
    }


def circumstances(scenario: Scenario) -> list[tuple[str, str]]:
    """(label, value) of whatever is not a default, in the calculator's words where it has them."""
    standard = plain(STANDARD)
    given = plain(scenario.attack) | {k: v for k, v in plain(scenario.ruleset).items() if v != standard[k]}
    del given["kind"]
    if not given.pop("morale", True):
        given["no_morale"] = True
    if "weapons" in given:
        given["weapons"] = ", ".join(choice["name"] for choice in given["weapons"])
    listed = []
    for name, value in given.items():
        field = ScenarioForm.base_fields.get(name)
        label = str(field.label) if field else name.replace("_", " ").capitalize()
        words = {True: "Yes"} if value is True else dict(getattr(field, "choices", ()))
        listed.append((label, "Changed" if isinstance(value, dict) else str(words.get(value, value))))
    return listed

"""What tells one kept result from another in their list."""

from functools import lru_cache
from typing import Any, NamedTuple

from campaigns.models.job import Job
from campaigns.services.lab import house_rules, jobs, rulesets, studies
from rules.core.ruleset import STANDARD
from rules.lab.inputs import ruleset_in
from rules.lab.variables import VARIABLES, in_words

from .simulations import circumstances
from .studies.frame import StudyPage, pages

MAX_CHANGES = 3


class Summary(NamedTuple):
    question: str
    situation: list[str]
    rules: list[str]
    changes: list[str]
    """The first few, where a ruleset has no name to go by."""
    trials: int | None
    seed: int | None


def settings_of(page: StudyPage, inputs: dict[str, Any]) -> list[tuple[str, str]]:
    """(label, value) of each of a study's settings that does not go without saying."""
    if page.circumstances:
        return page.circumstances(inputs)
    # A sweep keeps its scenario beside what it varies.
    setting, axes = inputs.get("scenario", inputs), inputs.get("vary", ())
    if "attack" not in setting:
        return []
    return circumstances(setting["attack"], [axis["what"] for axis in axes]) + [
        (VARIABLES[axis["what"]].label, ", ".join(map(in_words, axis["values"])))
        for axis in axes
        if axis.get("values")
    ]


@lru_cache(maxsize=2048)
def summary_of(job_id: str) -> Summary:
    """Remembered, since inputs are bulky and never change, and the list is drawn again at each poll."""
    job = Job.objects.only("kind", "inputs").filter(pk=job_id).first()
    if job is None:
        return Summary("Deleted", [], [], [], None, None)
    if job.kind == studies.KIND:
        asked = studies.question_of(job)
        inputs, rules, changes = asked.subject, asked.rules, asked.differences()
        page = pages()[inputs["kind"]]
        question, settings = page.label + ", compared" * asked.is_comparison, settings_of(page, inputs)
    else:
        inputs = jobs.inputs_of(job)
        ruleset = ruleset_in(inputs["scenario"])
        rules, changes = [rulesets.unnamed_label(ruleset)], house_rules.changes(STANDARD, ruleset)
        question, settings = "Simulation", circumstances(inputs["scenario"]["attack"])
    named = [f"{one.label}: {one.after or 'removed'}" for one in changes if rulesets.UNNAMED_LABEL in rules]
    if len(named) > MAX_CHANGES:
        named[MAX_CHANGES:] = [f"and {len(named) - MAX_CHANGES} more"]
    situation = [_phrase(label, value) for label, value in settings]
    return Summary(question, situation, rules, named, inputs.get("trials"), inputs.get("seed"))


def _phrase(label: str, value: str) -> str:
    if label == "Attack" or value == "Yes":
        return value if label == "Attack" else label
    if label.endswith(" (inches)"):
        return f'{label.removesuffix(" (inches)")} {value}"'
    return f"{label} {value}" if value.isdecimal() else f"{label}: {value}"

"""What a study's page shows of it."""

from typing import Any

from django.urls import reverse

from campaigns.models.job import Job
from campaigns.services import studies
from campaigns.web.simulations import circumstances
from rules.scenario import read_scenario
from rules.shapes import plain

from .figure_tables import change_sheet, figure_sheet, swing_charts
from .frame import pages


def study_context(job: Job, result: dict[str, Any] | None) -> dict[str, Any]:
    question = studies.question_of(job)
    inputs, page = question.subject, pages()[question.subject["kind"]]
    context: dict[str, Any] = {
        "study": page,
        "inputs": inputs,
        "question": question,
        "differences": question.differences(),
        "trials": inputs.get("trials"),
        "seed": inputs.get("seed"),
        "again": question.form and f"{reverse('study-new', args=[page.kind])}?{question.form}&again=",
    }
    if inputs.keys() >= {"attacker", "target", "attack"}:
        scenario = read_scenario({key: inputs[key] for key in ("attacker", "target", "attack")})
        context |= {"scenario": scenario, "circumstances": circumstances(plain(scenario.attack))}
    elif "attack" in inputs:
        context["circumstances"] = circumstances(
            {name: value for name, value in inputs["attack"].items() if value}
        )
    if result is None:
        return context
    if not question.is_comparison:
        drawn = page.charts(inputs, result) if page.charts else {}
        return context | drawn | {"figure_sheet": figure_sheet(result)}
    changed = [one for one in result["figures"] if one["changed"]]
    return context | {
        "figure_sheet": change_sheet(result),
        "swings": swing_charts(changed),
        "changed": len(changed),
        "unsure": sum(one["within_error"] for one in changed),
    }

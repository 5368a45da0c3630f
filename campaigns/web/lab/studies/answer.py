"""What a study's page shows of it."""

from typing import Any

from django.urls import reverse

from campaigns.models.job import Job
from campaigns.services.lab import studies
from rules.lab.fight import SIDES
from rules.lab.inputs import ruleset_in
from rules.reading import read_unit
from rules.rulebook import Rulebook

from ..result_summaries import settings_of
from .comparison import comparison_context, rule_effects
from .figure_tables import figure_table
from .frame import pages


def study_context(job: Job, result: dict[str, Any] | None) -> dict[str, Any]:
    question = studies.question_of(job)
    inputs, page = question.subject, pages()[question.subject["kind"]]
    context: dict[str, Any] = {
        "study": page,
        "inputs": inputs,
        "rules": question.rules,
        "is_comparison": question.is_comparison,
        # A re-pricing lists its own, with its result, which only those who can see the campaign get.
        "differences": [] if question.is_repricing else question.differences(),
        "trials": inputs.get("trials"),
        "seed": inputs.get("seed"),
        "again": question.form and f"{reverse('study-new', args=[page.kind])}?{question.form}&again=",
    }
    # A sweep keeps its scenario beside what it varies.
    setting = inputs.get("scenario", inputs)
    context["circumstances"] = settings_of(page, inputs)
    context["units"] = [read_unit(setting[side]) for side in SIDES if side in setting]
    if context["units"] and not question.is_comparison:
        context["rulebook"] = Rulebook.of(ruleset_in(question.inputs))
    if result is None:
        return context
    context["effects"] = rule_effects(result)
    if question.is_comparison:
        return context | comparison_context(page.kind, question.form, result)
    return context | page.charts(inputs, result) | {"figure_table": figure_table(result)}

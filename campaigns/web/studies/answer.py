"""What a study's page shows of it."""

from typing import Any

from django.http import QueryDict
from django.urls import reverse

from campaigns.models.job import Job
from campaigns.services import studies
from campaigns.web.simulations import circumstances
from rules.lab.fight import SIDES
from rules.reading import read_unit

from .figure_tables import change_sheet, figure_sheet, swing_charts
from .frame import pages

SIDE_FIELDS = (("attackers", "targets"), ("attacker", "target"))


def _other_way_round(kind: str, form: str) -> str:
    """The address of the study's form with its sides swapped, if it has sides."""
    query = QueryDict(form, mutable=True)
    for one, other in SIDE_FIELDS:
        if one in query and other in query:
            query[one], query[other] = query.get(other, ""), query.get(one, "")
            query.pop("weapons", None)  # They were the other side's.
            return f"{reverse('study-new', args=[kind])}?{query.urlencode()}&again="
    return ""


def study_context(job: Job, result: dict[str, Any] | None) -> dict[str, Any]:
    question = studies.question_of(job)
    inputs, page = question.subject, pages()[question.subject["kind"]]
    context: dict[str, Any] = {
        "study": page,
        "inputs": inputs,
        "rules": question.rules,
        "is_comparison": question.is_comparison,
        "differences": question.differences(),
        "trials": inputs.get("trials"),
        "seed": inputs.get("seed"),
        "again": question.form and f"{reverse('study-new', args=[page.kind])}?{question.form}&again=",
    }
    # A sweep keeps its scenario beside what it varies.
    setting = inputs.get("scenario", inputs)
    if "attack" in setting:
        varied = [axis["what"] for axis in inputs.get("vary", ())]
        context["circumstances"] = circumstances(setting["attack"], varied)
    context["units"] = [read_unit(setting[side]) for side in SIDES if side in setting]
    if result is None:
        return context
    if not question.is_comparison:
        drawn = page.charts(inputs, result)
        return context | drawn | {"figure_sheet": figure_sheet(result)}
    changed = [one for one in result["figures"] if one["changed"]]
    return context | {
        "figure_sheet": change_sheet(result),
        "swings": swing_charts(changed, result["headings"]),
        "swapped": _other_way_round(page.kind, question.form),
        "changed": len(changed),
        "unsure": sum(one["within_error"] for one in changed),
    }

"""The page after an upload: each unit before and after conversion, with its guesses and gaps."""

from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress
from itertools import groupby
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import path, reverse
from django.utils.html import format_html

from campaigns.http.statuses import status_of
from campaigns.models import User
from campaigns.models.army import ArmyUnit
from campaigns.services.armies import armies, army_units, army_warnings
from campaigns.services.errors import Conflict, NotFound
from campaigns.web.access import next_page, signed_in, user_of
from campaigns.web.campaigns.duties import enrolments
from campaigns.web.repeats import saves_by_htmx
from rules.errors import BadInput, Refusal

from .boxes import Layout
from .draft import Draft


@signed_in
@saves_by_htmx
def review(request: HttpRequest, army_id: str) -> HttpResponse:
    user, status = user_of(request), 200
    army = armies.get(user, army_id)
    refused: dict[str, Layout] = {}
    if request.method == "POST":
        here = request.get_full_path()
        if "checked" in request.POST:
            with suppress(NotFound):  # A second tap, or another tab, has the same outcome.
                armies.check_off(user, army_id, request.POST["checked"].split())
            return redirect(here)
        row = army_units.get(user, army_id, request.POST.get("unit", ""))
        draft = Draft.of(row.profile())
        draft.type_in(request.POST)
        try:
            army_units.replace(user, army_id, row.pk, draft.unit(), request.POST.get("revision", ""))
            return redirect(f"{here}#review-{row.pk}")
        except (BadInput, Conflict) as error:
            status = status_of(error)
            if isinstance(error, Conflict):
                error = BadInput("", f"{error.message} Compare your entries with its card, then save again.")
            refused[row.pk] = Layout(draft, error, row.pk)
    units = list(army.units.all())
    warnings = defaultdict(list)
    for warning in army_warnings.listed(army, units):
        warnings[warning.unit].append(warning)
    sections = [_section(row, warnings[row.position], refused.get(row.pk)) for row in units]
    context = {"army": army, "warnings": warnings[None], "sections": sections, "next": next_page(request)}
    context["duties"] = enrolments(user, army_id) if units else []
    return render(request, "armies/review.html", context, status=status)


def _section(
    row: ArmyUnit, warnings: list[army_warnings.ArmyWarning], refused: Layout | None
) -> dict[str, Any]:
    unit = row.profile()
    fits = refused and [len(p.parts) for p in refused.draft.parts] == [len(m.weapons) for m in unit.models]
    layout = (
        refused if refused and fits else Layout(Draft.of(unit), refused.error if refused else None, row.pk)
    )
    tables = groupby(row.source_lines(), lambda line: [heading for heading, _ in line.cells])
    return {
        "row": row,
        "unit": unit,
        "warnings": warnings,
        "guesses": [warning.id for warning in warnings if warning.id],
        "has_gaps": any(warning.kind == "gap" for warning in warnings),
        "before": [(headings, list(lines)) for headings, lines in tables],
        "fixes": layout.fixes(unit),
        "problem": layout.problem,
    }


def with_link_to_fix(refusal: Refusal | Conflict, user: User, army_ids: Iterable[str]) -> str:
    """Returns why a battle cannot start, with a link to the review if this player's army has gaps."""
    army = armies.owned_by(user).filter(pk__in=army_ids, incomplete_count__gt=0).first()
    if army is None or not isinstance(refusal, Refusal) or refusal.rule != "incomplete_model":
        return refusal.message
    url = reverse("army-review", args=[army.pk])
    return format_html('{} <a href="{}">Fill the gaps in {}</a>', refusal.message, url, army.name)


urlpatterns = [path("armies/<str:army_id>/review/", review, name="army-review")]

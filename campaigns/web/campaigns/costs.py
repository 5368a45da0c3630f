"""A campaign's costs: reading them, and for an organizer asking for suggestions, adopting and editing."""

import re
from typing import Any, NamedTuple

from django.contrib import messages
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import redirect
from django.urls import path

from campaigns.jobs import workers
from campaigns.narration.costs import some
from campaigns.services.campaigns import acts, cautions, cost_suggestions, costs
from campaigns.services.campaigns.access import Seen
from campaigns.services.campaigns.costs import CampaignUnitCost
from campaigns.services.lab import jobs
from rules.campaign.commands import MAX_COSTS
from rules.core.profiles import MAX_POINTS
from rules.errors import BadInput

from ..access import user_of, watching
from .frame import REFUSALS, Refused, page, reads_and_posts, seen_of

MAX_ROWS = 2 * MAX_COSTS
_FIELD = re.compile(r"cost:([0-9]{1,7}):([0-9]{0,7}):(.+)")
"""A box's name holds its unit's published cost, the cost that it had as the page was drawn, and its name."""
_DONE = {
    "adopt": "The costs are adopted.",
    "edit": "The costs are saved.",
    "clear": "The campaign uses published costs again.",
}


class Row(NamedTuple):
    unit: CampaignUnitCost
    players: str
    field: str
    value: str
    otherwise: int
    """Shown in an empty box."""


def _row(seen: Seen, unit: CampaignUnitCost, typed: dict[tuple[str, int], str]) -> Row:
    had = str(unit.cost) if unit.basis == "adopted" else ""
    return Row(
        unit,
        players=some([seen.name(seat) for seat in unit.seats]) if unit.seats else "",
        field=f"cost:{unit.published}:{had}:{unit.name}",
        value=typed.get((unit.name, unit.published), str(unit.suggestion.cost) if unit.suggestion else had),
        otherwise=unit.published if had else unit.cost,
    )


def _typed(posted: QueryDict) -> dict[tuple[str, int], str]:
    """Returns boxes by unit. An edit has only those that changed, so it undoes no other organizer's."""
    boxes = ((_FIELD.fullmatch(field), posted.get(field, "").strip()) for field in posted)
    return {
        (box[3], int(box[1])): text
        for box, text in boxes
        if box and (text != box[2] or posted.get("do") == "adopt")
    }


def _command(posted: QueryDict) -> dict[str, Any]:
    do, entries = posted.get("do"), []
    if do not in _DONE:
        raise BadInput("do", "is not something that can be done to costs")
    for (name, published), text in _typed(posted).items() if do != "clear" else ():
        if text and not (re.fullmatch("[0-9]{1,7}", text) and int(text) <= MAX_POINTS):
            raise BadInput("", f"The cost of {name} must be a whole number from 0 to {MAX_POINTS:,}.")
        if text or do == "edit":
            entries.append({"name": name, "published": published, "cost": int(text) if text else None})
    if not entries and do != "clear":
        raise BadInput("", "No cost was changed." if do == "edit" else "Give at least one cost to adopt.")
    return {"kind": "edit_costs" if do == "edit" else "adopt_costs", "costs": entries}


def _post(request: HttpRequest, seen: Seen) -> HttpResponse:
    seen.must_organize()
    if request.POST.get("do") == "suggest":
        return redirect(f"{request.path}?study={cost_suggestions.start(user_of(request), seen.id).pk}")
    after, event = acts.act(user_of(request), seen.id, _command(request.POST))
    messages.success(request, _DONE[request.POST["do"]])
    for warning in cautions.about(after, event):
        messages.warning(request, warning)
    return redirect("campaign-costs", seen.id)


@watching
@reads_and_posts
def costs_page(request: HttpRequest, campaign_id: str) -> HttpResponse:
    seen, refused = seen_of(request, campaign_id), None
    if request.method == "POST":
        try:
            return _post(request, seen)
        except REFUSALS as error:
            refused = Refused.by(error)
    may_edit, study = seen.organizes and not seen.campaign.ended, request.GET.get("study")
    job = cost_suggestions.get(user_of(request), seen, study) if study and may_edit else None
    suggestions = cost_suggestions.of(job) if job else None
    if suggestions is not None and "HX-Request" in request.headers:
        return HttpResponse(status=204, headers={"HX-Refresh": "true"})
    sheet, typed = costs.of(seen, suggestions), _typed(request.POST)
    context = {
        "tab": "campaign-more",
        "sheet": sheet,
        "rows": [_row(seen, unit, typed) for unit in sheet.units[:MAX_ROWS]],
        "left_out": len(sheet.units[MAX_ROWS:]),
        "armies": sorted(
            ((seen.name(one.seat), one) for one in sheet.armies), key=lambda one: one[0].casefold()
        ),
        "may_edit": may_edit,
        "most": MAX_POINTS,
        "job": job,
        "latest": cost_suggestions.latest(user_of(request), seen) if may_edit else None,
        "other_rules": job and cost_suggestions.is_under_other_rules(job, seen),
        "suggesting": suggestions is not None,
        "warning": workers.NO_WORKER if job and jobs.lacks_worker(job) else "",
    }
    return page(request, seen, "campaigns/costs/page.html", context, refused)


urlpatterns = [path("campaigns/<str:campaign_id>/costs/", costs_page, name="campaign-costs")]

"""A campaign's chapters: to read, and for an organizer to plan on one page."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import redirect, render
from django.urls import path, reverse
from django.views.decorators.http import require_safe

from campaigns.services.campaigns import chapters
from campaigns.services.campaigns.access import Seen
from campaigns.services.missions import in_campaigns
from rules.campaign.commands import MAX_ROUNDS
from rules.campaign.limits import enrolling_round
from rules.errors import BadInput

from ..access import signed_in, user_of, watching
from ..forms import post_of
from ..missions.briefing import briefing
from .chapter_forms import ChapterForm, RunForm
from .frame import FIELDS_MARKED, REFUSALS, Refused, page, reads_and_posts, seen_of


@watching
@require_safe
def chapters_page(request: HttpRequest, campaign_id: str) -> HttpResponse:
    seen = seen_of(request, campaign_id)
    shown = sorted(chapters.of(seen), key=lambda one: one.status == "closed")
    return page(request, seen, "campaigns/chapters/list.html", {"tab": "campaign-more", "chapters": shown})


@watching
@require_safe
def mission_page(request: HttpRequest, campaign_id: str, round: int) -> HttpResponse:
    seen = seen_of(request, campaign_id)
    back = {"back": reverse("campaign-chapters", args=[seen.id]), "back_to": "The chapters"}
    return render(request, "missions/pinned.html", briefing(chapters.mission_in(seen, round)) | back)


def _rows(request: HttpRequest, seen: Seen, posted: QueryDict | None) -> list[ChapterForm]:
    """Returns a form for each chapter, and for each round still to play before the last of them."""
    planned = {one.round: one for one in chapters.of(seen)}
    last = max([seen.campaign.round, *planned])
    numbers = sorted({*planned, *range(enrolling_round(seen.campaign), last + 1)})
    if posted is not None:
        numbers = [number for number in range(1, MAX_ROUNDS + 1) if f"{number}-title" in posted]
    menu = in_campaigns.menu(user_of(request), seen)
    return [ChapterForm(seen, number, planned.get(number), menu, posted) for number in numbers]


def _save(request: HttpRequest, seen: Seen, rows: list[ChapterForm], run: RunForm) -> Refused | None:
    sent: list[ChapterForm | RunForm] = [*rows, run] if run.is_bound else [*rows]
    if any(form.errors for form in sent):
        return FIELDS_MARKED
    changes = {number: change for form in sent for number, change in form.changes().items()}
    try:
        chapters.plan(user_of(request), seen.id, changes)
    except chapters.BadChapter as error:
        with next((row for row in rows if row.number == error.round), run).showing_refusals():
            raise BadInput(error.field, error.message) from None
        return FIELDS_MARKED
    except REFUSALS as error:
        return Refused.by(error)
    return None


@signed_in
@reads_and_posts
def plan_page(request: HttpRequest, campaign_id: str) -> HttpResponse:
    seen, refused = seen_of(request, campaign_id), None
    seen.must_organize()
    posted = post_of(request)
    rows, run = _rows(request, seen, posted), RunForm(seen, posted if "add" in request.POST else None)
    if posted is not None and not (refused := _save(request, seen, rows, run)):
        if run.is_bound:
            messages.success(request, "The chapters are added. Now give them titles and briefings.")
            return redirect("campaign-plan", seen.id)
        messages.success(request, "The chapters are saved.")
        return redirect("campaign-chapters", seen.id)
    context = {"tab": "campaign-more", "rows": rows, "run": run}
    return page(request, seen, "campaigns/chapters/plan.html", context, refused)


_CHAPTERS = "campaigns/<str:campaign_id>/chapters/"
urlpatterns = [
    path(_CHAPTERS, chapters_page, name="campaign-chapters"),
    path(f"{_CHAPTERS}plan/", plan_page, name="campaign-plan"),
    path(f"{_CHAPTERS}<int:round>/mission/", mission_page, name="campaign-chapter-mission"),
]

"""The battle page, and the one route through which all of its forms act."""

from collections.abc import Sequence
from typing import Any

from django.conf import settings
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import redirect, render
from django.urls import path
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST, require_safe

from campaigns.http.statuses import status_of
from campaigns.narration import FlagLine, Line, narrate, request_words
from campaigns.narration.faults import fault_in_words
from campaigns.services.battles import battles, crossings, polls, retakes
from campaigns.services.errors import NotFound, ServiceError
from rules.attack.questions import Entry
from rules.battle.consent import may_agree, open_requests
from rules.battle.events import Resolved
from rules.battle.one_sided import may_contest
from rules.errors import BadInput, Breach, Refusal

from ..access import signed_in, user_of, viewer_of, watching
from ..fields import command_data, whole_number
from . import corrections, lobby, reminders, retake, sheets, whole_battle
from .page import BattlePage
from .prompt import prompt_of

RECENT_EVENTS = 24
RECENT_LINES = 6
RECENT_FLAGS = 3


@watching
@require_safe
@never_cache
def battle_page(request: HttpRequest, battle_id: str) -> HttpResponse:
    stamp, viewer = _stamp(request, battle_id), viewer_of(request)
    listing = battles.listing_of(viewer, battle_id)
    if not listing.started:
        return lobby.waiting_room(request, listing)
    context = _live(BattlePage(viewer, battles.view_of(listing)))
    unit_sheets = [sheet for sheet in sheets.SHEETS if sheet.scope == "unit"]
    return render(request, "battles/table.html", context | {"unit_sheets": unit_sheets, "stamp": stamp})


@watching
@require_safe
def live(request: HttpRequest, battle_id: str) -> HttpResponse:
    """Returns what has changed, or a 204 that reads neither state nor login, as it is polled each second."""
    stamp = _stamp(request, battle_id)
    if (request.GET.get("seq"), request.GET.get("setting")) == (str(stamp.seq), stamp.setting):
        return HttpResponse(status=204)
    page = BattlePage.of(request, battle_id)
    response = render(request, "battles/live.html", _live(page))
    response["X-Setting"], response["X-Seating"] = stamp.setting, page.view.seating
    return response


@watching
@require_safe
def sheet(request: HttpRequest, battle_id: str) -> HttpResponse:
    return render(request, *sheets.opened(BattlePage.of(request, battle_id), request.GET))


@signed_in
@require_POST
def act(request: HttpRequest, battle_id: str) -> HttpResponse:
    """Returns the table after the posted command, or the refusal.

    `_key` makes a repeat harmless, and `_seq` is the last event that the player saw. If a sheet's values have
    changed since it was drawn, the player saw only as far as the event that it was `_opened` at.
    """
    user, posted = user_of(request), request.POST
    try:
        seen = whole_number(posted, "_seq")
        if posted.get("kind") == retake.SHEET.name:
            command = retake.command_data(BattlePage.of(request, battle_id), posted)
        else:
            command = command_data(posted.lists())
        if "_opened" in posted and _is_outdated(BattlePage.of(request, battle_id), command, posted):
            seen = whole_number(posted, "_opened")
        view = crossings.act(user, battle_id, command, seen, posted.get("_key") or None)
    except NotFound:
        raise
    except (ServiceError, BadInput, Refusal) as error:
        page = BattlePage.of(request, battle_id)
        context = _refusal(page, error)
        fields = [(name, value) for name, values in posted.lists() for value in values if name[:1] != "_"]
        refusal = render(
            request, "battles/refusal.html", context | {"fields": fields}, status=status_of(error)
        )
        if crossings.must_wait(page.view, error):
            refusal["X-Wait"] = "1"
        return refusal
    if "X-Live" not in request.headers:
        return redirect("battle", battle_id)
    now = battles.get(user, battle_id) if view.repeated else view
    response = render(request, "battles/live.html", _live(BattlePage(user, now)))
    response["X-Acted-Seq"] = view.seq
    return response


def _is_outdated(page: BattlePage, command: dict[str, Any], posted: QueryDict) -> bool:
    """Returns whether a value that a Finish or Adjust sheet would set has changed since it was drawn."""
    now: dict[str, str] = {}
    if command["kind"] == "finish":
        now = whole_battle.score_as_shown(page)
    elif command["kind"] == "adjust" and posted.get("unit") in page.board.units:
        shown = corrections.unit_as_shown(page, str(posted["unit"]))
        now = {name: value for name, value in shown.items() if name in command}
    return any(posted.get(f"was.{name}", value) != value for name, value in now.items())


def _stamp(request: HttpRequest, battle_id: str) -> polls.PollStamp:
    """Returns the stamp. Take it before reading the battle, so the next poll sees any change in between."""
    return polls.of(battle_id, request.COOKIES.get(settings.SESSION_COOKIE_NAME, ""))


def _refusal(page: BattlePage, error: ServiceError | BadInput | Refusal) -> dict[str, Any]:
    if not isinstance(error, battles.Stale):
        later = isinstance(error, Refusal) and error.rule == "action_in_progress"
        again = "Override and go ahead" if isinstance(error, Breach) else "Send it again" if later else ""
        # The rules' word on a count or a face is a whole sentence, and needs no field's name.
        plain = isinstance(error, BadInput) and error.field in Entry.__struct_fields__
        return {
            "message": error.message if plain else fault_in_words(error),
            "again": again,
            "breach": isinstance(error, Breach),
        }
    missed = page.lines(max(error.expected, error.seq - RECENT_EVENTS) + 1)
    return _live(page) | {
        "message": "The battle moved on before this arrived, so nothing was rolled. Meanwhile:",
        "missed": [line for line in missed if not line.minor] or missed,
        "again": "Send it anyway",
    }


def _settled_for_them(
    page: BattlePage, recent: Sequence[battles.Logged], lines: list[Line]
) -> list[tuple[Line, FlagLine]]:
    """Returns the latest flags against the viewer since their own last action."""
    if page.seat.speaks_for_both:
        return []
    events = (logged.event for logged in recent)
    acted = max(
        (e.seq for e in events if isinstance(e, Resolved) and e.standing.seat == page.seat), default=0
    )
    standing = (line for line in lines if line.seq > acted and not (line.question or line.undone_by))
    return [(line, flag) for line in standing for flag in line.flags if page.seat.runs(flag.side)][
        -RECENT_FLAGS:
    ]


def _live(page: BattlePage) -> dict[str, Any]:
    """Returns all that an event can change. It reads a few events, however long the log is."""
    progress, context = page.battle.progress, page.position()
    pending, buttons = progress.pending, page.unit_buttons
    for army in context["armies"]:
        for unit in army["units"]:
            summary = page.unit(unit["id"])
            if summary.id not in buttons:
                buttons[summary.id] = " ".join(sheet.name for sheet in sheets.buttons(page, "unit", summary))
            unit["sheets"] = buttons[summary.id]
            unit["attacks"] = page.seat.runs_unit(summary) and page.under_way and summary.left
    recent = battles.events_of(page.view, progress.seq - RECENT_EVENTS, progress.seq)
    lines = narrate(recent, page.names)
    requests = open_requests(page.battle)
    # A request has a panel of its own, and the action that it would undo shows beneath it.
    untold = {1, *(asked.seq for asked in requests)}
    told = [line for line in reversed(lines) if not line.minor and line.seq not in untold][:RECENT_LINES]
    asking = next((line for line in lines if pending and line.seq == pending.asked), None)
    return context | {
        "plays": page.plays,
        "your_turn": page.seat.runs(page.board.clock.side),
        "due_now": reminders.due(page),
        "standing": progress.standing,
        "pending": pending,
        "prompt": pending and prompt_of(page, pending, asking),
        "requests": [
            {
                "seq": asked.seq,
                "text": f"{page.names.seat(asked.seat)} asks {request_words(asked.command, page.names)}.",
                "note": next((line.note for line in lines if line.seq == asked.seq), ""),
                "mine": asked.seat.id == page.seat.id or (page.plays and not may_agree(page.seat, asked)),
            }
            for asked in requests
        ],
        "flagged": _settled_for_them(page, recent, [line for line in lines if line not in told[:1]]),
        "may_contest": page.plays
        and not (pending or page.settled)
        and may_contest(progress.standing, page.seat),
        "latest": told[0] if told else None,
        "may_retake": retakes.is_offered(page.view, recent),
        "earlier": told[1:],
        "battle_sheets": sheets.buttons(page, "battle"),
    }


urlpatterns = [
    path("battles/<str:battle_id>/", battle_page, name="battle"),
    path("battles/<str:battle_id>/live/", live, name="battle-live"),
    path("battles/<str:battle_id>/sheet/", sheet, name="battle-sheet"),
    path("battles/<str:battle_id>/act/", act, name="battle-act"),
]

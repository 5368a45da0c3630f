"""The battle page, and the one route through which all of its forms act."""

from typing import Any

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import path
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST, require_safe

from campaigns.narration import narrate, wish
from campaigns.services import battles, pulses
from campaigns.services.errors import NotFound, ServiceError, status_of
from rules.attack.questions import Entry
from rules.battle.consent import open_requests
from rules.errors import BadInput, Breach, Refusal

from ..access import signed_in, user_of, viewer_of, watching
from . import lobby, retake, sheets
from .fields import command_data, whole_number
from .prompt import prompt_of
from .scene import Scene

RECENT_EVENTS = 24
RECENT_LINES = 6


@watching
@require_safe
@never_cache
def battle_page(request: HttpRequest, battle_id: str) -> HttpResponse:
    pulse, viewer = _pulse(request, battle_id), viewer_of(request)
    listed = battles.listing(viewer, battle_id)
    if not listed.started:
        return lobby.waiting_room(request, listed)
    context = _live(Scene(viewer, battles.view(listed)))
    unit_sheets = [sheet for sheet in sheets.SHEETS if sheet.scope == "unit"]
    return render(request, "battles/table.html", context | {"unit_sheets": unit_sheets, "pulse": pulse})


@watching
@require_safe
def live(request: HttpRequest, battle_id: str) -> HttpResponse:
    """Polled each second, so "nothing new" reads neither the state nor the login."""
    pulse = _pulse(request, battle_id)
    if (request.GET.get("seq"), request.GET.get("setting")) == (str(pulse.seq), pulse.setting):
        return HttpResponse(status=204)
    scene = Scene.of(request, battle_id)
    response = render(request, "battles/live.html", _live(scene))
    response["X-Setting"], response["X-Seating"] = pulse.setting, scene.viewed.seating
    return response


@signed_in
@require_safe
def sheet(request: HttpRequest, battle_id: str) -> HttpResponse:
    return render(request, *sheets.opened(Scene.of(request, battle_id), request.GET))


@signed_in
@require_POST
def act(request: HttpRequest, battle_id: str) -> HttpResponse:
    """`_key` makes a repeat harmless, and `_seq` is the last event that the player saw."""
    user, posted = user_of(request), request.POST
    try:
        seen = whole_number(posted, "_seq")
        if posted.get("kind") == retake.SHEET.name:
            command = retake.command_data(Scene.of(request, battle_id), posted)
        else:
            command = command_data(posted.lists())
        viewed = battles.act(user, battle_id, command, seen, posted.get("_key") or None)
    except NotFound:
        raise
    except (ServiceError, BadInput, Refusal) as error:
        context = _refusal(Scene.of(request, battle_id), error)
        fields = [(name, value) for name, values in posted.lists() for value in values if name[:1] != "_"]
        return render(request, "battles/refusal.html", context | {"fields": fields}, status=status_of(error))
    if "X-Live" not in request.headers:
        return redirect("battle", battle_id)
    now = battles.get(user, battle_id) if viewed.repeated else viewed
    response = render(request, "battles/live.html", _live(Scene(user, now)))
    response["X-Acted-Seq"] = viewed.seq
    return response


def _pulse(request: HttpRequest, battle_id: str) -> pulses.Pulse:
    """Taken before the battle is read, so that a change between the two is news at the next poll."""
    return pulses.of(battle_id, request.COOKIES.get(settings.SESSION_COOKIE_NAME, ""))


def _refusal(scene: Scene, error: ServiceError | BadInput | Refusal) -> dict[str, Any]:
    if not isinstance(error, battles.Stale):
        later = isinstance(error, Refusal) and error.rule == "action_in_progress"
        again = "Override and go ahead" if isinstance(error, Breach) else "Send it again" if later else ""
        # The rules' word on a count or a face is a whole sentence, and needs no field's name.
        plain = isinstance(error, BadInput) and error.field in Entry.__struct_fields__
        return {
            "message": error.message if plain else str(error),
            "again": again,
            "breach": isinstance(error, Breach),
        }
    missed = scene.lines(max(error.expected, error.seq - RECENT_EVENTS) + 1)
    return _live(scene) | {
        "message": "The battle moved on before this arrived, so nothing was rolled. Meanwhile:",
        "missed": [line for line in missed if not line.minor] or missed,
        "again": "Send it anyway",
    }


def _live(scene: Scene) -> dict[str, Any]:
    """All that an event can change. It reads a few events, however long the log is."""
    progress, context = scene.battle.progress, scene.position()
    pending = progress.pending
    for army in context["armies"]:
        for unit in army["units"]:
            piece = scene.piece(unit["id"])
            unit["sheets"] = " ".join(sheet.name for sheet in sheets.buttons(scene, "unit", piece))
            unit["attacks"] = scene.seat.runs(piece.side) and scene.under_way and piece.left
    recent = battles.events_of(scene.viewed, progress.seq - RECENT_EVENTS, progress.seq)
    lines = narrate(recent, scene.names)
    requests = open_requests(scene.battle)
    # A request has a panel of its own, and the action that it would undo shows beneath it.
    untold = {1, *(asked.seq for asked in requests)}
    told = [line for line in reversed(lines) if not line.minor and line.seq not in untold][:RECENT_LINES]
    asking = next((line for line in lines if pending and line.seq == pending.asked), None)
    return context | {
        "plays": scene.plays,
        "your_turn": scene.seat.runs(scene.board.clock.side),
        "standing": progress.standing,
        "pending": pending,
        "prompt": pending and prompt_of(scene, pending, asking),
        "requests": [
            {
                "seq": asked.seq,
                "text": f"{scene.names.seat(asked.seat)} asks {wish(asked.command, scene.names)}.",
                "note": next((line.note for line in lines if line.seq == asked.seq), ""),
                "mine": asked.seat.id == scene.seat.id,
            }
            for asked in requests
        ],
        "latest": told[0] if told else None,
        "may_retake": retake.is_offered(scene, recent),
        "earlier": told[1:],
        "battle_sheets": sheets.buttons(scene, "battle"),
    }


urlpatterns = [
    path("battles/<str:battle_id>/", battle_page, name="battle"),
    path("battles/<str:battle_id>/live/", live, name="battle-live"),
    path("battles/<str:battle_id>/sheet/", sheet, name="battle-sheet"),
    path("battles/<str:battle_id>/act/", act, name="battle-act"),
]

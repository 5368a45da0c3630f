"""Reading a battle: its log, the table just after any event, the export and the audit."""

from typing import Any

from django import forms
from django.http import HttpRequest, HttpResponse, StreamingHttpResponse
from django.shortcuts import redirect, render
from django.urls import path, reverse
from django.views.decorators.http import require_POST, require_safe

from campaigns.ledger.chain import digest
from campaigns.ledger.report import TITLES, Report
from campaigns.narration import chapters
from campaigns.services import battles
from campaigns.services.battle_story import Story
from campaigns.services.downloads import log_file
from campaigns.services.errors import NotFound, TooMany, status_of
from rules.errors import BadInput

from ..access import signed_in, user_of, viewer_of, watching
from ..forms import Form
from .fields import whole_number
from .scene import Scene


class ReceiptForm(Form):
    receipt = forms.CharField(
        label="Check against an earlier receipt",
        required=False,
        max_length=200,
        widget=forms.TextInput({"autocomplete": "off", "autocapitalize": "none", "spellcheck": "false"}),
    )


@watching
@require_safe
def log_page(request: HttpRequest, battle_id: str) -> HttpResponse:
    scene, asked = Scene.of(request, battle_id), request.GET
    story = Story(scene.viewed)
    page = story.page(
        unit=asked.get("unit") or None,
        turn=whole_number(asked, "turn"),
        number=whole_number(asked, "page"),
        around=whole_number(asked, "around"),
    )
    names = scene.names
    context = {
        "page": page,
        "chapters": chapters(page.lines, names),
        "armies": [
            (army, [(key, names.unit(key)) for key, pin in names.pinned.items() if pin.side == side])
            for side, army in enumerate(names.sides)
        ],
        "turns": [str(turn) for turn in story.turns],
        "filters": _filters(request),
        "plays": scene.plays,
    }
    return render(request, "battles/log.html", scene.frame() | context)


@watching
@require_safe
def event_page(request: HttpRequest, battle_id: str, seq: int) -> HttpResponse:
    return render(request, "battles/event.html", _replayed(request, battle_id, seq))


@signed_in
@require_POST
def add_note(request: HttpRequest, battle_id: str, seq: int) -> HttpResponse:
    text = request.POST.get("note", "").replace("\r\n", "\n")
    # The same words, sent twice from one page, are one note.
    key = digest(f"note {seq} {request.POST.get('seen')} {text}".encode())
    try:
        battles.act(user_of(request), battle_id, {"kind": "note", "about": seq, "note": text}, key=key)
    except (BadInput, TooMany) as error:
        context = _replayed(request, battle_id, seq) | {"draft": text, "complaint": str(error)}
        return render(request, "battles/event.html", context, status=status_of(error))
    if "replay" in request.POST:
        return redirect("battle-event", battle_id, seq)
    query = _filters(request) | {"around": str(seq)}
    return redirect(reverse("battle-log", args=[battle_id], query=query, fragment=f"event-{seq}"))


def _filters(request: HttpRequest) -> dict[str, str]:
    return {name: value for name in ("unit", "turn") if (value := request.GET.get(name))}


def _replayed(request: HttpRequest, battle_id: str, seq: int) -> dict[str, Any]:
    viewer = viewer_of(request)
    listed = battles.listing(viewer, battle_id)
    if not 1 <= seq <= listed.stream.seq:
        raise NotFound(f"This battle's events run from 1 to {listed.stream.seq}.")
    scene = Scene(viewer, battles.view(listed, seq))
    story = Story(scene.viewed)
    stops = sorted({*story.stops, seq})
    at = stops.index(seq)
    return scene.position() | {
        "line": story.line(seq),
        "last": listed.stream.seq,
        "replay": True,
        "plays": scene.plays,
        "stops": stops,
        "step": at + 1,
        "before": stops[max(at - 1, 0)],
        "after": stops[min(at + 1, len(stops) - 1)],
    }


@watching
@require_safe
def export(request: HttpRequest, battle_id: str) -> StreamingHttpResponse:
    return log_file(battles.export(viewer_of(request), battle_id), f"battle-{battle_id}")


@watching
@require_safe
def audit_page(request: HttpRequest, battle_id: str) -> HttpResponse:
    scene, form, findings = Scene.of(request, battle_id), ReceiptForm(request.GET), {}
    if form.is_valid():
        with form.showing_refusals(on="receipt"):
            held = form.cleaned_data["receipt"]
            findings = _findings(battles.audit(scene.viewer, battle_id, [held] if held else []))
    seed = scene.battle.progress.seed
    context = {
        "form": form,
        "receipt": scene.viewed.receipt,
        "may_stir": scene.plays and seed and not seed.drawn and not seed.revealed,
    }
    return render(request, "battles/audit.html", scene.frame() | context | findings, status=form.status)


def _findings(report: Report) -> dict[str, Any]:
    (stream,) = report.streams
    departures = [
        (seat.player, what, events)
        for seat in stream.seats
        for what, events in (
            ("Overrides", seat.overrides),
            ("Adjustments", seat.adjustments),
            ("Undos", seat.undos),
        )
        if events
    ]
    checks = [(TITLES[name], check) for name, check in stream.checks.items()]
    return {"report": report, "stream": stream, "checks": checks, "departures": departures}


@signed_in
@require_POST
def stir(request: HttpRequest, battle_id: str) -> HttpResponse:
    battles.contribute(user_of(request), battle_id, request.POST.get("phrase", ""))
    return redirect("battle-log", battle_id)


urlpatterns = [
    path("battles/<str:battle_id>/log/", log_page, name="battle-log"),
    path("battles/<str:battle_id>/log/<int:seq>/", event_page, name="battle-event"),
    path("battles/<str:battle_id>/log/<int:seq>/notes/", add_note, name="battle-note"),
    path("battles/<str:battle_id>/export/", export, name="battle-export"),
    path("battles/<str:battle_id>/audit/", audit_page, name="battle-audit"),
    path("battles/<str:battle_id>/stir/", stir, name="battle-stir"),
]

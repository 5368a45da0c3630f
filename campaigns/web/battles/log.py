"""Reading a battle: its log, the table just after any event, the export and the audit."""

from typing import Any

from django import forms
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse, StreamingHttpResponse
from django.shortcuts import redirect, render
from django.urls import path
from django.utils.http import content_disposition_header
from django.views.decorators.http import require_POST, require_safe

from campaigns.ledger.report import TITLES, Report
from campaigns.narration import chapters
from campaigns.services import battles
from campaigns.services.errors import NotFound
from rules.clock import Clock

from ..access import signed_in, user_of
from ..forms import Form
from .fields import whole_number
from .scene import Scene

LINES_A_PAGE = 200
EVENTS_AROUND = 50
"""Read on each side of a replayed event, to name what it undid and to see whether it was undone."""


class ReceiptForm(Form):
    receipt = forms.CharField(
        label="Check against an earlier receipt",
        required=False,
        max_length=200,
        widget=forms.TextInput({"autocomplete": "off", "autocapitalize": "none", "spellcheck": "false"}),
    )


@signed_in
@require_safe
def log_page(request: HttpRequest, battle_id: str) -> HttpResponse:
    user = user_of(request)
    scene = Scene(user, battles.get(user, battle_id))
    unit, turn = request.GET.get("unit"), whole_number(request.GET, "turn")
    around = whole_number(request.GET, "around")
    everything = scene.lines()
    lines = [
        line
        for line in everything
        if (not line.question or line.seq in (around, scene.viewed.seq))
        and (not unit or unit in line.units)
        and turn in (None, Clock(line.tick).game_turn)
    ]
    holding = around and sum(line.seq < around for line in lines) // LINES_A_PAGE + 1
    page = Paginator(lines, LINES_A_PAGE).get_page(request.GET.get("page") or holding)
    context = {
        "page": page,
        "chapters": chapters(list(page), scene.names),
        "units": [(unit_id, scene.names.unit(unit_id)) for unit_id in scene.names.pinned],
        "turns": [str(turn) for turn in sorted({Clock(line.tick).game_turn for line in everything})],
    }
    return render(request, "battles/log.html", scene.frame() | context)


@signed_in
@require_safe
def event_page(request: HttpRequest, battle_id: str, seq: int) -> HttpResponse:
    user = user_of(request)
    listed = battles.listing(user, battle_id)
    if not 1 <= seq <= listed.stream.seq:
        raise NotFound(f"This battle's events run from 1 to {listed.stream.seq}.")
    scene = Scene(user, battles.view(listed, seq))
    line = next(line for line in scene.lines(seq - EVENTS_AROUND, seq + EVENTS_AROUND) if line.seq == seq)
    context = {"line": line, "last": listed.stream.seq, "replay": True}
    return render(request, "battles/event.html", scene.position() | context)


@signed_in
@require_safe
def export(request: HttpRequest, battle_id: str) -> StreamingHttpResponse:
    pieces = battles.export(user_of(request), battle_id)
    headers = {"Content-Disposition": content_disposition_header(True, f"battle-{battle_id}.jsonl")}
    return StreamingHttpResponse(pieces, content_type="application/x-ndjson", headers=headers)


@signed_in
@require_safe
def audit_page(request: HttpRequest, battle_id: str) -> HttpResponse:
    user, form, findings = user_of(request), ReceiptForm(request.GET), {}
    scene = Scene(user, battles.get(user, battle_id))
    if form.is_valid():
        with form.showing_refusals(on="receipt"):
            held = form.cleaned_data["receipt"]
            findings = _findings(battles.audit(user, battle_id, [held] if held else []))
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
    path("battles/<str:battle_id>/export/", export, name="battle-export"),
    path("battles/<str:battle_id>/audit/", audit_page, name="battle-audit"),
    path("battles/<str:battle_id>/stir/", stir, name="battle-stir"),
]

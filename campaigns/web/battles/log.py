"""Reading a battle: its log, the table just after any event, the export and the audit."""

from typing import Any

from django import forms
from django.http import HttpRequest, HttpResponse, StreamingHttpResponse
from django.shortcuts import redirect, render
from django.urls import path, reverse
from django.utils.dateparse import parse_datetime
from django.views.decorators.http import require_POST, require_safe

from campaigns.http.costly_reads import address_without
from campaigns.http.downloads import log_file
from campaigns.http.statuses import status_of
from campaigns.ledger.audit.report import TITLES, Report
from campaigns.ledger.chain import digest
from campaigns.narration import by_phase, counted
from campaigns.narration.faults import fault_in_words
from campaigns.services.battles import battles, scores
from campaigns.services.battles.audits import with_kept
from campaigns.services.battles.battle_story import Story
from campaigns.services.errors import NotFound, TooMany
from campaigns.services.turns import RETRY_SECONDS, Busy
from rules.errors import BadInput

from ..access import signed_in, user_of, viewer_of, watching
from ..fields import whole_number
from ..forms import Form, with_plain_line_ends
from .page import BattlePage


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
    page, asked = BattlePage.of(request, battle_id), request.GET
    story = Story(page.view)
    shown = story.page(
        unit=asked.get("unit") or None,
        turn=whole_number(asked, "turn"),
        number=whole_number(asked, "page"),
        around=whole_number(asked, "around"),
    )
    names = page.names
    context = {
        "page": shown,
        "by_phase": by_phase(shown.lines, names),
        "armies": [
            (army, [(key, page.unit(key).label) for key, pin in names.pinned.items() if pin.side == side])
            for side, army in enumerate(names.sides)
        ],
        "turns": [str(turn) for turn in story.turns],
        "filters": _filters(request),
        "plays": page.plays,
    }
    return render(request, "battles/log.html", page.frame() | context)


@watching
@require_safe
def event_page(request: HttpRequest, battle_id: str, seq: int) -> HttpResponse:
    return render(request, "battles/event.html", _replayed(request, battle_id, seq))


@signed_in
@require_POST
def add_note(request: HttpRequest, battle_id: str, seq: int) -> HttpResponse:
    text = with_plain_line_ends(request.POST.get("note", ""))
    # The same words, sent twice from one page, are one note.
    key = digest(f"note {seq} {request.POST.get('seen')} {text}".encode())
    try:
        battles.act(user_of(request), battle_id, {"kind": "note", "about": seq, "note": text}, key=key)
    except (BadInput, TooMany) as error:
        context = _replayed(request, battle_id, seq) | {"draft": text, "complaint": fault_in_words(error)}
        return render(request, "battles/event.html", context, status=status_of(error))
    if "replay" in request.POST:
        return redirect("battle-event", battle_id, seq)
    query = _filters(request) | {"around": str(seq)}
    return redirect(reverse("battle-log", args=[battle_id], query=query, fragment=f"event-{seq}"))


def _filters(request: HttpRequest) -> dict[str, str]:
    return {name: value for name in ("unit", "turn") if (value := request.GET.get(name))}


def _replayed(request: HttpRequest, battle_id: str, seq: int) -> dict[str, Any]:
    viewer = viewer_of(request)
    listing = battles.listing_of(viewer, battle_id)
    if not 1 <= seq <= listing.stream.seq:
        raise NotFound(f"This battle's events run from 1 to {listing.stream.seq}.")
    page = BattlePage(viewer, battles.view_of(listing, seq))
    story = Story(page.view)
    stops = sorted({*story.stops, seq})
    at = stops.index(seq)
    return page.position() | {
        "line": story.line(seq),
        "score": scores.of_mission(page.battle, page.names),
        "last": listing.stream.seq,
        "replay": True,
        "plays": page.plays,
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
    page, form, findings = BattlePage.of(request, battle_id), ReceiptForm(request.GET), {}
    if form.is_valid():
        with form.showing_refusals(on="receipt"):
            typed = [held] if (held := form.cleaned_data["receipt"]) else []
            receipts = with_kept(typed, request.GET.get("kept", ""))
            try:
                report = battles.audit(
                    page.viewer, battle_id, receipts, fresh="fresh" in request.GET, patient=True
                )
                findings = _findings(report) | {"kept": len(receipts) - len(typed)}
            except battles.UnderWay as waiting:
                findings = {"under_way": waiting.message}
            except Busy:
                findings = {"under_way": "The server is busy with other long requests.", "status": 429}
    seed = page.battle.progress.seed
    context = {
        "form": form,
        "receipt": page.view.receipt,
        "may_add_phrase": page.plays and seed and not seed.drawn and not seed.revealed,
    }
    status = findings.get("status", form.status)
    response = render(request, "battles/audit.html", page.frame() | context | findings, status=status)
    if "under_way" in findings:
        response["Refresh"] = f"{RETRY_SECONDS}; url={address_without(request, 'fresh')}"
    return response


def _findings(report: Report) -> dict[str, Any]:
    (stream,) = report.streams
    departures = [
        (seat.player, what, events)
        for seat in stream.seats
        for what, events in (
            ("Overrides", seat.overrides),
            ("Adjustments", seat.adjustments),
            ("Undos", seat.undos),
            (counted(len(seat.flags), "flagged action"), seat.flags),
        )
        if events
    ]
    checks = [(TITLES[name], check) for name, check in stream.checks.items()]
    return {
        "report": report,
        "stream": stream,
        "checks": checks,
        "departures": departures,
        "kept_at": parse_datetime(report.kept_at or ""),
    }


@signed_in
@require_POST
def add_phrase(request: HttpRequest, battle_id: str) -> HttpResponse:
    battles.contribute(user_of(request), battle_id, request.POST.get("phrase", ""))
    return redirect("battle-log", battle_id)


urlpatterns = [
    path("battles/<str:battle_id>/log/", log_page, name="battle-log"),
    path("battles/<str:battle_id>/log/<int:seq>/", event_page, name="battle-event"),
    path("battles/<str:battle_id>/log/<int:seq>/notes/", add_note, name="battle-note"),
    path("battles/<str:battle_id>/export/", export, name="battle-export"),
    path("battles/<str:battle_id>/audit/", audit_page, name="battle-audit"),
    path("battles/<str:battle_id>/stir/", add_phrase, name="battle-phrase"),
]

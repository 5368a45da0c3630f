"""The battle report: as a page to read or print, and as Markdown or CSV."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import path
from django.views.decorators.http import require_safe

from campaigns.http.downloads import attachment
from campaigns.services.battles import reports
from campaigns.services.battles.report_files import report_file, strength
from campaigns.services.battles.reports import BattleReport

from ..access import viewer_of, watching
from ..charts.plots import DataTable, LineChart, Series, line_chart
from .page import BattlePage


def _chart(report: BattleReport, first: int) -> LineChart:
    title, headings, rows = strength(report)
    labels = ["Start" if at.side is None else str(at.turn) * (at.side != first) for at in report.strength]
    series = [Series(s.name, [at.strength[n] for at in report.strength]) for n, s in enumerate(report.sides)]
    table = DataTable(headings, [[str(cell) for cell in row] for row in rows])
    return line_chart(title, "End of turn", labels, series, table)


@watching
@require_safe
def report_page(request: HttpRequest, battle_id: str) -> HttpResponse:
    page = BattlePage.of(request, battle_id)
    report = reports.of(page.viewer, battle_id)
    armies = [
        (report.sides[a.side], a, [u for u in report.units if (u.side, u.army) == (a.side, a.place)])
        for a in report.armies
    ]
    context = {"report": report, "chart": _chart(report, page.board.pregame.first), "armies": armies}
    return render(request, "battles/report.html", page.frame() | context)


@watching
@require_safe
def download(request: HttpRequest, battle_id: str, format: str) -> HttpResponse:
    return attachment(*report_file(reports.of(viewer_of(request), battle_id), format))


urlpatterns = [
    path("battles/<str:battle_id>/report/", report_page, name="battle-report"),
    path("battles/<str:battle_id>/report/export/<slug:format>/", download, name="battle-report-file"),
]

"""The battle report: as a page to read or print, and as Markdown or CSV."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import path
from django.views.decorators.http import require_safe

from campaigns.services import reports
from campaigns.services.report_files import report_file, strength
from campaigns.services.reports import BattleReport

from .access import viewer_of, watching
from .battles.scene import Scene
from .charts import LineChart, Series, Table, line_chart


def _chart(report: BattleReport) -> LineChart:
    title, headings, rows = strength(report)
    labels = ["Start" if at.side is None else str(at.turn) * at.side for at in report.strength]
    series = [Series(s.name, [at.strength[n] for at in report.strength]) for n, s in enumerate(report.sides)]
    table = Table(headings, [[str(cell) for cell in row] for row in rows])
    return line_chart(title, "End of turn", labels, series, table)


@watching
@require_safe
def report_page(request: HttpRequest, battle_id: str) -> HttpResponse:
    scene = Scene.of(request, battle_id)
    report = reports.of(scene.viewer, battle_id)
    armies = [(side, [u for u in report.units if u.side == n]) for n, side in enumerate(report.sides)]
    context = {"report": report, "chart": _chart(report), "armies": armies}
    return render(request, "battles/report.html", scene.frame() | context)


@watching
@require_safe
def download(request: HttpRequest, battle_id: str, format: str) -> HttpResponse:
    return report_file(reports.of(viewer_of(request), battle_id), format)


urlpatterns = [
    path("battles/<str:battle_id>/report/", report_page, name="battle-report"),
    path("battles/<str:battle_id>/report/export/<slug:format>/", download, name="battle-report-file"),
]

"""The battle report, as data or as a file."""

from django.http import HttpResponse
from django.urls import path
from rest_framework.request import Request
from rest_framework.response import Response

from campaigns.http.downloads import attachment
from campaigns.services.battles import reports
from campaigns.services.battles.report_files import MEDIA_TYPES, report_file

from ..base import ApiView
from ..schema import documented, download


class Report(ApiView):
    access = "watching"

    @documented("Read a battle's report", responses={200: reports.BattleReport}, refusals=[409])
    def get(self, request: Request, battle_id: str) -> Response:
        return Response(reports.of(self.viewer, battle_id))


class ReportFile(ApiView):
    access = "watching"

    @download("Download a battle's report", MEDIA_TYPES, refusals=[409])
    def get(self, request: Request, battle_id: str, format: str) -> HttpResponse:
        return attachment(*report_file(reports.of(self.viewer, battle_id), format))


urlpatterns = [
    path("battles/<str:battle_id>/report/", Report.as_view(), name="battle-report"),
    path(
        "battles/<str:battle_id>/report/export/<slug:format>/",
        ReportFile.as_view(),
        name="battle-report-file",
    ),
]

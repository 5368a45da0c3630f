"""The standings of a campaign's players, and of its teams."""

from collections.abc import Callable

from django.http import HttpResponse
from django.urls import path
from drf_spectacular.utils import OpenApiParameter
from rest_framework.request import Request
from rest_framework.response import Response

from campaigns.http.downloads import attachment
from campaigns.services.campaigns import standings_tables
from campaigns.services.campaigns.access import Seen
from campaigns.services.errors import NotFound
from rules.campaign.standings import Row
from rules.campaign.team_standings import TeamRow

from ..queries import number_in
from ..schema import documented, download
from .base import CampaignView

AS_OF = OpenApiParameter("as_of", int, description="Count the games of rounds up to this one")


def _export(
    request: Request, seen: Seen, format: str, name: str, csv_of: Callable[[Seen, int | None], bytes]
) -> HttpResponse:
    if format != "csv":
        raise NotFound("The standings come as csv.")
    content = csv_of(seen, number_in(request, "as_of"))
    return attachment(content, "text/csv; charset=utf-8", f"{seen.row.name} {name}", format)


class Standings(CampaignView):
    @documented("Read the standings", responses={200: list[Row]}, parameters=[AS_OF])
    def get(self, request: Request, campaign_id: str) -> Response:
        return Response(standings_tables.rows_as_of(self.seen(campaign_id), number_in(request, "as_of")))


class StandingsExport(CampaignView):
    @download("Download the standings", {"csv": "text/csv"}, [AS_OF])
    def get(self, request: Request, campaign_id: str, format: str) -> HttpResponse:
        return _export(request, self.seen(campaign_id), format, "standings", standings_tables.standings_csv)


class TeamStandings(CampaignView):
    @documented("Read the teams' standings", responses={200: list[TeamRow]}, parameters=[AS_OF])
    def get(self, request: Request, campaign_id: str) -> Response:
        return Response(standings_tables.team_rows_as_of(self.seen(campaign_id), number_in(request, "as_of")))


class TeamStandingsExport(CampaignView):
    @download("Download the teams' standings", {"csv": "text/csv"}, [AS_OF])
    def get(self, request: Request, campaign_id: str, format: str) -> HttpResponse:
        seen = self.seen(campaign_id)
        return _export(request, seen, format, "team standings", standings_tables.team_standings_csv)


_STANDINGS = "campaigns/<str:campaign_id>/standings/"
urlpatterns = [
    path(_STANDINGS, Standings.as_view(), name="campaign-standings"),
    path(f"{_STANDINGS}export/<slug:format>/", StandingsExport.as_view(), name="standings-export"),
    path(f"{_STANDINGS}teams/", TeamStandings.as_view(), name="campaign-team-standings"),
    path(
        f"{_STANDINGS}teams/export/<slug:format>/",
        TeamStandingsExport.as_view(),
        name="team-standings-export",
    ),
]

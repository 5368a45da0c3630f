"""The teams' standings."""

from django.http import HttpResponse
from django.urls import path
from rest_framework.request import Request
from rest_framework.response import Response

from campaigns.http.downloads import attachment
from campaigns.services.campaigns import tables
from campaigns.services.errors import NotFound
from rules.campaign.team_standings import TeamRow

from ..queries import number_in
from ..schema import documented, download
from .base import CampaignView
from .games import AS_OF


class TeamStandings(CampaignView):
    @documented("Read the teams' standings", responses={200: list[TeamRow]}, parameters=[AS_OF])
    def get(self, request: Request, campaign_id: str) -> Response:
        return Response(tables.team_rows_as_of(self.seen(campaign_id), number_in(request, "as_of")))


class TeamStandingsExport(CampaignView):
    @download("Download the teams' standings", {"csv": "text/csv"}, [AS_OF])
    def get(self, request: Request, campaign_id: str, format: str) -> HttpResponse:
        seen = self.seen(campaign_id)
        if format != "csv":
            raise NotFound("The standings come as csv.")
        content = tables.team_standings_csv(seen, number_in(request, "as_of"))
        return attachment(content, "text/csv; charset=utf-8", f"{seen.row.name} team standings", format)


_TEAMS = "campaigns/<str:campaign_id>/standings/teams/"
urlpatterns = [
    path(_TEAMS, TeamStandings.as_view(), name="campaign-team-standings"),
    path(f"{_TEAMS}export/<slug:format>/", TeamStandingsExport.as_view(), name="team-standings-export"),
]

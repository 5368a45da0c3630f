"""Exact odds."""

from django.urls import path
from rest_framework.request import Request
from rest_framework.response import Response

from campaigns.rosters.respelling import respelt_scenario
from rules.odds import Odds, scenario_odds
from rules.scenario import Scenario, read_scenario

from ..base import ApiView
from ..schema import documented


class ExactOdds(ApiView):
    @documented("Work out the exact odds of a scenario", request=Scenario, responses={200: Odds})
    def post(self, request: Request) -> Response:
        return Response(scenario_odds(read_scenario(respelt_scenario(request.data))))


urlpatterns = [path("odds/", ExactOdds.as_view(), name="odds")]

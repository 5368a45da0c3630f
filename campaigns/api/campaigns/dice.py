"""A campaign's dice statistics."""

from django.urls import path
from rest_framework.request import Request
from rest_framework.response import Response

from campaigns.services.campaigns import dice

from ..schema import documented
from .base import CampaignView


class DiceStatistics(CampaignView):
    @documented("Read how each player's dice have fallen", responses={200: dice.CampaignDice})
    def get(self, request: Request, campaign_id: str) -> Response:
        return Response(dice.statistics(self.seen(campaign_id)))


urlpatterns = [path("campaigns/<str:campaign_id>/dice/", DiceStatistics.as_view(), name="campaign-dice")]

"""A campaign's honours, scars and items. They are changed by its actions."""

from django.urls import path
from rest_framework.request import Request
from rest_framework.response import Response

from campaigns.services.campaigns import growth

from ..schema import documented
from .base import CampaignView


class Tables(CampaignView):
    @documented("Read the tables of honours, scars and items", responses={200: growth.GrowthTables})
    def get(self, request: Request, campaign_id: str) -> Response:
        return Response(growth.tables(self.seen(campaign_id)))


class ArmyGrowth(CampaignView):
    @documented(
        "Read the honours, scars and items that a seat's units have or are owed",
        responses={200: growth.GrownArmy},
    )
    def get(self, request: Request, campaign_id: str, seat: str) -> Response:
        return Response(growth.army(self.seen(campaign_id), seat))


class Worth(CampaignView):
    @documented(
        "Read each side's points, and what its honours, scars and items are worth",
        responses={200: growth.GameWorth},
    )
    def get(self, request: Request, campaign_id: str, game: int) -> Response:
        seen = self.seen(campaign_id)
        return Response(growth.game_worth(seen, seen.game(game)))


_CAMPAIGN = "campaigns/<str:campaign_id>/"
urlpatterns = [
    path(f"{_CAMPAIGN}growth/", Tables.as_view(), name="campaign-growth"),
    path(f"{_CAMPAIGN}members/<str:seat>/growth/", ArmyGrowth.as_view(), name="campaign-army-growth"),
    path(f"{_CAMPAIGN}games/<int:game>/worth/", Worth.as_view(), name="campaign-game-worth"),
]

"""What each army did in a game, and which debriefs are still owed."""

from django.urls import path
from msgspec import Struct
from rest_framework.request import Request
from rest_framework.response import Response

from campaigns.services.campaigns import debriefs

from ..schema import documented
from .base import CampaignView


class OwedDebrief(Struct):
    game: int
    seat: str


class GameDebriefs(CampaignView):
    @documented("Read what each army did in a game", responses={200: list[debriefs.ArmyDebrief]})
    def get(self, request: Request, campaign_id: str, game: int) -> Response:
        seen = self.seen(campaign_id)
        return Response(debriefs.of_game(seen.campaign, seen.game(game)))


class OwedDebriefs(CampaignView):
    @documented("List the debriefs that score-only games still lack", responses={200: list[OwedDebrief]})
    def get(self, request: Request, campaign_id: str) -> Response:
        owed = debriefs.owed(self.seen(campaign_id).campaign)
        return Response([OwedDebrief(game.id, seat) for game, seat in owed])


_CAMPAIGN = "campaigns/<str:campaign_id>/"
urlpatterns = [
    path(f"{_CAMPAIGN}games/<int:game>/debriefs/", GameDebriefs.as_view(), name="campaign-game-debriefs"),
    path(f"{_CAMPAIGN}debriefs/owed/", OwedDebriefs.as_view(), name="campaign-owed-debriefs"),
]

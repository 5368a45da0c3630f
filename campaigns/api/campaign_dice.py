"""A campaign's dice statistics."""

from django.urls import path
from rest_framework.request import Request
from rest_framework.response import Response

from campaigns.models import User
from campaigns.services.leagues import access, dice

from .base import ApiView
from .schema import documented


class DiceStatistics(ApiView):
    access = "public"

    @documented("Read how each player's dice have fallen", responses={200: dice.CampaignDice})
    def get(self, request: Request, campaign_id: str) -> Response:
        user = request.user if isinstance(request.user, User) else None
        return Response(dice.statistics(access.get(user, campaign_id)))


urlpatterns = [path("campaigns/<str:campaign_id>/dice/", DiceStatistics.as_view(), name="campaign-dice")]

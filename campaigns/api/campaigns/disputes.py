"""A dispute's case, and previewing and making a ruling."""

from typing import Any

from django.urls import path
from msgspec import defstruct
from msgspec.structs import fields
from rest_framework.request import Request
from rest_framework.response import Response

from campaigns.services.campaigns import disputes, rulings
from rules.campaign.commands import Rule
from rules.core.shapes import read

from ..schema import documented
from .base import CampaignView

RULING = defstruct(
    "NewRuling",
    [
        (f.name, f.type) if f.required else (f.name, f.type, f.default)
        for f in fields(Rule)
        if f.name != "game"
    ],
    kw_only=True,
)
"""For the schema: the command, less what the route says."""


def _command(request: Request, game: int) -> dict[str, Any]:
    return read(request.data, dict[str, Any]) | {"kind": "rule", "game": game}


class OneDispute(CampaignView):
    @documented("Read a dispute: the complaint, the attack and any ruling", responses={200: disputes.Case})
    def get(self, request: Request, campaign_id: str, game: int, dispute: int) -> Response:
        return Response(disputes.case(self.seen(campaign_id), game, dispute))


class Rulings(CampaignView):
    @documented("Rule on a game", request=RULING, responses={201: rulings.Consequences}, refusals=[409, 422])
    def post(self, request: Request, campaign_id: str, game: int) -> Response:
        return Response(rulings.rule(self.user, campaign_id, _command(request, game)), status=201)


class Preview(CampaignView):
    @documented(
        "See what a ruling would change",
        request=RULING,
        responses={200: rulings.Consequences},
        refusals=[409, 422],
    )
    def post(self, request: Request, campaign_id: str, game: int) -> Response:
        return Response(rulings.preview(self.user, campaign_id, _command(request, game)))


_GAME = "campaigns/<str:campaign_id>/games/<int:game>/"
urlpatterns = [
    path(f"{_GAME}disputes/<int:dispute>/", OneDispute.as_view(), name="campaign-dispute"),
    path(f"{_GAME}rulings/", Rulings.as_view(), name="campaign-rulings"),
    path(f"{_GAME}rulings/preview/", Preview.as_view(), name="campaign-ruling-preview"),
]

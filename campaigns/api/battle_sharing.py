"""A battle's link for spectators, and handing a side to the opponent."""

from django.urls import path, reverse
from msgspec import Struct
from rest_framework.request import Request
from rest_framework.response import Response

from campaigns.services import sharing

from .base import ApiView
from .battle_shapes import BattleSummary, summary
from .schema import documented


class SpectatorLink(Struct):
    token: str | None
    """For the `Spectator-Token` header."""
    path: str | None
    """For a browser."""


class Delegation(Struct, forbid_unknown_fields=True):
    delegated: bool


def _link(token: str) -> SpectatorLink:
    return SpectatorLink(token, reverse("battle-watch", args=[token])) if token else SpectatorLink(None, None)


class Link(ApiView):
    @documented("Read a battle's link for spectators", responses={200: SpectatorLink})
    def get(self, request: Request, battle_id: str) -> Response:
        return Response(_link(sharing.watch_token(self.user, battle_id)))

    @documented("Make a link for spectators, in place of any earlier one", responses={201: SpectatorLink})
    def post(self, request: Request, battle_id: str) -> Response:
        return Response(_link(sharing.renew_link(self.user, battle_id)), status=201)

    @documented("Revoke the link for spectators", responses={204: None})
    def delete(self, request: Request, battle_id: str) -> Response:
        sharing.revoke_link(self.user, battle_id)
        return Response(status=204)


class OwnSeat(ApiView):
    @documented(
        "Hand your side to your opponent, or take it back", request=Delegation, responses={200: BattleSummary}
    )
    def put(self, request: Request, battle_id: str) -> Response:
        delegated = self.body(Delegation).delegated
        return Response(summary(sharing.delegate(self.user, battle_id, delegated=delegated)))


urlpatterns = [
    path("battles/<str:battle_id>/spectator-link/", Link.as_view(), name="battle-spectator-link"),
    path("battles/<str:battle_id>/seat/", OwnSeat.as_view(), name="battle-seat"),
]

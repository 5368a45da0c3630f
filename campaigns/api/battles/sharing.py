"""A battle's link for spectators, and handing a side to the opponent."""

from django.urls import path
from msgspec import Struct
from rest_framework.request import Request
from rest_framework.response import Response

from campaigns.services.battles import sharing

from ..base import ApiView
from ..links import Link, link_to
from ..schema import documented
from .shapes import BattleSummary, summary


class Delegation(Struct, forbid_unknown_fields=True):
    delegated: bool


class Share(ApiView):
    @documented("Read a battle's link for spectators", responses={200: Link}, refusals=[403, 409])
    def get(self, request: Request, battle_id: str) -> Response:
        return link_to(request, "battle-watch", sharing.watch_token(self.user, battle_id))

    @documented(
        "Make a link for spectators, in place of any earlier one", responses={201: Link}, refusals=[409]
    )
    def post(self, request: Request, battle_id: str) -> Response:
        return link_to(request, "battle-watch", sharing.renew_link(self.user, battle_id))

    @documented("Revoke the link for spectators", responses={204: None}, refusals=[409])
    def delete(self, request: Request, battle_id: str) -> Response:
        sharing.revoke_link(self.user, battle_id)
        return Response(status=204)


class OwnSeat(ApiView):
    @documented(
        "Hand your army to your allies, or else to your opponent, or take it back",
        request=Delegation,
        responses={200: BattleSummary},
        refusals=[409],
    )
    def put(self, request: Request, battle_id: str) -> Response:
        delegated = self.body(Delegation).delegated
        return Response(summary(sharing.delegate(self.user, battle_id, delegated=delegated)))


urlpatterns = [
    path("battles/<str:battle_id>/share/", Share.as_view(), name="battle-share"),
    path("battles/<str:battle_id>/seat/", OwnSeat.as_view(), name="battle-seat"),
]

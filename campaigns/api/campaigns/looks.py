"""An army's colour and badge, and each of its units' nickname, picture and history."""

from typing import Annotated

from django.urls import path
from msgspec import Meta, Struct
from rest_framework.request import Request
from rest_framework.response import Response

from campaigns.services.campaigns import looks, pictures, unit_histories
from campaigns.services.campaigns.access import Seen
from rules.campaign.exploits import Exploit
from rules.campaign.records import ServiceRecord

from ..schema import documented
from ..uploads import Upload, uploaded
from .base import CampaignView
from .pictures import PictureUploadView, ShownPicture

_UPLOAD = {"multipart/form-data": Upload}


class ArmyLook(Struct):
    colour: str | None
    badge: ShownPicture | None


class ArmyLookChange(Struct, forbid_unknown_fields=True):
    colour: Annotated[str | None, Meta(description="#rrggbb, or null to let the campaign choose.")]


class UnitLookChange(Struct, forbid_unknown_fields=True):
    nickname: Annotated[str | None, Meta(description="Null or empty removes it.")]


class UnitInGame(Struct):
    game: int
    battle: Annotated[str | None, Meta(description="Null for a game with no logged battle.")]
    attacks: list[Exploit]


class CampaignUnit(Struct):
    position: int
    nickname: str
    picture: ShownPicture | None
    in_list: bool
    record: ServiceRecord
    games: Annotated[list[UnitInGame], Meta(description="Latest first.")]


def _look(seen: Seen, seat: str) -> Response:
    member = seen.member(seen.player(seat).id)
    badge = pictures.of(seen).filter(pk=member.badge_id or "").first()
    return Response(ArmyLook(member.colour or None, ShownPicture.of(badge) if badge else None))


def _unit(seen: Seen, seat: str, position: int) -> Response:
    unit = unit_histories.unit_at(seen, seat, position)
    games = [
        UnitInGame(one.deeds.game, one.battle, one.attacks)
        for one in unit_histories.games_of(seen, seat, unit)
    ]
    picture = ShownPicture.of(unit.picture) if unit.picture else None
    return Response(
        CampaignUnit(position, unit.nickname, picture, unit.profile is not None, unit.record, games)
    )


class Look(CampaignView):
    @documented("Read an army's own colour and badge", responses={200: ArmyLook})
    def get(self, request: Request, campaign_id: str, seat: str) -> Response:
        return _look(self.seen(campaign_id), seat)

    @documented("Set an army's colour", request=ArmyLookChange, responses={200: ArmyLook})
    def patch(self, request: Request, campaign_id: str, seat: str) -> Response:
        seen = self.seen(campaign_id)
        looks.set_colour(seen, seat, self.body(ArmyLookChange).colour or "")
        return _look(seen, seat)


class Badge(PictureUploadView):
    @documented("Upload an army's badge", request=_UPLOAD, responses={200: ArmyLook}, refusals=[429])
    def put(self, request: Request, campaign_id: str, seat: str) -> Response:
        seen = self.seen(campaign_id)
        looks.set_badge(seen, seat, uploaded(request))
        return _look(seen, seat)

    @documented("Delete an army's badge", responses={204: None})
    def delete(self, request: Request, campaign_id: str, seat: str) -> Response:
        looks.set_badge(self.seen(campaign_id), seat, None)
        return Response(status=204)


class OneUnit(CampaignView):
    @documented("Read a unit's history", responses={200: CampaignUnit}, refusals=[429])
    def get(self, request: Request, campaign_id: str, seat: str, unit: int) -> Response:
        return _unit(self.seen(campaign_id), seat, unit)

    @documented(
        "Set a unit's nickname", request=UnitLookChange, responses={200: CampaignUnit}, refusals=[429]
    )
    def patch(self, request: Request, campaign_id: str, seat: str, unit: int) -> Response:
        seen = self.seen(campaign_id)
        key = unit_histories.unit_at(seen, seat, unit).key
        looks.set_nickname(seen, seat, key, self.body(UnitLookChange).nickname or "")
        return _unit(seen, seat, unit)


class UnitPicture(PictureUploadView):
    @documented("Upload a unit's picture", request=_UPLOAD, responses={200: CampaignUnit}, refusals=[429])
    def put(self, request: Request, campaign_id: str, seat: str, unit: int) -> Response:
        seen = self.seen(campaign_id)
        looks.set_unit_picture(seen, seat, unit_histories.unit_at(seen, seat, unit).key, uploaded(request))
        return _unit(seen, seat, unit)

    @documented("Delete a unit's picture", responses={204: None}, refusals=[429])
    def delete(self, request: Request, campaign_id: str, seat: str, unit: int) -> Response:
        seen = self.seen(campaign_id)
        looks.set_unit_picture(seen, seat, unit_histories.unit_at(seen, seat, unit).key, None)
        return Response(status=204)


_MEMBER = "campaigns/<str:campaign_id>/members/<str:seat>/"
urlpatterns = [
    path(f"{_MEMBER}look/", Look.as_view(), name="campaign-look"),
    path(f"{_MEMBER}badge/", Badge.as_view(), name="campaign-badge"),
    path(f"{_MEMBER}units/<int:unit>/", OneUnit.as_view(), name="campaign-unit"),
    path(f"{_MEMBER}units/<int:unit>/picture/", UnitPicture.as_view(), name="campaign-unit-picture"),
]

"""A campaign's map and its territories. Actions change all of it except the map's picture."""

from typing import Literal

from django.urls import path
from drf_spectacular.utils import OpenApiParameter
from msgspec import Struct
from msgspec.structs import asdict
from rest_framework.request import Request
from rest_framework.response import Response

from campaigns.services.campaigns import map_pictures, territories
from campaigns.services.campaigns.access import Seen
from rules.campaign.maps.attacks import at_stake
from rules.campaign.state import WarMap

from ..queries import number_in
from ..schema import documented
from ..uploads import Upload, uploaded
from .base import CampaignView
from .pictures import PictureUploadView, ShownPicture

AS_OF = OpenApiParameter("as_of", int, description="The holders after this round, or with 0 at the start")


class HeldTerritory(Struct, kw_only=True):
    id: int
    name: str
    holder: str | None
    at: tuple[int, int] | None
    """A hex's column and row, or a pin's percent across and down."""
    neighbours: tuple[int, ...]
    supply: int
    rule: str | None
    staked_in: int | None
    """The game in which it is at stake now."""


class CampaignMap(Struct, kw_only=True):
    layout: Literal["pins", "hexes"] | None
    """Null if the campaign has no map."""
    columns: int
    rows: int
    front_line: bool
    attacks: int
    picture: ShownPicture | None
    territories: list[HeldTerritory]


def _held(seen: Seen, as_of: int | None) -> list[HeldTerritory]:
    seen.check_round(as_of)
    lands, staked = seen.campaign.territories, at_stake(seen.campaign)
    then = {}
    if as_of is not None:
        then = {one.territory.id: one.past.holder_after(as_of) for one in territories.holdings(seen)}
    return [
        HeldTerritory(
            id=number,
            name=land.name,
            holder=then.get(number, land.holder),
            at=land.at,
            neighbours=land.neighbours,
            supply=land.supply,
            rule=land.rule,
            staked_in=staked[number].id if number in staked else None,
        )
        for number, land in sorted(lands.items())
    ]


def _map(seen: Seen, as_of: int | None = None) -> CampaignMap:
    drawn = asdict(seen.campaign.map) if seen.campaign.map else asdict(WarMap()) | {"layout": None}
    picture = map_pictures.of(seen)
    return CampaignMap(
        **drawn, picture=ShownPicture.of(picture) if picture else None, territories=_held(seen, as_of)
    )


class Territories(CampaignView):
    @documented(
        "List the territories, and who holds them", responses={200: list[HeldTerritory]}, parameters=[AS_OF]
    )
    def get(self, request: Request, campaign_id: str) -> Response:
        return Response(_held(self.seen(campaign_id), number_in(request, "as_of")))


class Map(CampaignView):
    @documented("Read the map", responses={200: CampaignMap}, parameters=[AS_OF])
    def get(self, request: Request, campaign_id: str) -> Response:
        return Response(_map(self.seen(campaign_id), number_in(request, "as_of")))


class MapPicture(PictureUploadView):
    @documented(
        "Upload the picture that territories are pinned on, as an organizer",
        request={"multipart/form-data": Upload},
        responses={200: CampaignMap},
        refusals=[422, 429],
    )
    def put(self, request: Request, campaign_id: str) -> Response:
        self.seen(campaign_id).must_organize()
        map_pictures.upload(self.user, campaign_id, uploaded(request))
        return Response(_map(self.seen(campaign_id)))


_CAMPAIGN = "campaigns/<str:campaign_id>/"
urlpatterns = [
    path(f"{_CAMPAIGN}territories/", Territories.as_view(), name="campaign-territories"),
    path(f"{_CAMPAIGN}map/", Map.as_view(), name="campaign-map"),
    path(f"{_CAMPAIGN}map/picture/", MapPicture.as_view(), name="campaign-map-picture"),
]

"""The built-in missions, the caller's own, and those that a campaign or an invitation shows them."""

from typing import Any

from django.http import HttpResponse
from django.urls import path
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from campaigns.http.downloads import attachment
from campaigns.services.battles import battles
from campaigns.services.errors import NotFound
from campaigns.services.missions import in_battles, in_campaigns, missions
from rules.core.missions import Mission

from ..base import ApiView, JsonParser
from ..campaigns.base import CampaignView
from ..paging import BY_OFFSET, by_offset
from ..schema import documented, download
from ..uploads import Upload, is_form, uploaded
from .shapes import MissionFile, spelt_out


class MissionView(ApiView):
    max_body = 2 * missions.MAX_FILE_BYTES


class Missions(MissionView):
    parser_classes: list[Any] = [JsonParser, MultiPartParser]

    @documented(
        "List the built-in missions, then yours", responses={200: list[Mission]}, parameters=BY_OFFSET
    )
    def get(self, request: Request) -> Response:
        return by_offset(request, missions.of(self.user), spelt_out)

    @documented(
        "Add a mission, from JSON or an uploaded file",
        request={"application/json": MissionFile, "multipart/form-data": Upload},
        responses={201: Mission},
    )
    def post(self, request: Request) -> Response:
        if is_form(request):
            return Response(spelt_out(missions.upload(self.user, uploaded(request).read())), status=201)
        return Response(spelt_out(missions.create(self.user, request.data)), status=201)


class OneMission(MissionView):
    @documented("Read a mission", responses={200: Mission})
    def get(self, request: Request, mission_slug: str) -> Response:
        return Response(spelt_out(missions.get(self.user, mission_slug)))

    @documented("Replace a mission of yours", request=MissionFile, responses={200: Mission})
    def put(self, request: Request, mission_slug: str) -> Response:
        return Response(spelt_out(missions.save(self.user, mission_slug, request.data)))

    @documented("Delete a mission of yours", responses={204: None})
    def delete(self, request: Request, mission_slug: str) -> Response:
        missions.delete(self.user, mission_slug)
        return Response(status=204)


class MissionExport(ApiView):
    @download("Download a mission as a file", {"json": "application/json"})
    def get(self, request: Request, mission_slug: str, format: str) -> HttpResponse:
        mission = missions.get(self.user, mission_slug)
        if format != "json":
            raise NotFound("A mission comes as json.")
        return attachment(*missions.as_file(mission))


class InvitationMission(ApiView):
    @documented("Read the mission of the battle that a join token is for", responses={200: Mission})
    def get(self, request: Request, token: str) -> Response:
        return Response(spelt_out(in_battles.required(battles.invitation(self.user, token))))


class CampaignMissions(CampaignView):
    open_reads = False

    @documented(
        "List the organizers' missions, which a game may also be begun with",
        responses={200: list[Mission]},
        parameters=BY_OFFSET,
        refusals=[403],
    )
    def get(self, request: Request, campaign_id: str) -> Response:
        return by_offset(request, in_campaigns.lent(self.seen(campaign_id)), spelt_out)


urlpatterns = [
    path("missions/", Missions.as_view(), name="missions"),
    path("missions/<str:mission_slug>/", OneMission.as_view(), name="mission"),
    path("missions/<str:mission_slug>/export/<slug:format>/", MissionExport.as_view(), name="mission-export"),
    path("battles/join/<str:token>/mission/", InvitationMission.as_view(), name="battle-join-mission"),
    path("campaigns/<str:campaign_id>/missions/", CampaignMissions.as_view(), name="campaign-missions"),
]

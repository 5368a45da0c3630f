"""The caller's armies, and the starters."""

from typing import Annotated, Any

from django.conf import settings
from django.urls import path
from msgspec import Meta, Struct, to_builtins
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from campaigns.models.army import Army, whole
from campaigns.rosters import Notice
from campaigns.rosters.starters import STARTERS
from campaigns.services import armies
from rules import profiles
from rules.errors import BadInput
from rules.reading import army_data, read_army

from .base import MEGABYTE, ApiView, JsonParser
from .schema import documented


class ArmySummary(Struct):
    id: str
    name: str
    points: int | float
    unit_count: int
    model_count: int


class StoredArmy(ArmySummary):
    units: list[profiles.Unit]
    warnings: list[Notice]


class Starter(Struct):
    slug: str
    army: profiles.Army


class ArmyUpload(Struct):
    file: Annotated[str, Meta(extra_json_schema={"format": "binary"})]


class ArmyName(Struct, forbid_unknown_fields=True):
    name: profiles.Name


def _summary(army: Army) -> ArmySummary:
    return ArmySummary(army.pk, army.name, whole(army.total_points), army.unit_count, army.model_count)


def _stored(army: Army, status: int = 200) -> Response:
    # Units are spelt as in an army file, where a missing stat is null and not left out.
    details = {"units": army_data(army.profile())["units"], "warnings": army.warnings}
    return Response(to_builtins(_summary(army)) | details, status=status)


class Armies(ApiView):
    parser_classes: list[Any] = [JsonParser, MultiPartParser]
    max_body = settings.MAX_UPLOAD_BYTES + MEGABYTE // 16  # The file, and the form around it.

    @documented("List your armies, newest first", responses={200: list[ArmySummary]})
    def get(self, request: Request) -> Response:
        return Response([_summary(army) for army in armies.owned_by(self.user).defer("warnings")])

    @documented(
        "Add an army, from an army file or an uploaded roster",
        request={"application/json": profiles.Army, "multipart/form-data": ArmyUpload},
        responses={201: StoredArmy},
    )
    def post(self, request: Request) -> Response:
        if not request.content_type.lower().startswith("multipart/"):
            return _stored(armies.create(self.user, read_army(request.data)), 201)
        file = request.FILES.get("file")
        if file is None:
            raise BadInput("file", "is required")
        return _stored(armies.upload(self.user, file.name or "", file.read()), 201)


class OneArmy(ApiView):
    @documented("Read an army", responses={200: StoredArmy})
    def get(self, request: Request, army_id: str) -> Response:
        return _stored(armies.get(self.user, army_id))

    @documented("Rename an army", request=ArmyName, responses={200: StoredArmy})
    def patch(self, request: Request, army_id: str) -> Response:
        return _stored(armies.rename(self.user, army_id, self.body(ArmyName).name))

    @documented("Delete an army", responses={204: None})
    def delete(self, request: Request, army_id: str) -> Response:
        armies.delete(self.user, army_id)
        return Response(status=204)


class ArmyFile(ApiView):
    @documented("Download an army as an army file", responses={200: profiles.Army})
    def get(self, request: Request, army_id: str) -> Response:
        return Response(army_data(armies.get(self.user, army_id).profile()))


class Starters(ApiView):
    @documented("List the starter armies", responses={200: list[Starter]})
    def get(self, request: Request) -> Response:
        listed: list[Any] = [{"slug": slug, "army": army_data(army)} for slug, army in STARTERS.items()]
        return Response(listed)


class OneStarter(ApiView):
    @documented("Add a copy of a starter to your armies", responses={201: StoredArmy})
    def post(self, request: Request, slug: str) -> Response:
        return _stored(armies.from_starter(self.user, slug), 201)


urlpatterns = [
    path("armies/", Armies.as_view(), name="armies"),
    path("armies/<str:army_id>/", OneArmy.as_view(), name="army"),
    path("armies/<str:army_id>/file/", ArmyFile.as_view(), name="army-file"),
    path("starters/", Starters.as_view(), name="starters"),
    path("starters/<str:slug>/", OneStarter.as_view(), name="starter"),
]

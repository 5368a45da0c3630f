"""The caller's armies, and the starters."""

from typing import Annotated, Any

from django.urls import path
from drf_spectacular.utils import OpenApiParameter
from msgspec import UNSET, Meta, Struct, UnsetType, to_builtins
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from campaigns.models.army import Army, fingerprint, whole
from campaigns.rosters.faults import read_army_file
from campaigns.rosters.imported import SourceLine
from campaigns.rosters.respelling import respelt
from campaigns.rosters.starters import STARTERS
from campaigns.services.armies import armies, army_units, army_warnings
from campaigns.services.armies.army_warnings import ArmyWarning
from rules.core import profiles
from rules.reading import army_data, read_unit

from ..base import ApiView, JsonParser
from ..paging import BY_OFFSET, by_offset
from ..schema import documented
from ..uploads import MAX_FORM_BYTES, Upload, is_form, uploaded

REVISION = OpenApiParameter(
    "revision", str, description="As last read. If it has changed since, the answer is 409."
)


class ArmySummary(Struct):
    id: str
    name: str
    points: int | float
    unit_count: int
    model_count: int
    incomplete_count: int
    warning_count: int


class UnitRef(Struct):
    id: str
    revision: str


class StoredArmy(ArmySummary):
    units: list[profiles.Unit]
    rule_texts: dict[str, str]
    unit_refs: list[UnitRef]
    warnings: list[ArmyWarning]
    revision: str


class StoredUnit(UnitRef):
    unit: profiles.Unit
    source: list[SourceLine]


class UnitPlace(Struct, forbid_unknown_fields=True):
    position: Annotated[int, Meta(ge=0, lt=profiles.MAX_UNITS)]


class Starter(Struct):
    slug: str
    army: profiles.Army


class ArmyHeading(Struct, forbid_unknown_fields=True):
    name: profiles.Name | UnsetType = UNSET
    points: profiles.Points | UnsetType | None = UNSET


def _summary(army: Army) -> ArmySummary:
    return ArmySummary(
        army.pk,
        army.name,
        whole(army.total_points),
        army.unit_count,
        army.model_count,
        army.incomplete_count,
        army.warning_count,
    )


def _stored(army: Army, status: int = 200) -> Response:
    # Units are spelt as in an army file, where a missing stat is null and not left out.
    units = list(army.units.all())
    details = {
        "units": [unit.data for unit in units],
        "rule_texts": army.rule_texts,
        "unit_refs": [UnitRef(unit.pk, unit.revision) for unit in units],
        "warnings": army_warnings.listed(army, units),
        "revision": fingerprint(army.profile()),
    }
    return Response(to_builtins(_summary(army)) | details, status=status)


class Armies(ApiView):
    parser_classes: list[Any] = [JsonParser, MultiPartParser]
    max_body = MAX_FORM_BYTES

    @documented("List your armies, newest first", responses={200: list[ArmySummary]}, parameters=BY_OFFSET)
    def get(self, request: Request) -> Response:
        return by_offset(request, armies.owned_by(self.user).defer("warnings"), _summary)

    @documented(
        "Add an army, from an army file or an uploaded roster",
        request={"application/json": profiles.Army, "multipart/form-data": Upload},
        responses={201: StoredArmy},
    )
    def post(self, request: Request) -> Response:
        if not is_form(request):
            return _stored(armies.create(self.user, read_army_file(respelt(request.data))), 201)
        file = uploaded(request)
        return _stored(armies.upload(self.user, file.name or "", file.read()), 201)


class OneArmy(ApiView):
    @documented("Read an army", responses={200: StoredArmy})
    def get(self, request: Request, army_id: str) -> Response:
        return _stored(armies.get(self.user, army_id))

    @documented("Rename an army, or state its points", request=ArmyHeading, responses={200: StoredArmy})
    def patch(self, request: Request, army_id: str) -> Response:
        heading = self.body(ArmyHeading)
        return _stored(armies.amend(self.user, army_id, heading.name, heading.points))

    @documented(
        "Replace an army",
        request=profiles.Army,
        responses={200: StoredArmy},
        parameters=[REVISION],
        refusals=[409],
    )
    def put(self, request: Request, army_id: str) -> Response:
        revision = request.query_params.get("revision")
        return _stored(armies.replace(self.user, army_id, read_army_file(respelt(request.data)), revision))

    @documented("Delete an army", responses={204: None})
    def delete(self, request: Request, army_id: str) -> Response:
        armies.delete(self.user, army_id)
        return Response(status=204)


class ArmyCopy(ApiView):
    @documented("Copy an army", responses={201: StoredArmy})
    def post(self, request: Request, army_id: str) -> Response:
        return _stored(armies.copy(self.user, army_id), 201)


class Units(ApiView):
    @documented("Add a unit to an army", request=profiles.Unit, responses={201: StoredArmy})
    def post(self, request: Request, army_id: str) -> Response:
        return _stored(army_units.add(self.user, army_id, read_unit(respelt(request.data, "unit"))).army, 201)


class OneUnit(ApiView):
    @documented("Read a unit, and its profiles before conversion", responses={200: StoredUnit})
    def get(self, request: Request, army_id: str, unit_id: str) -> Response:
        row = army_units.get(self.user, army_id, unit_id)
        return Response({"id": row.pk, "revision": row.revision, "unit": row.data, "source": row.source})

    @documented(
        "Replace a unit",
        request=profiles.Unit,
        responses={200: StoredArmy},
        parameters=[REVISION],
        refusals=[409],
    )
    def put(self, request: Request, army_id: str, unit_id: str) -> Response:
        unit, revision = read_unit(respelt(request.data, "unit")), request.query_params.get("revision")
        return _stored(army_units.replace(self.user, army_id, unit_id, unit, revision).army)

    @documented("Move a unit within its army", request=UnitPlace, responses={200: StoredArmy})
    def patch(self, request: Request, army_id: str, unit_id: str) -> Response:
        return _stored(army_units.move(self.user, army_id, unit_id, self.body(UnitPlace).position).army)

    @documented("Delete a unit", responses={204: None})
    def delete(self, request: Request, army_id: str, unit_id: str) -> Response:
        army_units.delete(self.user, army_id, unit_id)
        return Response(status=204)


class UnitCopy(ApiView):
    @documented("Copy a unit within its army", responses={201: StoredArmy})
    def post(self, request: Request, army_id: str, unit_id: str) -> Response:
        return _stored(army_units.copy(self.user, army_id, unit_id).army, 201)


class OneWarning(ApiView):
    @documented("Mark a guess as checked", responses={204: None})
    def delete(self, request: Request, army_id: str, warning_id: str) -> Response:
        armies.check_off(self.user, army_id, [warning_id])
        return Response(status=204)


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
    path("armies/<str:army_id>/copy/", ArmyCopy.as_view(), name="army-copy"),
    path("armies/<str:army_id>/units/", Units.as_view(), name="army-units"),
    path("armies/<str:army_id>/units/<str:unit_id>/", OneUnit.as_view(), name="army-unit"),
    path("armies/<str:army_id>/units/<str:unit_id>/copy/", UnitCopy.as_view(), name="army-unit-copy"),
    path("armies/<str:army_id>/warnings/<str:warning_id>/", OneWarning.as_view(), name="army-warning"),
    path("starters/", Starters.as_view(), name="starters"),
    path("starters/<str:slug>/", OneStarter.as_view(), name="starter"),
]

"""The caller's armoury, and the catalogues that stock it."""

from typing import Any

from django.urls import path
from drf_spectacular.utils import OpenApiParameter
from msgspec import Struct, to_builtins
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from campaigns.models.armoury import Catalogue
from campaigns.services.armies import armoury

from ..base import ApiView
from ..paging import BY_OFFSET, by_offset, by_stretch
from ..schema import documented
from ..uploads import MAX_FORM_BYTES, Upload, uploaded


class CatalogueSummary(Struct):
    id: str
    name: str
    model_count: int
    weapon_count: int
    left_out_count: int


class StoredCatalogue(CatalogueSummary):
    left_out: list[str]
    guesses: list[str]


def _summary(row: Catalogue) -> CatalogueSummary:
    return CatalogueSummary(row.pk, row.name, row.model_count, row.weapon_count, row.left_out_count)


def _stored(row: Catalogue, status: int = 200) -> Response:
    return Response(to_builtins(_summary(row)) | {"left_out": row.left_out, "guesses": row.guesses}, status)


class Search(ApiView):
    @documented(
        "Search your armoury by name",
        responses={200: list[armoury.ArmouryItem]},
        parameters=[
            OpenApiParameter("q", str, description="Words that the name must hold"),
            OpenApiParameter("kind", str, enum=["model", "weapon"]),
            *BY_OFFSET,
        ],
    )
    def get(self, request: Request) -> Response:
        text, kind = request.query_params.get("q", ""), request.query_params.get("kind")

        def best(start: int, stop: int) -> list[armoury.ArmouryItem]:
            return armoury.search(self.user, text, kind, min(stop, armoury.MAX_RESULTS))[start:]

        return by_stretch(request, best)


class OneEntry(ApiView):
    @documented("Read a model or weapon in your armoury", responses={200: armoury.ArmouryItem})
    def get(self, request: Request, entry_id: str) -> Response:
        return Response(armoury.entry(self.user, entry_id))


class Catalogues(ApiView):
    parser_classes: list[Any] = [MultiPartParser]
    max_body = MAX_FORM_BYTES

    @documented("List your catalogues", responses={200: list[CatalogueSummary]}, parameters=BY_OFFSET)
    def get(self, request: Request) -> Response:
        return by_offset(request, armoury.catalogues(self.user).defer("left_out", "guesses"), _summary)

    @documented(
        "Load a BattleScribe catalogue, in place of any of the same name",
        request={"multipart/form-data": Upload},
        responses={201: StoredCatalogue},
    )
    def post(self, request: Request) -> Response:
        file = uploaded(request)
        return _stored(armoury.load(self.user, file.name or "", file.read()), 201)


class OneCatalogue(ApiView):
    @documented("Read what a catalogue left out, and why", responses={200: StoredCatalogue})
    def get(self, request: Request, catalogue_id: str) -> Response:
        return _stored(armoury.catalogue(self.user, catalogue_id))

    @documented("Remove a catalogue", responses={204: None})
    def delete(self, request: Request, catalogue_id: str) -> Response:
        armoury.delete(self.user, catalogue_id)
        return Response(status=204)


urlpatterns = [
    path("armoury/", Search.as_view(), name="armoury"),
    path("armoury/<str:entry_id>/", OneEntry.as_view(), name="armoury-entry"),
    path("catalogues/", Catalogues.as_view(), name="catalogues"),
    path("catalogues/<str:catalogue_id>/", OneCatalogue.as_view(), name="catalogue"),
]

"""An army, or a template for one, as a file to download."""

from django.http import HttpResponse
from django.urls import path
from rest_framework.request import Request

from campaigns.http.downloads import army_file
from campaigns.rosters import exports
from campaigns.services.armies import armies

from ..base import ApiView
from ..schema import download

_MEDIA_TYPES = {name: format.media_type for name, format in exports.FORMATS.items()}


class ArmyExport(ApiView):
    @download("Download an army", _MEDIA_TYPES)
    def get(self, request: Request, army_id: str, format: str) -> HttpResponse:
        return army_file(armies.get(self.user, army_id).profile(), format)


class ArmyTemplate(ApiView):
    access = "public"

    @download("Download a small example army to edit", _MEDIA_TYPES)
    def get(self, request: Request, format: str) -> HttpResponse:
        return army_file(exports.template(), format)


urlpatterns = [
    path("armies/<str:army_id>/export/<slug:format>/", ArmyExport.as_view(), name="army-export"),
    path("army-template/export/<slug:format>/", ArmyTemplate.as_view(), name="army-template"),
]

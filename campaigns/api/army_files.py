"""An army, or a template for one, as a file to download."""

from django.http import HttpResponse
from django.urls import path
from rest_framework.request import Request

from campaigns.rosters import exports
from campaigns.services import armies
from campaigns.services.downloads import army_file

from .base import ApiView
from .schema import documented

_KINDS = ", ".join(exports.FORMATS)
_FILES: dict[int | tuple[int, str], type] = {
    (200, kind.media_type.partition(";")[0]): dict if name == "json" else str
    for name, kind in exports.FORMATS.items()
}


# The route's argument is not called "format", which the framework keeps for choosing a renderer.
class ArmyExport(ApiView):
    @documented(f"Download an army as {_KINDS}", responses=_FILES)
    def get(self, request: Request, army_id: str, kind: str) -> HttpResponse:
        return army_file(armies.get(self.user, army_id).profile(), kind)


class ArmyTemplate(ApiView):
    access = "public"

    @documented(f"Download a small army to write over, as {_KINDS}", responses=_FILES)
    def get(self, request: Request, kind: str) -> HttpResponse:
        return army_file(exports.template(), kind)


urlpatterns = [
    path("armies/<str:army_id>/export/<slug:kind>/", ArmyExport.as_view(), name="army-export"),
    path("army-templates/<slug:kind>/", ArmyTemplate.as_view(), name="army-template"),
]

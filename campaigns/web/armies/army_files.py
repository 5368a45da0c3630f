"""An army, or a template for one, as a file to download."""

from django.http import HttpRequest, HttpResponse
from django.urls import path
from django.views.decorators.http import require_safe

from campaigns.http.downloads import army_file
from campaigns.rosters import exports
from campaigns.services.armies import armies

from ..access import public, signed_in, user_of


@signed_in
@require_safe
def export(request: HttpRequest, army_id: str, format: str) -> HttpResponse:
    return army_file(armies.get(user_of(request), army_id).profile(), format)


@public
@require_safe
def template(request: HttpRequest, format: str) -> HttpResponse:
    return army_file(exports.template(), format)


urlpatterns = [
    path("armies/<str:army_id>/export/<slug:format>/", export, name="army-export"),
    path("army-template/export/<slug:format>/", template, name="army-template"),
]

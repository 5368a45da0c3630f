"""An army, or a template for one, as a file to download."""

from django.http import HttpRequest, HttpResponse
from django.urls import path
from django.utils.http import content_disposition_header
from django.utils.text import slugify
from django.views.decorators.http import require_safe

from campaigns.rosters import exports
from campaigns.services import armies
from campaigns.services.errors import NotFound
from rules.profiles import Army

from .access import public, signed_in, user_of


def attachment(army: Army, format: str) -> HttpResponse:
    if format not in exports.FORMATS:
        raise NotFound(f"Armies come as {', '.join(exports.FORMATS)}.")
    filename = f"{slugify(army.name, allow_unicode=True)[:60] or 'army'}.{format}"
    return HttpResponse(
        exports.write(army, format),
        content_type=exports.FORMATS[format].media_type,
        headers={"Content-Disposition": content_disposition_header(True, filename)},
    )


@signed_in
@require_safe
def export(request: HttpRequest, army_id: str, format: str) -> HttpResponse:
    return attachment(armies.get(user_of(request), army_id).profile(), format)


@public
@require_safe
def template(request: HttpRequest, format: str) -> HttpResponse:
    return attachment(exports.template(), format)


urlpatterns = [
    path("armies/<str:army_id>/export/<slug:format>/", export, name="army-export"),
    path("army-templates/<slug:format>/", template, name="army-template"),
]

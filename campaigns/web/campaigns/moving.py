"""Choosing between a campaign's archive and its plain log, and downloading the archive."""

from django.http import HttpRequest, HttpResponse, StreamingHttpResponse
from django.urls import path
from django.views.decorators.http import require_safe

from campaigns.http.callers import account_of
from campaigns.http.downloads import zip_file
from campaigns.narration.names import listed
from campaigns.services.campaigns import archives, extras

from ..access import watching
from .frame import page, seen_of


@watching
@require_safe
def export_page(request: HttpRequest, campaign_id: str) -> HttpResponse:
    seen = seen_of(request, campaign_id)
    left_out = extras.in_words(extras.for_header(seen).left_out)
    context = {"tab": "campaign-more", "left_out": listed(left_out) if left_out else ""}
    return page(request, seen, "campaigns/export.html", context)


@watching
@require_safe
def archive(request: HttpRequest, campaign_id: str) -> StreamingHttpResponse:
    name = seen_of(request, campaign_id).row.name
    return zip_file(archives.export(account_of(request), campaign_id), name)


urlpatterns = [
    path("campaigns/<str:campaign_id>/exports/", export_page, name="campaign-exports"),
    path("campaigns/<str:campaign_id>/archive/", archive, name="campaign-archive"),
]

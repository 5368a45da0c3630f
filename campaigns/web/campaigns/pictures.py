"""Showing a campaign's picture to those who may see the campaign."""

from django.http import HttpRequest, HttpResponse
from django.urls import path
from django.views.decorators.http import require_safe

from campaigns.http.callers import account_of
from campaigns.http.pictures import picture_response
from campaigns.services.campaigns import pictures

from ..access import watching


@watching
@require_safe
def picture(request: HttpRequest, campaign_id: str, picture_id: str) -> HttpResponse:
    shown = pictures.find(account_of(request), campaign_id, picture_id)
    return picture_response(request, shown, small=request.GET.get("small") == "true")


urlpatterns = [
    path("campaigns/<str:campaign_id>/pictures/<str:picture_id>/", picture, name="campaign-picture")
]

"""A campaign's pictures. Each is uploaded at the address of what it shows, such as a unit."""

from datetime import datetime
from typing import Annotated, Any

from django.http import HttpResponse
from django.urls import path, reverse
from drf_spectacular.utils import OpenApiParameter
from msgspec import Meta, Struct
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from campaigns.http.callers import account_of
from campaigns.http.pictures import picture_response
from campaigns.images import MEDIA_TYPE
from campaigns.models.picture import Picture
from campaigns.services.campaigns import pictures
from campaigns.sizes import MEGABYTE

from ..queries import flag_in
from ..schema import documented
from .base import CampaignView

SMALL = OpenApiParameter("small", bool, description="The small version, for lists.")


class ShownPicture(Struct):
    id: str
    url: Annotated[str, Meta(description="A path on this site. Add `?small=true` for the small version.")]
    width: int
    height: int
    by: Annotated[str | None, Meta(description="The seat that uploaded it, or null for a former member.")]
    created_at: datetime

    @classmethod
    def of(cls, row: Picture) -> "ShownPicture":
        url = reverse("api:campaign-picture", args=[row.campaign_id, row.pk])
        return cls(row.pk, url, row.width, row.height, row.member_id, row.created_at)


class PictureUploadView(CampaignView):
    """For a route that takes a picture as the field `file` of a form."""

    parser_classes: list[Any] = [MultiPartParser]
    max_upload = pictures.MAX_BYTES
    max_body = pictures.MAX_BYTES + MEGABYTE // 16


class OnePicture(CampaignView):
    @documented("Get a picture", responses={(200, MEDIA_TYPE): bytes}, parameters=[SMALL])
    def get(self, request: Request, campaign_id: str, picture_id: str) -> HttpResponse:
        shown = pictures.find(account_of(request), self.seen(campaign_id).id, picture_id)
        return picture_response(request, shown, small=flag_in(request, "small"))

    @documented("Delete a picture, as its uploader or an organizer", responses={204: None})
    def delete(self, request: Request, campaign_id: str, picture_id: str) -> Response:
        pictures.delete(self.seen(campaign_id), picture_id)
        return Response(status=204)


urlpatterns = [
    path(
        "campaigns/<str:campaign_id>/pictures/<str:picture_id>/",
        OnePicture.as_view(),
        name="campaign-picture",
    )
]

"""Importing a campaign that another server exported."""

import shutil
from tempfile import TemporaryFile
from typing import Any

from django.urls import path
from msgspec import Struct
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from campaigns.services.leagues import imports, unpacking
from campaigns.services.leagues.access import Seen
from rules.errors import BadInput

from .base import ApiView
from .schema import documented


class CampaignUpload(Struct):
    """`file` is a campaign's export, as it is or gzipped."""

    file: bytes


class ImportedCampaign(Struct):
    id: str
    name: str
    receipt: str


class CampaignImport(ApiView):
    parser_classes: list[Any] = [MultiPartParser]
    max_body = max_upload = unpacking.MAX_BYTES

    @documented(
        "Import an exported campaign, as its organizer",
        request={
            "multipart/form-data": CampaignUpload,
            "application/x-ndjson": str,
            "application/gzip": bytes,
        },
        responses={201: ImportedCampaign},
    )
    def post(self, request: Request) -> Response:
        try:
            seen = self._import(request)
        except BadInput as error:
            raise BadInput("file", str(error)) from None
        return Response(ImportedCampaign(seen.id, seen.row.name, seen.receipt), status=201)

    def _import(self, request: Request) -> Seen:
        if request.content_type.lower().startswith("multipart/"):
            file = request.FILES.get("file")
            if file is None:
                raise BadInput("", "is required")
            return imports.take_in(self.user, file)
        with TemporaryFile() as body:
            if request.stream:
                shutil.copyfileobj(request.stream, body)
            body.seek(0)
            return imports.take_in(self.user, body)


urlpatterns = [path("campaigns/import/", CampaignImport.as_view(), name="campaign-import")]

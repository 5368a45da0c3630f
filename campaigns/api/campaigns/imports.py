"""Importing a campaign that another server exported."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from tempfile import TemporaryFile
from typing import IO, Any

from django.urls import path
from msgspec import Struct
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from campaigns.services.campaigns import imports, unpacking
from rules.errors import BadInput

from ..base import ApiView
from ..schema import documented
from ..uploads import Upload, is_form, uploaded


class ImportedCampaign(Struct):
    id: str
    name: str
    receipt: str
    warnings: list[str]
    """About anything that was not imported."""


class CampaignImport(ApiView):
    parser_classes: list[Any] = [MultiPartParser]
    max_body = max_upload = unpacking.MAX_BYTES

    @documented(
        "Import a campaign's archive, or its log, gzipped or not, as its organizer",
        request={
            "multipart/form-data": Upload,
            "application/x-ndjson": str,
            "application/gzip": bytes,
            "application/zip": bytes,
        },
        responses={201: ImportedCampaign},
        refusals=[409],
    )
    def post(self, request: Request) -> Response:
        with uploaded(request) if is_form(request) else _spooled(request) as file:
            try:
                seen = imports.take_in(self.user, file)
            except BadInput as error:
                raise BadInput("file", str(error)) from None
        return Response(ImportedCampaign(seen.id, seen.row.name, seen.receipt, seen.warnings), status=201)


@contextmanager
def _spooled(request: Request) -> Iterator[IO[bytes]]:
    with TemporaryFile() as body:
        if request.stream:
            shutil.copyfileobj(request.stream, body)
        body.seek(0)
        yield body


urlpatterns = [path("campaigns/import/", CampaignImport.as_view(), name="campaign-import")]

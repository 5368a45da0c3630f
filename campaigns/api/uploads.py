"""A file sent as the field `file` of a form."""

from typing import Annotated

from django.conf import settings
from django.core.files.uploadedfile import UploadedFile
from msgspec import Meta, Struct
from rest_framework.request import Request

from campaigns.sizes import MEGABYTE
from rules.errors import BadInput

MAX_FORM_BYTES = settings.MAX_UPLOAD_BYTES + MEGABYTE // 16  # The file, and the form around it.


class Upload(Struct):
    file: Annotated[str, Meta(extra_json_schema={"format": "binary"})]


def is_form(request: Request) -> bool:
    return request.content_type.lower().startswith("multipart/")


def uploaded(request: Request) -> "UploadedFile[bytes]":
    file: UploadedFile[bytes] | None = request.FILES.get("file")
    if file is None:
        raise BadInput("file", "is required")
    return file

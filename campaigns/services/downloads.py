"""Files to download, as pages and API routes both send them."""

from django.http import HttpResponse
from django.utils.http import content_disposition_header
from django.utils.text import slugify

from campaigns.rosters import exports
from rules.profiles import Army

from .errors import NotFound


def attachment(content: bytes | str, media_type: str, name: str, extension: str) -> HttpResponse:
    """`name` may be anyone's text."""
    filename = f"{slugify(name, allow_unicode=True)[:60] or 'fluffhammer'}.{extension}"
    headers = {"Content-Disposition": content_disposition_header(True, filename)}
    return HttpResponse(content, content_type=media_type, headers=headers)


def army_file(army: Army, format: str) -> HttpResponse:
    if format not in exports.FORMATS:
        raise NotFound(f"Armies come as {', '.join(exports.FORMATS)}.")
    return attachment(exports.write(army, format), exports.FORMATS[format].media_type, army.name, format)

"""Files to download, as pages and API routes both send them."""

from collections.abc import Iterator

from django.http import HttpResponse, StreamingHttpResponse
from django.utils.http import content_disposition_header
from django.utils.text import slugify

from campaigns.rosters import exports
from campaigns.services import turns
from campaigns.services.errors import NotFound
from rules.core.profiles import Army

JSON_LINES = "application/x-ndjson"
ZIP = "application/zip"


def _saved_as(name: str, extension: str) -> dict[str, str | None]:
    """Returns the header that names a download. `name` may be anyone's text."""
    filename = f"{slugify(name, allow_unicode=True)[:60] or 'fluffhammer'}.{extension}"
    return {"Content-Disposition": content_disposition_header(True, filename)}


def attachment(content: bytes | str, media_type: str, name: str, extension: str) -> HttpResponse:
    return HttpResponse(content, content_type=media_type, headers=_saved_as(name, extension))


def log_file(pieces: Iterator[bytes], name: str) -> StreamingHttpResponse:
    """Returns a streamed download, since a season's log may not fit in memory."""
    media_type = f"{JSON_LINES}; charset=utf-8"
    return StreamingHttpResponse(pieces, content_type=media_type, headers=_saved_as(name, "jsonl"))


def zip_file(pieces: Iterator[bytes], name: str) -> StreamingHttpResponse:
    return StreamingHttpResponse(pieces, content_type=ZIP, headers=_saved_as(name, "zip"))


def army_file(army: Army, format: str) -> HttpResponse:
    if format not in exports.FORMATS:
        raise NotFound(f"Armies come as {', '.join(exports.FORMATS)}.")
    turns.take()
    return attachment(exports.write(army, format), exports.FORMATS[format].media_type, army.name, format)

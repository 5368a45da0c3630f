"""A picture, as pages and API routes both send it."""

from django.http import HttpRequest, HttpResponse, HttpResponseNotModified

from campaigns.images import MEDIA_TYPE
from campaigns.services.campaigns import pictures


def picture_response(request: HttpRequest, shown: pictures.Shown, *, small: bool) -> HttpResponse:
    """Returns the picture, or 304.

    No shared cache may keep it, and a browser must ask again each time that it shows a private one.
    """
    tag = f'"{shown.id}{"-small" * small}"'
    headers = {
        "ETag": tag,
        "Cache-Control": "private, max-age=3600" if shown.public else "private, no-cache",
        "X-Content-Type-Options": "nosniff",
    }
    if tag in request.headers.get("If-None-Match", ""):
        return HttpResponseNotModified(headers=headers)
    return HttpResponse(pictures.content(shown.id, small=small), content_type=MEDIA_TYPE, headers=headers)

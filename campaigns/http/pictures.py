"""A picture, as pages and API routes both send it."""

from django.http import HttpRequest, HttpResponse, HttpResponseNotModified

from campaigns.images import MEDIA_TYPE
from campaigns.services.campaigns import pictures


def picture_response(request: HttpRequest, shown: pictures.Shown, *, small: bool) -> HttpResponse:
    """No shared cache may keep one, and a browser asks again before each showing of a private one."""
    tag = f'"{shown.id}{"-small" * small}"'
    headers = {
        "ETag": tag,
        "Cache-Control": "private, max-age=3600" if shown.public else "private, no-cache",
        "X-Content-Type-Options": "nosniff",
    }
    if tag in request.headers.get("If-None-Match", ""):
        return HttpResponseNotModified(headers=headers)
    return HttpResponse(pictures.content(shown.id, small=small), content_type=MEDIA_TYPE, headers=headers)

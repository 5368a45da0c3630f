"""Refuses an upload that is too large, or that the server had no room to keep."""

import io

from django.conf import settings
from django.http import HttpRequest, HttpResponseBase
from django.urls import Resolver404, resolve

from campaigns.sizes import size_in_words

from .errors import refuse
from .middleware import Handler

FORM_OVERHEAD = 64 * 1024


class LostUpload(io.BytesIO):
    """Stands for a request's body that the server had no room to keep."""

    def __init__(self, failure: OSError) -> None:
        super().__init__()
        self.failure = failure


def upload_limit(get_response: Handler) -> Handler:
    """Refuses a request past its view's limit. Django's own limit does not count files."""

    def middleware(request: HttpRequest) -> HttpResponseBase:
        given = str(request.META.get("CONTENT_LENGTH", ""))
        length = int(given) if given.isdecimal() else 0
        if length > FORM_OVERHEAD and length > (limit := upload_limit_of(request.path_info)) + FORM_OVERHEAD:
            return refuse(request, 413, f"That upload is past the limit of {size_in_words(limit)}.")
        if isinstance(body := request.META.get("wsgi.input"), LostUpload):
            raise body.failure
        return get_response(request)

    return middleware


def upload_limit_of(path: str) -> int:
    """Returns the view's own `max_upload`, or else the site's limit."""
    try:
        view = resolve(path).func
    except Resolver404:
        return settings.MAX_UPLOAD_BYTES
    return int(getattr(getattr(view, "cls", view), "max_upload", settings.MAX_UPLOAD_BYTES))

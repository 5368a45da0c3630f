"""What holds for every request."""

import io
import ipaddress
from collections.abc import Callable

from django.conf import settings
from django.http import HttpRequest, HttpResponse, HttpResponseBase, HttpResponsePermanentRedirect
from django.http.request import split_domain_port, validate_host
from django.middleware.common import CommonMiddleware
from django.urls import Resolver404, resolve

from campaigns.sizes import size_in_words

from .errors import refuse

Handler = Callable[[HttpRequest], HttpResponseBase]

POLICY = (
    "default-src 'self'; img-src 'self' data:; object-src 'none'; base-uri 'none'; "
    "form-action 'self'; frame-ancestors 'none'"
)
LOCAL_DOMAINS = [".localhost", ".local", ".lan", ".home", ".home.arpa", ".internal"]
FORM_OVERHEAD = 64 * 1024


def content_security_policy(get_response: Handler) -> Handler:
    def middleware(request: HttpRequest) -> HttpResponseBase:
        response = get_response(request)
        response.headers.setdefault("Content-Security-Policy", POLICY)
        return response

    return middleware


def known_hosts(get_response: Handler) -> Handler:
    """Answer to addresses and local names, but not to a stranger's domain that was pointed at us."""

    def middleware(request: HttpRequest) -> HttpResponseBase:
        host, _ = split_domain_port(request.headers.get("Host", "localhost"))
        if _is_local(host) or validate_host(host, settings.KNOWN_HOSTS):
            return get_response(request)
        return HttpResponse(
            f'This server does not answer to the name "{host}". Its operator can set '
            "FLUFFHAMMER_PUBLIC_URL, or add the name to FLUFFHAMMER_ALLOWED_HOSTS.\n",
            content_type="text/plain; charset=utf-8",
            status=400,
        )

    return middleware


def _is_local(host: str) -> bool:
    try:
        ipaddress.ip_address(host.strip("[]"))
    except ValueError:
        return bool(host) and ("." not in host or validate_host(host, LOCAL_DOMAINS))
    return True


class _RepeatThere(HttpResponsePermanentRedirect):
    status_code = 308


class LastSlash(CommonMiddleware):
    """After Django's 301, a POST that forgot the last slash would come back as a GET, and seem to work."""

    response_redirect_class = _RepeatThere


class LostUpload(io.BytesIO):
    """Stands for a request's body that the server had no room to keep."""

    def __init__(self, failure: OSError) -> None:
        super().__init__()
        self.failure = failure


def upload_limit(get_response: Handler) -> Handler:
    """Django's own limit leaves files out, and would spool one of any size to disk."""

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
    """A view may state its own, as `max_upload`."""
    try:
        view = resolve(path).func
    except Resolver404:
        return settings.MAX_UPLOAD_BYTES
    return int(getattr(getattr(view, "cls", view), "max_upload", settings.MAX_UPLOAD_BYTES))

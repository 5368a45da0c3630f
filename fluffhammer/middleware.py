"""Checks and headers that apply to every request."""

import ipaddress
from collections.abc import Callable

from django.conf import settings
from django.http import HttpRequest, HttpResponse, HttpResponseBase, HttpResponsePermanentRedirect
from django.http.request import split_domain_port, validate_host
from django.middleware.common import CommonMiddleware

Handler = Callable[[HttpRequest], HttpResponseBase]

POLICY = (
    "default-src 'self'; img-src 'self' data:; object-src 'none'; base-uri 'none'; "
    "form-action 'self'; frame-ancestors 'none'"
)
LOCAL_DOMAINS = [".localhost", ".local", ".lan", ".home", ".home.arpa", ".internal"]


def content_security_policy(get_response: Handler) -> Handler:
    def middleware(request: HttpRequest) -> HttpResponseBase:
        response = get_response(request)
        response.headers.setdefault("Content-Security-Policy", POLICY)
        return response

    return middleware


def known_hosts(get_response: Handler) -> Handler:
    """Answers to IP addresses, local names and known hosts, but not to any other domain pointed at us."""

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


class _RedirectKeepingMethod(HttpResponsePermanentRedirect):
    status_code = 308


class AddTrailingSlash(CommonMiddleware):
    """Redirects with 308. After Django's 301, a POST would come back as a GET, and seem to have worked."""

    response_redirect_class = _RedirectKeepingMethod

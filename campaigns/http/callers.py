"""What pages and API routes both ask of a request: whose it is, and how others reach this site."""

from django.conf import settings
from django.http import HttpRequest

from campaigns.models import User


def account_of(request: HttpRequest) -> User | None:
    return request.user if isinstance(request.user, User) else None


def public_address(request: HttpRequest, path: str) -> str:
    """Returns the path's whole address, as another device would reach it."""
    return settings.PUBLIC_URL + path if settings.PUBLIC_URL else request.build_absolute_uri(path)


def address_of(request: HttpRequest) -> str:
    """Returns the caller's IP address.

    Behind our proxy that is the last forwarded one, which the proxy saw.
    """
    forwarded = request.headers.get("X-Forwarded-For", "") if settings.BEHIND_HTTPS else ""
    return forwarded.rpartition(",")[2].strip() or str(request.META.get("REMOTE_ADDR", ""))

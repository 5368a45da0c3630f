"""What pages and API routes both ask of a request: whose it is, and how others reach this site."""

from django.conf import settings
from django.http import HttpRequest

from campaigns.models import User


def account_of(request: HttpRequest) -> User | None:
    return request.user if isinstance(request.user, User) else None


def public_address(request: HttpRequest, path: str) -> str:
    """As another device would reach it."""
    return settings.PUBLIC_URL + path if settings.PUBLIC_URL else request.build_absolute_uri(path)

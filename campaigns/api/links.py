"""One shape for every link that lets someone in: to watch, to join, to sign up or to reset a password."""

from datetime import datetime

from django.urls import reverse
from msgspec import Struct
from rest_framework.request import Request
from rest_framework.response import Response

from campaigns.http.callers import public_address


class Link(Struct):
    """`url` is the page to send, and `token` does the same through the API. Both are null with no link."""

    url: str | None = None
    token: str | None = None
    expires_at: datetime | None = None


def link_to(request: Request, page: str, token: str | None, expires_at: datetime | None = None) -> Response:
    """Returns the answer that holds a link. `page` names the route that takes the token."""
    if not token:
        return secret(request, Link())
    return secret(request, Link(public_address(request, reverse(page, args=[token])), token, expires_at))


def secret(request: Request, answer: object) -> Response:
    """Returns an answer that holds a token, which no cache may keep. After a POST its status is 201."""
    status = 201 if request.method == "POST" else 200
    return Response(answer, status=status, headers={"Cache-Control": "no-store"})

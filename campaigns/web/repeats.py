"""Makes every page's form safe to send twice: it is carried out once, and a repeat gets the first answer.

Django masks the CSRF token afresh for each page that it draws. So a post with the same token, address, fields
and files is the same form sent again, and no template needs a key of its own.
"""

import hashlib
import logging
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeVar

import msgspec
from django.conf import settings
from django.db import Error, connection
from django.http import HttpRequest, HttpResponse, HttpResponseBase, UnreadablePostError

from campaigns.http.callers import account_of
from campaigns.http.statuses import status_of
from campaigns.services import outages, sent_forms
from campaigns.services.errors import DATABASE_DOWN, Conflict
from campaigns.services.sent_forms import Sending

from .access import error_page

View = TypeVar("View", bound=Callable[..., HttpResponseBase])

logger = logging.getLogger(__name__)


def saves_by_htmx(view: View) -> View:
    """Guards a view's htmx posts too. Others are previews, which are sent at each keystroke."""
    view.__dict__["saves_by_htmx"] = True
    return view


class _Answer(msgspec.Struct):
    status: int
    headers: dict[str, str]
    cookies: list[str]
    body: bytes


@dataclass
class _Watch:
    """One post's claim, if it has one, and whether it has written to the database since."""

    claimed: Sending | None = None
    wrote: bool = False

    def __call__(self, execute: Callable[..., Any], sql: str, *rest: Any) -> Any:
        if self.claimed and str(sql).lstrip().upper().startswith(("INSERT", "UPDATE", "DELETE")):
            self.wrote = True
        return execute(sql, *rest)


class OncePerForm:
    """Middleware. It stands outside the session's and CSRF's, since a repeat needs the cookies that they set.

    Only a post that succeeded and changed something is remembered, so a refused form can be sent again.
    """

    def __init__(self, get_response: Callable[[HttpRequest], HttpResponseBase]) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponseBase:
        if request.method != "POST":
            return self.get_response(request)
        watch = request.__dict__["form_watch"] = _Watch()
        with connection.execute_wrapper(watch):
            response = self.get_response(request)
        if watch.claimed is None:
            return response
        try:
            if watch.wrote and response.status_code < 400 and isinstance(response, HttpResponse):
                cookies = request.COOKIES | {name: one.value for name, one in response.cookies.items()}
                sent_forms.keep(watch.claimed, _packed(response), account_of(request), _identity(cookies))
            else:
                sent_forms.release(watch.claimed)
        except Error as error:
            # The form's own outcome stands, and its sender must still be told of it.
            logger.warning("Could not record a form's answer: %s", error)
        return response

    def process_view(self, request: HttpRequest, view: Any, *_: Any) -> HttpResponse | None:
        """Answers a repeat. That comes before the CSRF check, as signing up or in changes the token."""
        try:
            if not _is_a_pages_form(request, view):
                return None
            sending = Sending(_content_of(request), _identity(request.COOKIES))
            outcome = sent_forms.claim(sending)
        except UnreadablePostError:
            return error_page(request, 400, "That form was cut off on its way, so nothing was saved.")
        except Conflict as error:
            return error_page(request, status_of(error), error.message)
        except Error as error:
            return error_page(request, 503, outages.explain(error) or DATABASE_DOWN)
        if isinstance(outcome, bytes):
            return _unpacked(outcome)
        request.__dict__["form_watch"].claimed = sending if outcome else None
        return None


def _is_a_pages_form(request: HttpRequest, view: Any) -> bool:
    """API routes and the table's live entries carry no token in their body, and have idempotency keys."""
    return (
        request.method == "POST"
        and hasattr(view, "access")
        and ("HX-Request" not in request.headers or hasattr(view, "saves_by_htmx"))
        and bool(request.POST.get("csrfmiddlewaretoken"))
    )


def _identity(cookies: dict[str, str]) -> str:
    return ascii(
        [cookies.get(name, "") for name in (settings.CSRF_COOKIE_NAME, settings.SESSION_COOKIE_NAME)]
    )


def _content_of(request: HttpRequest) -> bytes:
    """Hashes the parsed form, since a browser picks a new multipart boundary for each sending."""
    content = hashlib.sha256(ascii((request.get_full_path(), sorted(request.POST.lists()))).encode())
    for name in sorted(request.FILES):
        for file in request.FILES.getlist(name):
            content.update(ascii((name, file.name, file.size)).encode())
            for chunk in file.chunks():
                content.update(chunk)
            file.seek(0)
    return content.digest()


def _packed(response: HttpResponse) -> bytes:
    cookies = [cookie.OutputString() for cookie in response.cookies.values()]
    answer = _Answer(response.status_code, dict(response.items()), cookies, response.content)
    return msgspec.msgpack.encode(answer)


def _unpacked(packed: bytes) -> HttpResponse:
    answer = msgspec.msgpack.decode(packed, type=_Answer)
    response = HttpResponse(answer.body, status=answer.status, headers=answer.headers)
    for cookie in answer.cookies:
        response.cookies.load(cookie)
    return response

"""Who may open a page. Every view has one of these as its outermost decorator, which a test checks.

They also turn whatever a service refuses into an error page, so a view only catches what it can show better.
"""

from collections.abc import Callable
from functools import wraps
from typing import Any, Literal, TypeVar, cast
from urllib.parse import urlsplit

from django.conf import settings
from django.contrib import messages
from django.contrib.auth.views import redirect_to_login
from django.core.exceptions import DisallowedHost
from django.db import InterfaceError, OperationalError
from django.http import HttpRequest, HttpResponse, HttpResponseBase, HttpResponseNotAllowed
from django.template.loader import render_to_string
from django.utils.http import url_has_allowed_host_and_scheme
from django_htmx.http import HttpResponseClientRedirect

from campaigns.http.callers import account_of
from campaigns.http.statuses import status_of
from campaigns.models import User
from campaigns.narration.faults import fault_in_words
from campaigns.services import outages
from campaigns.services.battles.seats import Viewer, Visitor
from campaigns.services.errors import DATABASE_DOWN, Forbidden, NotFound, ServiceError
from rules.errors import BadInput, Refusal

View = TypeVar("View", bound=Callable[..., HttpResponseBase])

WATCHED = "watched"
"""The session's key for the spectators' links that it has opened."""


def public(view: View) -> View:
    return _guarded(view, "public")


def signed_in(view: View) -> View:
    return _guarded(view, "signed_in")


def watching(view: View) -> View:
    """Returns the view, open to spectators. A visitor whom the service refuses is asked to log in."""
    return _guarded(view, "watching")


def site_admin(view: View) -> View:
    return _guarded(view, "site_admin")


def uploads_up_to(limit: int) -> Callable[[View], View]:
    """Returns a decorator that gives a view its own limit on a post's bytes. It goes innermost."""

    def mark(view: View) -> View:
        view.__dict__["max_upload"] = limit
        return view

    return mark


def user_of(request: HttpRequest) -> User:
    if not isinstance(request.user, User):
        raise Forbidden("Log in first.")
    return request.user


def viewer_of(request: HttpRequest) -> Viewer:
    return Visitor(account_of(request), tuple(request.session.get(WATCHED, ())))


def sign_up_policy(request: HttpRequest) -> dict[str, bool | str]:
    """Returns what the login and sign-up pages need of the settings. It is a context processor."""
    return {"invite_only": settings.INVITE_ONLY, "server_command": settings.COMMAND}


def error_page(request: HttpRequest, status: int, message: str) -> HttpResponse:
    template = [f"{status}.html", "error.html"]
    # Showing who is logged in takes the database, which may be what failed.
    viewer = request if status < 500 else None
    context = {"message": message, "status": status, "back": _page_before(request)}
    return HttpResponse(render_to_string(template, context, viewer), status=status)


def stale_form(request: HttpRequest, reason: str = "") -> HttpResponse:
    """Returns the page for a failed CSRF check."""
    message = (
        "That page was out of date, so nothing was saved. This happens after logging in on another tab, "
        "or with cookies turned off. Open it afresh, and try again."
    )
    return error_page(request, 403, message)


def next_page(request: HttpRequest) -> str:
    """Returns the page named by `next` if it is on this site, and otherwise nothing."""
    wanted = request.POST.get("next") or request.GET.get("next", "")
    return wanted if wanted.startswith("/") and url_has_allowed_host_and_scheme(wanted, None) else ""


def _page_before(request: HttpRequest) -> str:
    """Returns the page of this site that led here, or nothing if the browser does not say."""
    try:
        site = request.build_absolute_uri("/")
    except DisallowedHost:
        return ""
    referrer = request.headers.get("Referer", "")
    page = f"/{referrer.removeprefix(site)}"
    return page if referrer.startswith(site) and url_has_allowed_host_and_scheme(page, None) else ""


def _guarded(view: View, access: Literal["public", "watching", "signed_in", "site_admin"]) -> View:
    @wraps(view)
    def guarded(request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponseBase:
        try:
            if access not in ("public", "watching") and not request.user.is_authenticated:
                return to_login(request)
            if access == "site_admin" and not user_of(request).is_admin:
                raise Forbidden("Only a site admin can do that.")
            if "\x00" in request.path:  # PostgreSQL cannot even look for such an id.
                raise NotFound
            response = view(request, *args, **kwargs)
            return (
                _wrong_method(request, response) if isinstance(response, HttpResponseNotAllowed) else response
            )
        except (ServiceError, BadInput, Refusal) as error:
            if access == "watching" and isinstance(error, NotFound | Forbidden) and request.user.is_anonymous:
                return to_login(request)
            return error_page(request, status_of(error), fault_in_words(error))
        except (OperationalError, InterfaceError) as error:
            return error_page(request, 503, outages.explain(error) or DATABASE_DOWN)

    guarded.__dict__["access"] = access
    return cast(View, guarded)


def _wrong_method(request: HttpRequest, blank: HttpResponse) -> HttpResponse:
    response = error_page(request, 405, "This address cannot be used that way, so nothing was changed.")
    response["Allow"] = blank["Allow"]
    return response


def to_login(request: HttpRequest) -> HttpResponse:
    if "HX-Request" not in request.headers:
        # A form's own address may be no page to come back to. The table keeps its entries, and says so.
        if request.method == "POST" and "X-Live" not in request.headers and (page := _page_before(request)):
            messages.warning(request, "You were logged out, so that was not saved. Log in, and try it again.")
            return redirect_to_login(page)
        return redirect_to_login(request.get_full_path())
    # htmx would swap the login page into a corner of this one, and come back to a mere fragment.
    try:
        page = urlsplit(request.headers.get("HX-Current-URL", "")).path
    except ValueError:
        page = ""
    return HttpResponseClientRedirect(redirect_to_login(page or "/")["Location"])

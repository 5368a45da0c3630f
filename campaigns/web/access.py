"""Who may open a page. Every view wears one of these decorators, outermost, and a test checks that it does.

They also turn whatever a service refuses into an error page, so a view only catches what it can show better.
"""

from collections.abc import Callable
from functools import wraps
from typing import Any, Literal, TypeVar, cast
from urllib.parse import urlsplit

from django.conf import settings
from django.contrib.auth.views import redirect_to_login
from django.db import InterfaceError, OperationalError
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.template.loader import render_to_string
from django_htmx.http import HttpResponseClientRedirect

from campaigns.models import User
from campaigns.services import outages, rates
from campaigns.services.errors import DATABASE_DOWN, Forbidden, NotFound, ServiceError, status_of
from campaigns.services.seats import Viewer, Visitor
from rules.errors import BadInput, Refusal

View = TypeVar("View", bound=Callable[..., HttpResponseBase])

WATCHED = "watched"
"""The session's key for the spectators' links that it has opened."""


def public(view: View) -> View:
    return _guarded(view, "public")


def signed_in(view: View) -> View:
    return _guarded(view, "signed_in")


def watching(view: View) -> View:
    """For what may be open to spectators. The service checks; one who is refused is asked to log in."""
    return _guarded(view, "watching")


def site_admin(view: View) -> View:
    return _guarded(view, "site_admin")


def user_of(request: HttpRequest) -> User:
    if not isinstance(request.user, User):
        raise Forbidden("Log in first.")
    return request.user


def viewer_of(request: HttpRequest) -> Viewer:
    user = request.user if isinstance(request.user, User) else None
    return Visitor(user, tuple(request.session.get(WATCHED, ())))


def sign_up_policy(request: HttpRequest) -> dict[str, bool]:
    """A context processor."""
    return {"invite_only": settings.INVITE_ONLY}


def error_page(request: HttpRequest, status: int, message: str) -> HttpResponse:
    template = [f"{status}.html", "error.html"]
    # Showing who is logged in takes the database, which may be what failed.
    viewer = request if status < 500 else None
    return HttpResponse(
        render_to_string(template, {"message": message, "status": status}, viewer), status=status
    )


def _guarded(view: View, access: Literal["public", "watching", "signed_in", "site_admin"]) -> View:
    @wraps(view)
    def guarded(request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponseBase:
        try:
            if access not in ("public", "watching") and not request.user.is_authenticated:
                return _to_login(request)
            if access == "site_admin" and not user_of(request).is_admin:
                raise Forbidden("Only a site admin can do that.")
            if "\x00" in request.path:  # PostgreSQL cannot even look for such an id.
                raise NotFound
            rates.count(request)
            return view(request, *args, **kwargs)
        except (ServiceError, BadInput, Refusal) as error:
            if access == "watching" and isinstance(error, NotFound | Forbidden) and request.user.is_anonymous:
                return _to_login(request)
            return error_page(request, status_of(error), str(error))
        except (OperationalError, InterfaceError) as error:
            return error_page(request, 503, outages.explain(error) or DATABASE_DOWN)

    guarded.__dict__["access"] = access
    return cast(View, guarded)


def _to_login(request: HttpRequest) -> HttpResponse:
    if "HX-Request" not in request.headers:
        return redirect_to_login(request.get_full_path())
    # htmx would swap the login page into a corner of this one, and come back to a mere fragment.
    try:
        page = urlsplit(request.headers.get("HX-Current-URL", "")).path
    except ValueError:
        page = ""
    return HttpResponseClientRedirect(redirect_to_login(page or "/")["Location"])

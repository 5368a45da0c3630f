"""Answers for requests that reach no view, or break one: JSON under /api/, and a page elsewhere."""

import sys

from django.http import HttpRequest, HttpResponse

from campaigns.api.errors import error_response
from campaigns.services import outages
from campaigns.services.errors import Forbidden
from campaigns.web.access import error_page


def refuse(request: HttpRequest, status: int, message: str) -> HttpResponse:
    if request.path.startswith("/api/"):
        return error_response(status, message)
    return error_page(request, status, message)


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    if outage := outages.explain(exception):  # Django blames the request for a session that it cannot save.
        return refuse(request, 503, outage)
    return refuse(request, 400, "The request is malformed, or holds too many fields or files.")


def forbidden(request: HttpRequest, exception: Exception) -> HttpResponse:
    return refuse(request, 403, Forbidden.default)


def not_found(request: HttpRequest, exception: Exception) -> HttpResponse:
    return refuse(request, 404, "There is nothing at this address.")


def server_error(request: HttpRequest) -> HttpResponse:
    if outage := outages.explain(sys.exception()):
        return refuse(request, 503, outage)
    return refuse(request, 500, "Something went wrong on the server. Its log has the details.")

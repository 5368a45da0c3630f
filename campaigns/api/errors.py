"""The API's one error shape."""

from typing import Any

import msgspec
from django.db import InterfaceError, OperationalError
from django.http import Http404, HttpResponse
from rest_framework.exceptions import APIException, NotAuthenticated

from campaigns.http.statuses import status_of
from campaigns.services import outages
from campaigns.services.errors import DATABASE_DOWN, NotFound, ServiceError
from rules.errors import BadInput, Breach, Refusal

CODES = {
    400: "bad_input",
    401: "not_logged_in",
    403: "forbidden",
    404: "not_found",
    405: "method_not_allowed",
    409: "conflict",
    411: "length_required",
    413: "too_large",
    415: "unsupported_media_type",
    422: "impossible",
    429: "too_many",
    503: "unavailable",
}


class Fault(msgspec.Struct, omit_defaults=True):
    detail: str
    field: str | None = None


class Error(msgspec.Struct, omit_defaults=True):
    """`code` and `rule` are stable. `detail` is for people, and may be reworded."""

    code: str
    detail: str
    field: str | None = None
    rule: str | None = None
    overridable: bool | None = None
    errors: list[Fault] | None = None
    """Each fault of an army file that has several. The first is also in `detail` and `field`."""


class Unreadable(Exception):
    """A body that is refused before it is parsed."""

    def __init__(self, status: int, message: str) -> None:
        super().__init__(message)
        self.status = status


def error_response(status: int, detail: str, *, code: str = "", **more: Any) -> HttpResponse:
    # A message may quote the input, half a surrogate pair and all.
    more = {key: _encodable(value) if isinstance(value, str) else value for key, value in more.items()}
    error = Error(code or CODES.get(status, "server_error"), _encodable(detail), **more)
    response = HttpResponse(msgspec.json.encode(error), content_type="application/json", status=status)
    if status == 401:
        response["WWW-Authenticate"] = "Token"
    return response


def _encodable(text: str) -> str:
    return text.encode(errors="replace").decode()


def response_to(error: Exception) -> HttpResponse | None:
    """Returns the answer for a refusal, or None for a fault of our own, which Django then logs."""
    match error:
        case BadInput():
            faults = [Fault(_encodable(str(one)), _encodable(one.field) or None) for one in error.faults]
            return error_response(
                400, str(error), field=error.field or None, errors=faults if error.others else None
            )
        case Breach():
            return error_response(
                422, error.message, code="against_the_rules", rule=error.rule, overridable=True
            )
        case Refusal():
            return error_response(status_of(error), error.message, rule=error.rule, overridable=False)
        case ServiceError():
            return error_response(status_of(error), error.message)
        case Unreadable():
            return error_response(error.status, str(error))
        case Http404():
            return response_to(NotFound())
        case NotAuthenticated():
            return error_response(401, "Log in, or send the header `Authorization: Token T`.")
        case APIException():
            return error_response(error.status_code, str(error.detail))
        case OperationalError() | InterfaceError():
            return error_response(503, outages.explain(error) or DATABASE_DOWN)
    return None

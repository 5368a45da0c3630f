"""Every list is a JSON array. If there is more, the header `Link: <URL>; rel="next"` says where."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any, TypeVar

from drf_spectacular.utils import OpenApiParameter
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.utils.urls import replace_query_param

from campaigns.http.callers import public_address
from rules.errors import BadInput

from .queries import number_in

T = TypeVar("T")

MOST = 200

_LIMIT = OpenApiParameter("limit", int, description=f"How many to give, from 1 to {MOST}, the default")
_NEXT = OpenApiParameter(
    "Link", str, "header", description='`<URL>; rel="next"`, if there is more', response=[200]
)
BY_OFFSET = [OpenApiParameter("offset", int, description="How many to skip"), _LIMIT, _NEXT]
BY_EVENT = [OpenApiParameter("after", int, description="The last event that you have"), _LIMIT, _NEXT]


def by_offset(request: Request, rows: Any, shown: Callable[[Any], object]) -> Response:
    """Returns one page of a list or a query set."""
    return by_stretch(request, lambda start, stop: map(shown, rows[start:stop]))


def by_stretch(request: Request, read: Callable[[int, int], Iterable[object]]) -> Response:
    """Returns one page of a list, of which `read(start, stop)` gives a slice."""
    offset, limit = number_in(request, "offset") or 0, _limit(request)
    found = list(read(offset, offset + limit + 1))
    return _page(request, found[:limit], "offset", offset + limit if len(found) > limit else None)


def by_event(request: Request, read: Callable[[int, int], Sequence[T]], seq: Callable[[T], int]) -> Response:
    """Returns one page of a log. `read(after, count)` gives what follows an event, oldest first."""
    limit = _limit(request)
    found = read(number_in(request, "after") or 0, limit + 1)
    return _page(request, found[:limit], "after", seq(found[limit - 1]) if len(found) > limit else None)


def _limit(request: Request) -> int:
    limit = number_in(request, "limit")
    if limit is not None and not 1 <= limit <= MOST:
        raise BadInput("limit", f"must be from 1 to {MOST}")
    return limit or MOST


def _page(request: Request, items: Sequence[object], parameter: str, onward: int | None) -> Response:
    if onward is None:
        return Response(items)
    url = replace_query_param(public_address(request, request.get_full_path()), parameter, onward)
    return Response(items, headers={"Link": f'<{url}>; rel="next"'})

"""Has PostgreSQL close the connections of threads that get no requests."""

from contextlib import suppress
from weakref import WeakSet

from django.db import Error, connection
from django.http import HttpRequest, HttpResponseBase

from .middleware import Handler

IDLE_LIMIT = "5min"


def close_when_idle(get_response: Handler) -> Handler:
    """Django only closes an old connection during a request, and reopens a closed one at the next.

    The limit is no connection option: poolers refuse those, and a worker may rightly be silent for longer.
    """
    limited: WeakSet[object] = WeakSet()

    def middleware(request: HttpRequest) -> HttpResponseBase:
        response = get_response(request)
        if connection.vendor != "postgresql" or connection.in_atomic_block:
            return response
        if (session := connection.connection) is not None and session not in limited:
            limited.add(session)
            with suppress(Error), connection.wrap_database_errors:
                # Before PostgreSQL 14 there is no such row, so nothing is set.
                session.execute(
                    "SELECT set_config(name, %s, false) FROM pg_settings "
                    "WHERE name = 'idle_session_timeout' AND setting = '0'",
                    [IDLE_LIMIT],
                )
        return response

    return middleware

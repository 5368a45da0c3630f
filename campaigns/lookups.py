"""Queries that every poll makes. Django takes several times longer to write their SQL than to run it."""

import threading
from collections.abc import Callable
from typing import Any, Generic, TypeVar

from django.db import DEFAULT_DB_ALIAS, connections
from django.db.models import Model, QuerySet
from django.db.models.query import ModelIterable

M = TypeVar("M", bound=Model)

_BLANK = "<the value looked up>"


class Lookup(Generic[M]):
    """A query by one exact text, compiled once for each thread. Only the SQL is kept, never a row."""

    def __init__(self, query: Callable[[str], QuerySet[M]]) -> None:
        self._query = query
        self._thread = threading.local()

    def __call__(self, value: str) -> list[M]:
        thread = self._thread
        if getattr(thread, "connection", None) is not connections[DEFAULT_DB_ALIAS]:
            thread.rows, thread.connection = self._compiled(), connections[DEFAULT_DB_ALIAS]
        thread.value = value
        return list(ModelIterable(thread.rows))

    def _compiled(self) -> QuerySet[M]:
        rows: Any = self._query(_BLANK)
        compiler = rows.query.get_compiler(using=DEFAULT_DB_ALIAS)
        sql, given = compiler.as_sql()
        compiler.as_sql = lambda: (sql, tuple(self._thread.value if one == _BLANK else one for one in given))
        rows.query.get_compiler = lambda using: compiler
        compiled: QuerySet[M] = rows
        return compiled

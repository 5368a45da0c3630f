"""Queries that every poll or attack makes. Django takes longer to write their SQL than to run it."""

from collections.abc import Callable
from functools import cached_property
from typing import Any, Generic, TypeVar

from django.db import connection
from django.db.models import Model, QuerySet

M = TypeVar("M", bound=Model)

_BLANK = "<the value looked up>"


class Lookup(Generic[M]):
    """A query by one exact text, whose SQL is written once. It cannot use `select_related`."""

    def __init__(self, query: Callable[[str], QuerySet[M, Any]]) -> None:
        self._query = query

    def __call__(self, value: str) -> list[M]:
        return list(self._rows.model._default_manager.raw(*self._filled(value)))

    def tuples(self, value: str) -> list[tuple[Any, ...]]:
        """For a `values_list`, as the database's driver gives them."""
        with connection.cursor() as cursor:
            cursor.execute(*self._filled(value))
            return list(cursor.fetchall())

    @cached_property
    def _rows(self) -> QuerySet[M, Any]:
        return self._query(_BLANK)

    @cached_property
    def _sql(self) -> tuple[str, tuple[Any, ...]]:
        return self._rows.query.sql_with_params()

    def _filled(self, value: str) -> tuple[str, list[Any]]:
        sql, given = self._sql
        return sql, [value if one == _BLANK else one for one in given]

"""Queries that every poll or attack makes. Django takes longer to write their SQL than to run it."""

from collections.abc import Callable
from functools import cached_property
from typing import Any, Generic, TypeVar

from django.db import connection
from django.db.models import Model, QuerySet

M = TypeVar("M", bound=Model)

_NUMBER = 2_000_000_000


class Lookup(Generic[M]):
    """A query by some exact `texts` and `numbers`, whose SQL is written once. It has no `select_related`."""

    def __init__(self, query: Callable[..., QuerySet[M, Any]], *, texts: int = 1, numbers: int = 0) -> None:
        self._query = query
        self._blanks = (*(f"<text {n}>" for n in range(texts)), *range(_NUMBER, _NUMBER + numbers))

    def __call__(self, *values: str | int) -> list[M]:
        return list(self._rows.model._default_manager.raw(*self._filled(values)))

    def tuples(self, *values: str | int) -> list[tuple[Any, ...]]:
        """For a `values_list`, as the database's driver gives them."""
        with connection.cursor() as cursor:
            cursor.execute(*self._filled(values))
            return list(cursor.fetchall())

    @cached_property
    def _rows(self) -> QuerySet[M, Any]:
        return self._query(*self._blanks)

    @cached_property
    def _sql(self) -> tuple[str, tuple[Any, ...]]:
        return self._rows.query.sql_with_params()

    def _filled(self, values: tuple[str | int, ...]) -> tuple[str, list[Any]]:
        sql, given = self._sql
        filling = dict(zip(self._blanks, values, strict=True))
        return sql, [filling.get(one, one) for one in given]

"""Splitting a unit, and putting units together."""

from typing import Annotated

from msgspec import Meta

from ...core.profiles import Record
from .base import Id, Ids, UnitAction

MAX_MERGED = 20
MAX_LEADERS = 20


class Split(UnitAction, frozen=True, kw_only=True, tag="split"):
    """The `models` leave the unit, and become a unit of their own."""

    models: Ids


class Merge(UnitAction, frozen=True, kw_only=True, tag="merge"):
    """The `others` become one squad with the unit. Parts of one listed unit become one unit again."""

    others: Annotated[tuple[Id, ...], Meta(max_length=MAX_MERGED)]


class Leader(Record, frozen=True, kw_only=True):
    model: Id
    host: Id


class Assign(UnitAction, frozen=True, kw_only=True, tag="assign"):
    """Models of a court leave it, each to be part of another squad for the whole battle."""

    leaders: Annotated[tuple[Leader, ...], Meta(max_length=MAX_LEADERS)]

"""A sheet is the form for one kind of command."""

from collections.abc import Callable
from typing import Any, Literal, NamedTuple

from django.http import QueryDict

from .page import BattlePage, UnitSummary


def in_play(page: BattlePage, *units: UnitSummary) -> bool:
    return page.plays and page.under_way and all(unit.left for unit in units)


def legal(kind: str) -> Callable[[BattlePage, UnitSummary], bool]:
    """For a sheet that earns a button while the rules allow that kind of action."""
    return lambda page, unit: page.may(unit, kind)


def _nothing(page: BattlePage, typed: QueryDict, *units: UnitSummary) -> dict[str, Any]:
    return {}


class Sheet(NamedTuple):
    name: str
    """The name of its template, and the kind of command that it posts unless the template says another."""
    label: str
    scope: Literal["battle", "unit", "pair"]
    """What it is opened on: nothing, the picked unit, or an attacker and its target."""
    context: Callable[..., dict[str, Any]] = _nothing
    """Takes the page, the form's fields so far, and the scope's units."""
    offered: Callable[..., bool] = in_play
    """Takes the page and the scope's units."""
    likely: Callable[..., bool] = lambda page, *units: True
    """Whether it earns a button of its own just now. Whatever else is offered waits under More."""


class Reminder(NamedTuple):
    """Something that is due on the battle page, and that never blocks play."""

    text: str
    sheet: str = ""
    """The name of the sheet that it opens, if any."""
    button: str = "Open"
    unit: str = ""
    """The id of the unit that the sheet is opened on, if its scope is a unit."""

"""A sheet is the form for one kind of command."""

from collections.abc import Callable
from typing import Any, Literal, NamedTuple

from django.http import QueryDict

from .page import BattlePage, UnitSummary


def in_play(page: BattlePage, *units: UnitSummary) -> bool:
    """Returns whether the viewer may act in this battle now, and each of the units has models left."""
    return page.plays and page.under_way and all(unit.left for unit in units)


def own_in_play(page: BattlePage, unit: UnitSummary, *targets: UnitSummary) -> bool:
    """Returns whether the viewer runs the unit, and it and its targets are in play."""
    return page.seat.runs_unit(unit) and in_play(page, unit, *targets)


def never(page: BattlePage, *units: UnitSummary) -> bool:
    """Returns False, as the `likely` of a sheet that is listed only under More."""
    return False


def legal(kind: str) -> Callable[[BattlePage, UnitSummary], bool]:
    """Returns the `likely` of a sheet that has a button while the rules allow that kind of action."""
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
    """Whether it has a button of its own just now. The other offered sheets are listed under More."""


class Reminder(NamedTuple):
    """Something that is due on the battle page, and that never blocks play."""

    text: str
    sheet: str = ""
    """The name of the sheet that it opens, if any."""
    button: str = "Open"
    unit: str = ""
    """The id of the unit that the sheet is opened on, if its scope is a unit."""

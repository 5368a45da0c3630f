"""The sheets that bring reserves on, and the reminder that some are due."""

from collections.abc import Iterator
from typing import Any

from django.http import QueryDict

from campaigns.narration import counted
from rules.battle import restrictions
from rules.battle.actions import reserves
from rules.battle.arrivals import WAYS, first_wave_left, way_of, ways_open
from rules.system.squads import Squad

from .page import BattlePage, UnitSummary
from .sheet import Reminder, Sheet, in_play, legal, never, own_in_play


def _own_reserves(page: BattlePage) -> list[Squad]:
    """Returns this player's reserves that could come on now."""
    board = page.board
    if not (page.seat.runs(board.clock.side) and any(unit.reserve for unit in board.units.values())):
        return []
    return [squad for squad in reserves.may_arrive(page.table) if page.seat.runs_unit(squad.lead)]


def reminders(page: BattlePage) -> Iterator[Reminder]:
    if due := reserves.within_first_wave(page.table, _own_reserves(page)):
        if first_wave_left(page.table, due[0]):
            yield Reminder(f"{counted(len(due), 'Drop Pod')} to land this turn", "reserves", "Land")
        else:
            yield Reminder(f"{counted(len(due), 'unit')} due from reserve", "reserves", "Roll")


def _reserves(page: BattlePage, typed: QueryDict) -> dict[str, Any]:
    table, squads = page.table, _own_reserves(page)
    due = reserves.within_first_wave(table, squads)
    rows = [
        {
            "id": squad.lead.id,
            "name": page.names.unit(squad.lead.id),
            "riders": page.names.units(unit.id for unit in reserves.with_passengers(page.table, squad)[1:]),
            "way": WAYS[way_of(table, squad)],
            "rolls": not reserves.needs_no_roll(table, squad),
            "due": squad in due,
        }
        for squad in squads
    ]
    return {
        "rows": rows,
        "to_pick": len(due) if len(due) < len(squads) else 0,
        "rolls": any(row["rolls"] for row in rows),
        "need": reserves.RESERVES_ARRIVE_ON,
    }


def _arrive(page: BattlePage, typed: QueryDict, unit: UnitSummary) -> dict[str, Any]:
    table, inside = page.table, page.place_of(unit.id).inside
    squad = table.squad(table.figure(inside).unit.id if inside else unit.id)
    way = way_of(table, squad)
    others = [] if table.place_of(squad).arrival else [one for one in ways_open(table, squad) if one != way]
    return {
        "first": restrictions.RESERVES_FROM_TURN,
        "need": reserves.RESERVES_ARRIVE_ON,
        "last": reserves.RESERVES_ARRIVE_BY_TURN,
        "certain": reserves.needs_no_roll(table, squad),
        "way": way,
        "ways": [(one, WAYS[one]) for one in (way, *others)],
    }


def _is_in_reserve(page: BattlePage, unit: UnitSummary) -> bool:
    return own_in_play(page, unit) and page.place_of(unit.id).reserve


SHEETS = (
    Sheet("arrive", "Arrive", "unit", _arrive, _is_in_reserve, legal("arrive")),
    Sheet(
        "reserves",
        "Reserves",
        "battle",
        _reserves,
        lambda page: in_play(page) and bool(_own_reserves(page)),
        never,
    ),
)

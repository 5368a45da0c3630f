"""The sheets for the battle as a whole: points, standing choices, night, missed turns and the end."""

from typing import Any

from django.http import QueryDict

from rules.battle.ownership import STANDING_CHOICES
from rules.battle.psykers import psykers
from rules.battle.victory.awards import final_points

from ..fields import as_shown
from .menus import DAMAGE_ROWS
from .page import BattlePage
from .sheet import Sheet, never


def score_as_shown(page: BattlePage) -> dict[str, str]:
    return {"points": as_shown(final_points(page.battle))}


def sides_of(page: BattlePage, typed: QueryDict) -> dict[str, Any]:
    """Returns the context of a sheet that asks for a side, with the side that the viewer usually means."""
    scores = enumerate(zip(page.names.sides, page.board.outcome.points, strict=True))
    sides = [
        {"side": n, "field": f"points.{n}", "name": name, "points": points, "yours": page.seat.runs(n)}
        for n, (name, points) in scores
    ]
    active = page.board.clock.side
    usual = active if page.seat.runs(active) else 1 - active
    return {"sides": sides, "usual": usual, "runs_both": all(side["yours"] for side in sides)}


def _finish(page: BattlePage, typed: QueryDict) -> dict[str, Any]:
    context, mission = sides_of(page, typed), page.battle.setup.mission
    for side, points in zip(context["sides"], final_points(page.battle), strict=True):
        side["points"] = points
    return context | {"was": score_as_shown(page), "seq": page.view.seq, "mission": mission}


def _night(page: BattlePage, typed: QueryDict) -> dict[str, Any]:
    return {"night": page.board.night}


def _catch_up(page: BattlePage, typed: QueryDict) -> dict[str, Any]:
    units = [unit for unit in map(page.unit, page.names.pinned) if unit.left]
    rows = [
        {"unit": unit, "row": f"losses.{row}", "wounded": unit.wounds > unit.left}
        for row, unit in enumerate(units)
    ]
    armies = [
        {"name": name, "rows": [row for row, unit in zip(rows, units, strict=True) if unit.side == side]}
        for side, name in enumerate(page.names.sides)
    ]
    return {"armies": armies, "damage_rows": DAMAGE_ROWS}


def _choices(page: BattlePage, typed: QueryDict) -> dict[str, Any]:
    context = sides_of(page, typed)
    asked = {"0": 0, "1": 1}.get(typed.get("side", ""), context["usual"])
    side = asked if page.seat.runs(asked) else context["usual"]
    now = page.battle.progress.choices[side]
    rows = [(key, one.label, one.options.items(), getattr(now, key)) for key, one in STANDING_CHOICES.items()]
    if not any(unit.side != side for unit in psykers(page.table)):
        rows = [row for row in rows if row[0] != "deny"]
    return context | {"usual": side, "choices": rows}


def _unfinished(page: BattlePage) -> bool:
    """Returns whether Finish is offered. It is even in a settled game, because finishing reveals the seed."""
    return page.plays and page.board.outcome.status == "playing"


SHEETS = (
    Sheet("score", "Victory points", "battle", sides_of, likely=never),
    Sheet("choices", "Standing choices", "battle", _choices, likely=never),
    Sheet("night_fighting", "Night Fighting", "battle", _night, likely=never),
    Sheet("catch_up", "Catch up", "battle", _catch_up, likely=never),
    Sheet("finish", "Finish", "battle", _finish, _unfinished),
    Sheet("concede", "Concede", "battle", sides_of, likely=never),
    Sheet("abandon", "Abandon", "battle", likely=never),
)

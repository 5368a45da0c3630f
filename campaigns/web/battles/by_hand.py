"""The sheets for what the players settle by hand: adjustments, points, missed turns and the end."""

from typing import Any

from django.http import QueryDict
from msgspec.structs import asdict

from campaigns.narration import Line
from rules.battle import consent
from rules.battle.commands import Undo
from rules.battle.ownership import STANDING_CHOICES
from rules.battle.psykers import psykers
from rules.battle.victory.awards import final_points
from rules.core.effects import BOOKKEEPING, LABELS, EffectName
from rules.system.table_units import TableUnit
from rules.system.vehicles import DAMAGE_TABLE

from ..fields import as_shown
from .page import BattlePage, UnitSummary
from .sheet import Sheet

MOST_MODELS_ONE_BY_ONE = 40
NEW_EFFECTS_AT_ONCE = 3
DAMAGE_ROWS = ", ".join(f"{row}\N{NO-BREAK SPACE}{damage.name}" for row, damage in DAMAGE_TABLE.items())
_FOR_GOOD: set[EffectName] = {
    "falling_back",
    "hovering",
    "weapon_destroyed",
    "weapon_spent",
    "immobilised",
    "crew_compromised",
    "duelling",
}


def _effects(page: BattlePage, unit: TableUnit) -> dict[str, Any]:
    clock = page.board.clock
    next_turn = clock.end_of_next_turn(unit.side)
    usual: dict[EffectName, int | str] = dict.fromkeys(_FOR_GOOD, "")
    usual |= {"gone_to_ground": next_turn, "jinking": next_turn}
    usual |= {"weapon_damaged": next_turn, "drive_damaged": next_turn}
    usual |= {"concussed": clock.end_of_next_assault, "evaded": clock.end_of_game_turn}
    ends = {clock.tick, clock.end_of_turn, clock.end_of_turn + 3, clock.end_of_turn + 6}
    ends |= {effect.until for effect in unit.effects if effect.until is not None}
    kinds = {id(figure.model): figure.model for figure in unit.figures}.values()
    return {
        "effects": [(effect, page.effect_name(unit, effect)) for effect in unit.effects],
        "new_rows": range(len(unit.effects), len(unit.effects) + NEW_EFFECTS_AT_ONCE),
        "labels": [
            (name, label, usual.get(name, clock.end_of_turn))
            for name, label in LABELS.items()
            if name not in {*BOOKKEEPING, "ability", "switch"}
        ],
        "ends": [(tick, page.lasts(tick)) for tick in sorted(ends)],
        "armed": [model for model in kinds if model.weapons],
    }


def _line(page: BattlePage, number: str) -> Line | None:
    seq = int(number) if number.isdecimal() and len(number) < 10 else 0
    return next(iter(page.lines(seq, seq)), None) if 0 < seq <= page.view.seq else None


def _may_undo(page: BattlePage) -> bool:
    return page.plays and bool(page.battle.progress.standing) and not page.battle.progress.pending


def _undo(page: BattlePage, typed: QueryDict) -> dict[str, Any]:
    standing = page.battle.progress.standing
    assert standing
    needed = consent.is_needed(page.battle, page.seat, Undo(action=standing.seq))
    return {"line": _line(page, str(standing.seq)), "needs_consent": needed}


UNDO = Sheet("undo", "Undo", "battle", _undo, _may_undo)


def _unit_now(page: BattlePage, unit_id: str) -> dict[str, str]:
    """What the Adjust sheet's fields would replace, as its `was.` fields hold it."""
    state = page.board.units[unit_id]
    effects = [{key: value for key, value in asdict(e).items() if value is not None} for e in state.effects]
    now = {"models_left": state.models_left, "wounds": state.wounds, "effects": effects}
    return {name: as_shown(value) for name, value in now.items()}


def _score_now(page: BattlePage) -> dict[str, str]:
    return {"points": as_shown(final_points(page.battle))}


def is_overtaken(page: BattlePage, command: dict[str, Any], posted: QueryDict) -> bool:
    """Whether something that a Finish or Adjust sheet would settle has changed since it was drawn."""
    now: dict[str, str] = {}
    if command["kind"] == "finish":
        now = _score_now(page)
    elif command["kind"] == "adjust" and posted.get("unit") in page.board.units:
        now = {name: value for name, value in _unit_now(page, str(posted["unit"])).items() if name in command}
    return any(posted.get(f"was.{name}", value) != value for name, value in now.items())


def _adjust(page: BattlePage, typed: QueryDict, unit: UnitSummary) -> dict[str, Any]:
    on_table = page.table.unit(unit.id)
    return _effects(page, on_table) | {
        "was": _unit_now(page, unit.id),
        "models": [
            {
                "field": f"wounds.{figure.index}",
                "name": f"{figure.index + 1}. {figure.name}" if unit.size > 1 else figure.name,
                "wounds": figure.wounds,
                "full": figure.full,
                "away": figure.index in on_table.away,
            }
            for figure in on_table.figures
        ],
        "horde": unit.size > MOST_MODELS_ONE_BY_ONE,
        "counted": unit.full == unit.size or unit.size > MOST_MODELS_ONE_BY_ONE,
        "noun": "Hull points left" if unit.is_vehicle else "Wounds left",
        "engaged": page.names.units(page.place_of(unit.id).engaged),
        "seq": page.view.seq,
        "line": _line(page, typed.get("corrects", "")),
    }


def sides_of(page: BattlePage, typed: QueryDict) -> dict[str, Any]:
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
    return context | {"was": _score_now(page), "seq": page.view.seq, "mission": mission}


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
    """Even in a settled game, as finishing reveals the dice."""
    return page.plays and page.board.outcome.status == "playing"


def _seldom(page: BattlePage) -> bool:
    return False


def _may_adjust(page: BattlePage, unit: UnitSummary) -> bool:
    return page.plays and not page.settled and not page.seat.is_ally_of(unit)


ADJUST = Sheet("adjust", "Adjust", "unit", _adjust, _may_adjust)
SHEETS = (
    Sheet("score", "Victory points", "battle", sides_of, likely=_seldom),
    Sheet("choices", "Standing choices", "battle", _choices, likely=_seldom),
    Sheet("night_fighting", "Night Fighting", "battle", _night, likely=_seldom),
    Sheet("catch_up", "Catch up", "battle", _catch_up, likely=_seldom),
    Sheet("finish", "Finish", "battle", _finish, _unfinished),
    Sheet("concede", "Concede", "battle", sides_of, likely=_seldom),
    Sheet("abandon", "Abandon", "battle", likely=_seldom),
)

"""The sheets that put a mistake right: Undo and Adjust."""

from typing import Any

from django.http import QueryDict
from msgspec.structs import asdict

from campaigns.narration import Line
from rules.battle import consent
from rules.battle.commands import Undo
from rules.core.effects import BOOKKEEPING, LABELS, EffectName
from rules.system.table_units import TableUnit

from ..fields import as_shown
from .page import BattlePage, UnitSummary
from .sheet import Sheet

MOST_MODELS_ONE_BY_ONE = 40
NEW_EFFECTS_AT_ONCE = 3
_UNTIL_REMOVED: set[EffectName] = {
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
    usual: dict[EffectName, int | str] = dict.fromkeys(_UNTIL_REMOVED, "")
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


def unit_as_shown(page: BattlePage, unit_id: str) -> dict[str, str]:
    """Returns the values that the Adjust sheet would replace, for its `was.` fields."""
    state = page.board.units[unit_id]
    effects = [{key: value for key, value in asdict(e).items() if value is not None} for e in state.effects]
    now = {"models_left": state.models_left, "wounds": state.wounds, "effects": effects}
    return {name: as_shown(value) for name, value in now.items()}


def _adjust(page: BattlePage, typed: QueryDict, unit: UnitSummary) -> dict[str, Any]:
    on_table = page.table.unit(unit.id)
    return _effects(page, on_table) | {
        "was": unit_as_shown(page, unit.id),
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


def _may_adjust(page: BattlePage, unit: UnitSummary) -> bool:
    return page.plays and not page.settled and not page.seat.is_ally_of(unit)


UNDO = Sheet("undo", "Undo", "battle", _undo, _may_undo)
ADJUST = Sheet("adjust", "Adjust", "unit", _adjust, _may_adjust)

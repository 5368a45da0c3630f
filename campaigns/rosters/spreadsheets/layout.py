"""An army as rows: one for each model entry, with its further weapons below."""

from itertools import pairwise
from typing import Any

from rules.core.conversion import converted_av, converted_iv, converted_pen
from rules.core.profiles import Army, Model, Unit, Weapon

from ..words import type_name
from .columns import HEADINGS, Column
from .sheet import WAS
from .values import rules_text
from .writing import Value

Row = dict[Column, Value]


def army_rows(army: Army) -> list[list[Value]]:
    """Returns the headings, and then the rows."""
    rows: list[Row] = []
    opening = _cells("army", army)
    for place, unit in enumerate(army.units, 1):
        opening |= _cells("unit", unit, number=place, type=type_name(unit.type).capitalize())
        for position, model in enumerate(unit.models, 1):
            opening |= _model_cells(model, position)
            for weapon in [_weapon_cells(weapon) for weapon in model.weapons] or [{}]:
                rows.append(opening | weapon)
                opening = {}
    numbered = _needs_numbers(army)
    columns = [column for column in HEADINGS if numbered or column.field != "number"]
    return [[HEADINGS[c] for c in columns], *([row.get(c) for c in columns] for row in rows or [opening])]


def _needs_numbers(army: Army) -> bool:
    """Returns whether entries must be numbered, because names alone would not show where one ends."""
    lists: list[list[Unit] | list[Model]] = [list(army.units), *(list(unit.models) for unit in army.units)]
    names = [[entry.name.casefold() for entry in entries] for entries in lists]
    firsts = (unit.models[0].weapons for unit in army.units)
    return any(one == other for each in names for one, other in pairwise(each)) or any(
        weapons[0] in weapons[1:] for weapons in firsts if weapons
    )


def _cells(owner: str, record: Army | Unit | Model | Weapon, **written: Value) -> Row:
    row: Row = {}
    for column in HEADINGS:
        if column.owner == owner:
            value: Any = written.get(column.field, getattr(record, column.field, None))
            if column.field == "rules":
                value = rules_text(value) or None
            elif isinstance(value, float) and len(repr(value).partition(".")[2]) == 3:
                value = f"{value}0"  # 1.125 could be read as thousands.
            row[column] = value
    return row


def _old(value: Value, agrees: bool) -> Value:
    return value if value is None or agrees else f"{WAS}{value}"


def _model_cells(model: Model, number: int) -> Row:
    return _cells(
        "model",
        model,
        number=number,
        iv=model.iv or None,
        save=_old(model.save, model.av == converted_av(model)),
        invulnerable=_old(model.invulnerable, model.iv == converted_iv(model)),
    )


def _weapon_cells(weapon: Weapon) -> Row:
    ap = _old(weapon.ap, weapon.pen == converted_pen(weapon))
    return _cells("weapon", weapon, ap=ap, min_range=weapon.min_range or None)

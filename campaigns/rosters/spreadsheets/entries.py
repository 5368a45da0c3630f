"""Rows gathered into units, their model entries and their weapons."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Literal

from rules.core.profiles import MAX_MODELS, MAX_UNITS
from rules.errors import BadInput

from ..imported import SourceLine, UnitSource
from ..names import plain, tidy
from .columns import HEADINGS, Column

Cells = dict[str, str]

_TOO_MANY = f"the sheet is past the limit of {MAX_UNITS} units and {MAX_MODELS:,} models"


@dataclass
class SheetPart:
    """A unit, a model entry or a weapon: its cells by field, and the row of each."""

    owner: str
    row: int
    cells: Cells = field(default_factory=dict)
    rows: dict[str, int] = field(default_factory=dict)
    parts: list["SheetPart"] = field(default_factory=list)
    doubt: str = ""

    def take(self, row: int, cells: Cells) -> "SheetPart":
        for key, text in cells.items():
            self.cells.setdefault(key, text)
            self.rows.setdefault(key, row)
        return self

    def differs_in(self, cells: Cells) -> list[str]:
        return [key for key, text in cells.items() if _spelt(self.cells.get(key, text)) != _spelt(text)]


def _spelt(text: str) -> str:
    return plain(text[:400]).removesuffix(".0")


def cells_of(owner: str, row: dict[Column, str]) -> Cells:
    return {column.field: text for column, text in row.items() if column.owner == owner}


def gather(rows: Iterable[tuple[int, dict[Column, str]]]) -> list[SheetPart]:
    split = [(at, cells_of("unit", row), cells_of("model", row), cells_of("weapon", row)) for at, row in rows]
    # If a sheet continues entries with blank cells, a row that is written out in full starts a new entry.
    blank_units = any(model and not unit for _, unit, model, _ in split)
    blank_models = any(weapon and not model for _, _, model, weapon in split)
    units: list[SheetPart] = []
    entries = 0
    for at, unit, model, weapon in split:
        if not (unit or model or weapon):
            continue
        last = units[-1] if units else None
        again = "points" in unit and (blank_units or (last is not None and _opens(last, model, weapon)))
        models = _entry(units, "unit", at, unit, again).parts
        if model or weapon:
            again = bool(model.keys() - {"name"}) and "name" in model and (blank_models or not weapon)
            before = len(models)
            weapons = _entry(models, "model", at, model, again).parts
            entries += len(models) - before
            if weapon:
                weapons.append(SheetPart("weapon", at).take(at, weapon))
        if len(units) > MAX_UNITS or entries > MAX_MODELS:
            raise BadInput(f"row {at + 1}", _TOO_MANY)
    return units


def source_of(unit: SheetPart) -> UnitSource:
    """Returns the unit's rows as written. Models share their columns, as do weapons, to show as tables."""
    kinds: dict[Literal["model", "weapon"], list[SheetPart]] = {
        "model": unit.parts,
        "weapon": [weapon for model in unit.parts for weapon in model.parts],
    }
    lines = []
    for kind, entries in kinds.items():
        filled = {key for entry in entries for key in entry.cells} - {"name", "number"}
        columns = [column for column in HEADINGS if column.owner == kind and column.field in filled]
        for entry in entries:
            cells = tuple((HEADINGS[c], tidy(entry.cells.get(c.field, ""))) for c in columns)
            lines.append(SourceLine(tidy(entry.cells.get("name", unit.cells["name"])), kind, cells))
    return UnitSource(tuple(dict.fromkeys(lines)))


def _opens(unit: SheetPart, model: Cells, weapon: Cells) -> bool:
    """Returns whether a row repeats the unit's first row."""
    if not unit.parts or not model or unit.parts[0].differs_in(model):
        return False
    weapons = unit.parts[0].parts
    return bool(weapon) and not weapons[0].differs_in(weapon) if weapons else not weapon


def _entry(entries: list[SheetPart], owner: str, at: int, cells: Cells, again: bool) -> SheetPart:
    """Returns the entry that a row continues, or else a new one."""
    last = entries[-1] if entries else None
    differences = last.differs_in(cells) if last else []
    named = last is not None and "name" in cells and "name" not in last.cells
    if last is None or named or {"name", "number"} & set(differences):
        entries.append(SheetPart(owner, at))
    elif differences or (again and "name" in cells and "number" not in cells):
        doubt = f"repeats the name in row {last.row}, and is read as another {owner}"
        entries.append(SheetPart(owner, at, doubt=doubt if "name" in cells else ""))
    elif "number" in cells and "number" not in last.cells:
        entries.append(SheetPart(owner, at))
    return entries[-1].take(at, cells)

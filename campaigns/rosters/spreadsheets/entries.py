"""Rows gathered into units, their model entries and their weapons."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from rules.errors import BadInput
from rules.profiles import MAX_MODELS, MAX_UNITS

from ..names import plain
from .columns import Column

Cells = dict[str, str]

TOO_MANY = f"the sheet is past the limit of {MAX_UNITS} units and {MAX_MODELS:,} models"


@dataclass
class Entry:
    """A unit, a model entry or a weapon: its cells by field, and the row of each."""

    owner: str
    row: int
    cells: Cells = field(default_factory=dict)
    rows: dict[str, int] = field(default_factory=dict)
    parts: list["Entry"] = field(default_factory=list)
    doubt: str = ""

    def take(self, row: int, cells: Cells) -> "Entry":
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


def gather(rows: Iterable[tuple[int, dict[Column, str]]]) -> list[Entry]:
    split = [(at, cells_of("unit", row), cells_of("model", row), cells_of("weapon", row)) for at, row in rows]
    # Someone who leaves cells blank to go on means a new entry when they write them all out again.
    blank_units = any(model and not unit for _, unit, model, _ in split)
    blank_models = any(weapon and not model for _, _, model, weapon in split)
    units: list[Entry] = []
    for at, unit, model, weapon in split:
        if not (unit or model or weapon):
            continue
        last = units[-1] if units else None
        again = "points" in unit and (blank_units or (last is not None and _opens(last, model, weapon)))
        models = _entry(units, "unit", at, unit, again).parts
        if model or weapon:
            again = bool(model.keys() - {"name"}) and "name" in model and (blank_models or not weapon)
            weapons = _entry(models, "model", at, model, again).parts
            if weapon:
                weapons.append(Entry("weapon", at).take(at, weapon))
        if len(units) > MAX_UNITS or len(models) > MAX_MODELS:
            raise BadInput(f"row {at + 1}", TOO_MANY)
    return units


def _opens(unit: Entry, model: Cells, weapon: Cells) -> bool:
    """Whether a row says once more what the unit's first row said."""
    if not unit.parts or not model or unit.parts[0].differs_in(model):
        return False
    weapons = unit.parts[0].parts
    return bool(weapon) and not weapons[0].differs_in(weapon) if weapons else not weapon


def _entry(entries: list[Entry], owner: str, at: int, cells: Cells, again: bool) -> Entry:
    """The entry that a row goes on with, or a new one."""
    last = entries[-1] if entries else None
    differences = last.differs_in(cells) if last else []
    named = last is not None and "name" in cells and "name" not in last.cells
    if last is None or named or {"name", "number"} & set(differences):
        entries.append(Entry(owner, at))
    elif differences or (again and "name" in cells and "number" not in cells):
        doubt = f"repeats the name in row {last.row}, and is read as another {owner}"
        entries.append(Entry(owner, at, doubt=doubt if "name" in cells else ""))
    elif "number" in cells and "number" not in last.cells:
        entries.append(Entry(owner, at))
    return entries[-1].take(at, cells)

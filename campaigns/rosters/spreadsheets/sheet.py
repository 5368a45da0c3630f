"""A grid of cells as an army."""

import re
from collections.abc import Sequence
from functools import cache
from typing import Any, NamedTuple
from unicodedata import normalize

from rules.core.conversion import converted_av, converted_iv, converted_pen
from rules.core.profiles import MAX_WEAPONS, Model, Unit, Weapon
from rules.errors import BadInput

from ..faults import read_army_file
from ..gaps import gaps
from ..imported import Imported, Notice
from ..names import tidy
from .columns import HEADINGS, NO_HEADINGS, Column, find_columns, heading_row, is_other_table, letters
from .entries import SheetPart, cells_of, gather, source_of
from .report import SheetReport
from .values import is_dash, read_value
from .writing import unguarded

MAX_CELL = 32_767
WAS = "was "
"""Marks an old save or AP that is kept only for reference, because the value it converts to was edited."""

_UNNAMED = "?"
_INVISIBLE = dict.fromkeys((0x200B, 0x2060, 0xFEFF))
_DASH_IS_ZERO = ("ws", "bs", "s", "i", "a", "ld", "av")
_TOTAL = re.compile(r"(?:grand |army |sub-?)?totals?(?: points| pts)?:?|sum")


class Merge(NamedTuple):
    """A cell that is merged down its column. Positions are from 0."""

    column: int
    first: int
    last: int


def read_sheet(
    rows: Sequence[Sequence[str]], name: str, merges: Sequence[Merge] = (), ragged: bool = False
) -> Imported:
    """Returns the army in a grid of cells.

    `ragged` says that the rows are as long as they were written, so one that passes the headings is a fault.
    """
    clean = cache(_clean)
    grid = [[cell and clean(cell) for cell in row] for row in rows]
    top = heading_row(grid)
    if top is None:
        raise BadInput("", NO_HEADINGS)
    return _Sheet(grid, top).read(name, merges, ragged)


def _clean(cell: str) -> str:
    if cell.isascii() and cell.isalnum():
        return cell
    lines = unguarded(normalize("NFC", cell).translate(_INVISIBLE).strip()).split("\n")
    return "\n".join(" ".join(line.split()) for line in lines).strip()


class _Sheet:
    def __init__(self, grid: list[list[str]], top: int) -> None:
        self.grid, self.top = grid, top
        self.columns = find_columns(grid, top)
        self.report = SheetReport(grid[top], self.columns)

    def read(self, name: str, merges: Sequence[Merge], ragged: bool) -> Imported:
        self._unmerge(merges)
        rows = self._rows(ragged)
        army = SheetPart("army", self.top + 1)
        for at, row in rows:
            cells = cells_of("army", row)
            for key in army.differs_in(cells):
                cause = f"differs from row {army.rows[key] + 1}, but a sheet can hold only one army"
                self.report.refuse(SheetPart("army", at).take(at, cells), key, cause)
            army.take(at, cells)
        if Column("unit", "name") not in self.columns:
            self._name_units_after_models(rows)
        army.parts = [unit for unit in gather(rows) if self._is_unit(unit)]
        if not (army.parts or army.cells or self.report.faults):
            raise BadInput(f"row {self.top + 1}", "there are no units below the headings")
        data = {"name": tidy(name) or "Army"} | self._values(army)
        data["units"] = [self._unit(unit, place) for place, unit in enumerate(army.parts)]
        try:
            read = read_army_file(data)
        except BadInput as error:
            for fault in error.faults:
                self.report.add_fault(self.report.in_sheet(fault, army))
        if self.report.faults:
            raise BadInput.of_all(self.report.faults.values())
        return Imported(read, (*self.report.notices, *gaps(read)), tuple(map(source_of, army.parts)))

    def _unmerge(self, merges: Sequence[Merge]) -> None:
        """Copies each merged cell to all its rows, except a unit's or model's name, which is one entry."""
        shared = {at for c, at in self.columns.items() if c.field != "name" or c.owner == "weapon"}
        for column, first, last in merges:
            if column in shared and self.top < first < len(self.grid):
                for row in self.grid[first + 1 : last + 1]:
                    if row and self.grid[first]:
                        row[column] = self.grid[first][column]

    def _rows(self, ragged: bool) -> list[tuple[int, dict[Column, str]]]:
        headings, known = self.grid[self.top], set(self.columns.values())
        rows: list[tuple[int, dict[Column, str]]] = []
        unknown: set[int] = set()
        for at, row in enumerate(self.grid[self.top + 1 :], self.top + 1):
            filled = {place: cell for place, cell in enumerate(row) if cell}
            if row == headings or all(re.fullmatch(r"[-:=]+|```\w*", cell) for cell in filled.values()):
                continue
            if is_other_table(row) and list(filled.values()) != list(filter(None, headings)):
                self._leave_out_table(at)
                break
            if self._is_total_or_note(filled, begun=bool(rows)):
                self._leave_out(at)
                continue
            if ragged and max(filled) >= len(headings):
                cause = (
                    "is past the last heading: if a cell holds a comma or other separator, put it in quotes"
                )
                self.report.add_fault(BadInput(f"row {at + 1}, column {letters(max(filled))}", cause))
                # Its other cells are in the wrong columns, and would each be reported as a fault.
                names = {place for column, place in self.columns.items() if column.field == "name"}
                filled = {place: cell for place, cell in filled.items() if place in names}
            unknown |= filled.keys() - known
            rows.append((at, {c: filled[place] for c, place in self.columns.items() if place in filled}))
        for place in sorted(unknown):
            heading = tidy(headings[place], 40)
            cause = f'"{heading}" is not a known heading' if heading else "it has no heading"
            self.report.notices.append(Notice(f"Column {letters(place)} is left out: {cause}."))
        return rows

    def _name_units_after_models(self, rows: list[tuple[int, dict[Column, str]]]) -> None:
        self.report.notices.append(Notice("There is no Unit column, so each model entry is read as a unit."))
        for _, row in rows:
            if name := row.get(Column("model", "name")):
                row[Column("unit", "name")] = name

    def _is_unit(self, unit: SheetPart) -> bool:
        if unit.parts or ("name" in unit.cells and len(unit.cells) > 1):
            return True
        self._leave_out(unit.row)
        return False

    def _is_total_or_note(self, filled: dict[int, str], begun: bool) -> bool:
        (place, first), *rest = filled.items()
        if _TOTAL.fullmatch(first.casefold()):
            return bool(rest) and all(re.fullmatch(r"[\d\s.,]+(?:pts|points)?", cell) for _, cell in rest)
        return not rest and begun and place == self.columns.get(Column("army", "name"))

    def _leave_out(self, at: int) -> None:
        self.report.notices.append(
            Notice(f"Row {at + 1} is left out: it is read as a heading, a note or a total.")
        )

    def _leave_out_table(self, at: int) -> None:
        named = tidy(", ".join(filter(None, self.grid[at])), 60)
        self.report.notices.append(
            Notice(
                f"Row {at + 1} starts a second table ({named}), which is left out with all below it: "
                "put its columns beside those of the first."
            )
        )

    def _values(self, entry: SheetPart) -> dict[str, Any]:
        """Returns the entry's values by field. A dash is left out, unless it is a valid value there."""
        values: dict[str, Any] = {}
        for key, text in entry.cells.items():
            if len(text) > MAX_CELL:
                self.report.refuse(entry, key, f"is past the limit of {MAX_CELL:,} characters")
                continue
            if key in ("save", "invulnerable", "ap") and _is_marked_was(entry, key):
                text = text[len(WAS) :]
            elif key == "number" or (is_dash(text) and key not in ("name", "save", "invulnerable", "ap")):
                continue
            try:
                cell = read_value(
                    Column(entry.owner, key), text if key == "rules" else " ".join(text.split())
                )
            except ValueError as error:
                self.report.refuse(entry, key, str(error))
                continue
            values[key] = cell.value
            if cell.doubt:
                self.report.warn(entry, key, cell.doubt)
        if entry.doubt:
            self.report.warn(entry, "name", entry.doubt)
        if "type" in values:
            values["type"], rules = values["type"]
            values["rules"] = (*values.get("rules", ()), *rules)
        return values

    def _unit(self, entry: SheetPart, place: int) -> dict[str, Any]:
        self.report.position = (place, None)
        entry.parts = entry.parts or [SheetPart("model", entry.row)]
        if "name" not in entry.cells:
            self.report.refuse(entry, "name", "is empty, and the row is not part of the unit above")
        unit: dict[str, Any] = {"name": _UNNAMED} | self._values(entry)
        if "type" not in unit:
            given = {key for key, text in entry.parts[0].cells.items() if not is_dash(text)}
            unit["type"] = "infantry" if "front" not in given else "walker" if "ws" in given else "vehicle"
            self.report.warn(entry, "type", f"gives no unit type, and is read as {unit['type']}")
        bare = Unit(name=unit["name"], type=unit["type"], models=())
        unit["models"] = []
        for position, model in enumerate(entry.parts):
            self.report.position = (place, position)
            if position and "name" not in model.cells:
                self.report.refuse(model, "name", "is empty, but the row's stats differ from those above")
            unit["models"].append(self._model(model, bare))
        return unit

    def _model(self, entry: SheetPart, unit: Unit) -> dict[str, Any]:
        model: dict[str, Any] = {"name": unit.name} | self._values(entry)
        if saves := model.get("save"):
            model["save"] = saves.armour
            if saves.invulnerable and model.setdefault("invulnerable", saves.invulnerable) != saves[1]:
                self.report.refuse(entry, "save", "disagrees with the Invulnerable column: clear one")
        old = Model(**model)
        self._convert(entry, model, "save", "av", converted_av(old))
        self._convert(entry, model, "invulnerable", "iv", converted_iv(old))
        for stat in unit.stats_of(old):
            model.setdefault(
                stat, 0 if stat in _DASH_IS_ZERO and is_dash(entry.cells.get(stat, "")) else None
            )
        # Dashes across the weapon's columns say that there is none.
        entry.parts = [part for part in entry.parts if not all(map(is_dash, part.cells.values()))]
        if len(entry.parts) > MAX_WEAPONS:
            self.report.refuse(entry, "name", f"is past the limit of {MAX_WEAPONS} weapons")
            del entry.parts[MAX_WEAPONS:]
        return model | {"weapons": [self._weapon(weapon) for weapon in entry.parts]}

    def _weapon(self, entry: SheetPart) -> dict[str, Any]:
        if "name" not in entry.cells:
            self.report.refuse(entry, "name", "is empty, but the row has a weapon's stats")
        weapon: dict[str, Any] = {"name": _UNNAMED, "type": None, "s": None} | self._values(entry)
        weapon["range"], least = weapon.get("range") or (None, 0)
        if least and weapon.setdefault("min_range", least) != least:
            self.report.refuse(entry, "range", "disagrees with the Min range column: clear one")
        if weapon["type"] == "Melee" and is_dash(entry.cells.get("s", "")):
            weapon["s"] = "User"
        if weapon["type"] == "Melee" and weapon["s"] in (1, 2):
            self.report.warn(
                entry, "s", f"is read as Strength {weapon['s']}: for a bonus, write User+{weapon['s']}"
            )
        if is_dash(entry.cells.get("pen", "")):
            weapon["pen"] = 0
        self._convert(entry, weapon, "ap", "pen", converted_pen(Weapon(**weapon)))
        return {"pen": None} | weapon

    def _convert(self, entry: SheetPart, values: dict[str, Any], old: str, new: str, due: int | None) -> None:
        if due is None:
            return
        if _is_marked_was(entry, old):
            values.setdefault(new, 0 if new == "iv" else None)
        elif values.setdefault(new, due) != due:
            was, now = (HEADINGS[Column(entry.owner, key)] for key in (old, new))
            self.report.refuse(
                entry,
                new,
                f"disagrees with {was} {values[old]}, which converts to {now} {due}: "
                f'clear one, or write "{WAS}{values[old]}" under {was}',
            )


def _is_marked_was(entry: SheetPart, key: str) -> bool:
    return entry.cells.get(key, "").casefold().startswith(WAS)

"""The faults and warnings that reading a sheet finds, each with its row and column."""

import re

from rules.errors import MAX_FAULTS, BadInput

from ..imported import Notice, fields_of
from ..names import tidy
from .columns import HEADINGS, Column, letters
from .entries import SheetPart

_PATH = re.compile(r"(?:units\[(\d+)\]\.?)?(?:models\[(\d+)\]\.?)?(?:weapons\[(\d+)\]\.?)?(\w*)")


class SheetReport:
    def __init__(self, headings: list[str], columns: dict[Column, int]) -> None:
        self.headings, self.columns = headings, columns
        self.notices: list[Notice] = []
        self.faults: dict[str, BadInput] = {}
        """By place, since a cell's first fault explains any that follow from it."""
        self.position: tuple[int | None, int | None] = (None, None)
        """The positions in the army of the unit and the model that are being read."""

    def _place(self, entry: SheetPart, key: str) -> str:
        row, at = entry.rows.get(key, entry.row) + 1, self.columns.get(Column(entry.owner, key))
        if at is None:
            heading = HEADINGS.get(Column(entry.owner, key))
            return f"row {row} ({heading})" if heading else f"row {row}"
        return f"row {row}, column {letters(at)} ({tidy(self.headings[at], 40)})"

    def _about(self, entry: SheetPart, key: str, cause: str) -> str:
        return f'"{tidy(entry.cells[key], 60)}" {cause}' if key in entry.cells else cause

    def add_fault(self, fault: BadInput) -> None:
        self.faults.setdefault(fault.field, fault)
        if len(self.faults) > MAX_FAULTS:
            raise BadInput.of_all(self.faults.values())

    def refuse(self, entry: SheetPart, key: str, cause: str) -> None:
        """Adds a fault about a cell. Reading continues, to find any others."""
        self.add_fault(BadInput(self._place(entry, key), self._about(entry, key, cause)))

    def warn(self, entry: SheetPart, key: str, cause: str) -> None:
        text = f"R{self._place(entry, key)[1:]}: {self._about(entry, key, cause)}."
        if entry.owner == "weapon":
            self.notices.append(Notice(text, *self.position, weapon=tidy(entry.cells.get("name", ""))))
        else:
            self.notices.append(Notice(text, *self.position, fields=fields_of(key)))

    def in_sheet(self, error: BadInput, entry: SheetPart) -> BadInput:
        """Returns an army file's fault with its path changed to a row and column."""
        found = _PATH.match(error.field)
        *steps, key = found.groups() if found else ("",)
        for step in filter(None, steps):
            entry = entry.parts[int(step)]
        return BadInput("" if key == "units" or not error.field else self._place(entry, key), error.message)

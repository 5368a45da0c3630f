"""Armies in CSV, TSV and other text tables."""

import csv
import re
from itertools import chain

from rules.errors import BadInput

from ..imported import Imported
from .columns import MAX_COLUMNS, MAX_ROWS, MAX_TITLE_ROWS, NO_HEADINGS, TOO_LARGE, known_headings, letters
from .sheet import read_sheet

MAX_CELLS = 1_000_000

_SEPARATORS = ",;\t|"
_OPENING = 64 * 1024
_DECLARED = re.compile(r'\s*+"?sep=([^\w\n"])"?[,;\t| ]*+\n', re.IGNORECASE)
_DOCUMENT = re.compile(r"""(?:\s|#.*+)*+(?:[{<]|/[/*]|\[\s*+[{\["\]\d]|\[[\w.]++\]\s*\n|[\w."' -]++=)""")
_LINE = re.compile(r"(?!\Z)(.*)\n?")
_END = "\x00"


def _separator(text: str) -> str | None:
    """Returns the separator that splits some line into the most known headings."""
    lines = [line for line in text[:_OPENING].split("\n") if line.strip(f'{_SEPARATORS} "')]
    declared = _DECLARED.match(text[:_OPENING])
    scores = [
        (known_headings(next(csv.reader([line], delimiter=separator, skipinitialspace=True))), separator)
        for line in lines[: MAX_TITLE_ROWS + 1]
        for separator in _SEPARATORS + (declared[1].strip(" ") if declared else "")
    ]
    score, separator = max(scores, key=lambda scored: scored[0], default=(0, ""))
    return separator if score else None


def looks_like_table(text: str) -> bool:
    """Returns whether the text is a table, even one with no headings, so that the error can say so."""
    opening = text[:_OPENING]
    if _DECLARED.match(opening):
        return True
    if _DOCUMENT.match(opening):
        uncommented = re.sub(r"(?m)^\s*+#.*", "", opening)
        return not re.match(r"\s*+[{<]", uncommented) and _separator(uncommented) is not None
    lines = opening.strip().split("\n")[:5]
    even = "=" not in opening and any(all(line.count(s) > 1 for line in lines) for s in _SEPARATORS)
    return _separator(opening) is not None or (even and not opening.lstrip().startswith("["))


def read_table(text: str, name: str) -> Imported:
    """Returns the army, which is called `name` if the sheet names none. Raises BadInput."""
    separator = _separator(text)
    if separator is None:
        raise BadInput("", NO_HEADINGS)
    if text.count(separator) > MAX_CELLS:
        raise BadInput("", f"the sheet is past the limit of {MAX_CELLS:,} cells")
    if text.count("\n") > 2 * MAX_ROWS:
        raise BadInput("", TOO_LARGE)
    rows: list[list[str]] = []
    lines = chain((f"{line[1]}\n" for line in _LINE.finditer(text)), [_END])
    try:
        for row in csv.reader(lines, delimiter=separator, skipinitialspace=True):
            if row == [_END]:
                break
            if (len(rows) >= MAX_ROWS and any(row)) or any(row[MAX_COLUMNS:]):
                raise BadInput(f"row {len(rows) + 1}", TOO_LARGE)
            _check_quotes(row, len(rows), separator)
            rows.append(row[:MAX_COLUMNS])
    except csv.Error:
        raise BadInput(
            f"row {len(rows) + 1}", 'a cell is too long, or its quote (") is never closed'
        ) from None
    return read_sheet(rows, name, ragged=True)


def _check_quotes(row: list[str], number: int, separator: str) -> None:
    """Refuses a cell whose unclosed quote has taken in the cells after it."""
    for at, cell in enumerate(row):
        if cell.endswith(_END) or (separator in cell and _is_many_cells(cell, separator)):
            raise BadInput(
                f"row {number + 1}, column {letters(at)}", 'opens a quote (") that is never closed'
            )


def _is_many_cells(cell: str, separator: str) -> bool:
    mark = re.escape(separator)
    return len(re.findall(rf"{mark}(?:{mark}|\d)", cell)) > (2 if "\n" in cell else 6)

"""Rows as CSV or as a workbook, in which a cell never becomes a formula."""

import csv
import io
import re
from collections.abc import Iterable, Sequence

Value = str | int | float | None

# Text that already starts with the guard is guarded again, so that reading takes off exactly one.
_FORMULA = re.compile(r"'*+(?:[\t\r\n]|\s*+[-=+@\uff0d\uff1d\uff0b\uff20])")
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
_WIDEST = 32


def guarded(text: str) -> str:
    return f"'{text}" if _FORMULA.match(text) else text


def unguarded(text: str) -> str:
    return text[1:] if text.startswith("'") and _FORMULA.match(text) else text


def csv_bytes(rows: Iterable[Sequence[Value]], separator: str = ",") -> bytes:
    """With a byte-order mark, without which Excel misreads UTF-8. Numbers stay numbers."""
    out = io.StringIO()
    csv.writer(out, delimiter=separator).writerows(
        [guarded(cell) if isinstance(cell, str) else cell for cell in row] for row in rows
    )
    return out.getvalue().encode("utf-8-sig")


def xlsx_bytes(rows: Iterable[Sequence[Value]], title: str, text_columns: Iterable[int] = ()) -> bytes:
    """The first row is the headings. What is typed in `text_columns` (from 1) stays as typed, such as +1."""
    # Importing openpyxl would slow the start of every command.
    from openpyxl import Workbook
    from openpyxl.styles import Font
    from openpyxl.utils import get_column_letter

    book = Workbook()
    sheet = book.worksheets[0]
    sheet.title, sheet.freeze_panes = title, "A2"
    widths: dict[int, int] = {}
    texts = set(text_columns)
    for number, row in enumerate(rows, 1):
        for column, value in enumerate(row, 1):
            if value is None:
                continue
            if isinstance(value, str):
                value = _NOT_XML.sub(" ", guarded(value) if value.startswith("'") else value)
            cell = sheet.cell(number, column, value)
            if isinstance(value, str):
                cell.data_type = "s"
            if isinstance(value, str) or column in texts:
                cell.number_format = "@"
            if number == 1:
                cell.font = Font(bold=True)
            widths[column] = max(widths.get(column, 0), len(str(value)))
    for column, width in widths.items():
        dimensions = sheet.column_dimensions[get_column_letter(column)]
        dimensions.width = min(width, _WIDEST) + 2
        if column in texts:
            dimensions.number_format = "@"
    out = io.BytesIO()
    book.save(out)
    return out.getvalue()

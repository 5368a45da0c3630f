"""Rows as CSV or as a workbook, in which a cell never becomes a formula."""

import csv
import io
import re
import zipfile
from collections.abc import Iterable, Sequence
from html import escape

Value = str | int | float | None

# Text that already starts with the guard is guarded again, so that reading takes off exactly one.
_FORMULA = re.compile(r"'*+(?:[\t\r\n]|\s*+[-=+@\uff0d\uff1d\uff0b\uff20])")
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
_WIDEST = 32
_LONGEST = 32_767


def guarded(text: str) -> str:
    return f"'{text}" if _FORMULA.match(text) else text


def unguarded(text: str) -> str:
    return text[1:] if text.startswith("'") and _FORMULA.match(text) else text


def csv_bytes(rows: Iterable[Sequence[Value]], separator: str = ",") -> bytes:
    """Returns the rows as CSV, with the byte-order mark that Excel needs to read UTF-8."""
    out = io.StringIO()
    csv.writer(out, delimiter=separator).writerows(
        [guarded(cell) if isinstance(cell, str) else cell for cell in row] for row in rows
    )
    return out.getvalue().encode("utf-8-sig")


def xlsx_bytes(rows: Iterable[Sequence[Value]], title: str, text_columns: Iterable[int] = ()) -> bytes:
    """Returns a workbook whose first row is the headings.

    What is typed in `text_columns` (from 1) stays as typed, such as +1. openpyxl makes the workbook, but the
    cells are written into it directly as XML, which is many times faster.
    """
    # Importing openpyxl would slow the start of every command.
    from openpyxl import Workbook
    from openpyxl.styles import Font
    from openpyxl.utils import get_column_letter

    table, texts, book = list(rows), set(text_columns), Workbook()
    letters = [get_column_letter(column) for column in range(1, max(map(len, table)) + 1)]
    sheet = book.worksheets[0]
    sheet.title, sheet.freeze_panes = title, "A2"
    # These two cells make openpyxl save both styles, and the size of the sheet.
    heading, text = sheet.cell(1, 1, ""), sheet.cell(max(2, len(table)), len(letters), "")
    heading.number_format = text.number_format = "@"
    heading.font = Font(bold=True)
    bold, as_text = heading.style_id, text.style_id
    widths: dict[int, int] = {}
    parts = ["<sheetData>"]
    for number, row in enumerate(table, 1):
        cells = []
        for column, value in enumerate(row, 1):
            if value is not None:
                style = bold if number == 1 else as_text if isinstance(value, str) or column in texts else 0
                styled = f' s="{style}"' if style else ""
                cells.append(f'<c r="{letters[column - 1]}{number}"{styled}{_content(value)}</c>')
                widths[column] = max(widths.get(column, 0), len(str(value)))
        parts.append(f'<row r="{number}">{"".join(cells)}</row>')
    for column, width in widths.items():
        dimensions = sheet.column_dimensions[letters[column - 1]]
        dimensions.width = min(width, _WIDEST) + 2
        if column in texts:
            dimensions.number_format = "@"
    frame = io.BytesIO()
    book.save(frame)
    return _with_cells(frame, "".join(parts).encode())


def _content(value: str | float) -> str:
    """Returns a cell's XML from its type to the end of its value."""
    if not isinstance(value, str):
        return f' t="{"b" if isinstance(value, bool) else "n"}"><v>{+value}</v>'
    text = _NOT_XML.sub(" ", guarded(value) if value.startswith("'") else value)[:_LONGEST]
    spaces = ' xml:space="preserve"' if text != text.strip() else ""
    return f' t="inlineStr"><is><t{spaces}>{escape(text, quote=False)}</t></is>'


def _with_cells(frame: io.BytesIO, cells: bytes) -> bytes:
    out = io.BytesIO()
    with zipfile.ZipFile(frame) as old, zipfile.ZipFile(out, "w", zipfile.ZIP_DEFLATED) as new:
        for name in old.namelist():
            part = old.read(name)
            if name.startswith("xl/worksheets/"):
                part = part[: part.index(b"<sheetData>")] + cells + part[part.index(b"</sheetData>") :]
            new.writestr(name, part)
    return out.getvalue()

"""Excel workbooks. Their size is checked before they are parsed."""

import io
import re
import warnings
import zipfile
from collections.abc import Iterator
from itertools import islice, tee
from typing import Any, NamedTuple

from msgspec.structs import replace

from campaigns.sizes import size_in_words
from rules.errors import BadInput

from ..archive import MAX_UNPACKED_BYTES, check_member_count, has_unusual_compression, is_archive, read_member
from ..imported import Imported, Notice
from ..names import tidy
from .columns import MAX_COLUMNS, MAX_ROWS, MAX_TITLE_ROWS, NO_HEADINGS, TOO_LARGE, heading_row, letters
from .sheet import Merge, read_sheet

MAX_TAGS = 350_000
MAX_OTHER_TAGS = 30_000
MAX_SHEETS = 20

_OLD_OFFICE = b"\xd0\xcf\x11\xe0"
_OPEN_DOCUMENT = b"application/vnd.oasis.opendocument.spreadsheet"
_SAVE_AGAIN = "save it as .xlsx or CSV"
_POSITIONS = {letters(at).encode(): at for at in range(MAX_COLUMNS)}
_FILLED = re.compile(rb'\br="([A-Z]++)(\d{1,9})"[^<>/]*+>\s*+<(?:\w+:)?(?:v|is|f)\b')
_FORMULA_WITHOUT_RESULT = re.compile(
    rb'<c r="([A-Z]++)(\d++)"[^<>]*+><f\b[^<>]*+>[^<]*+</f>(?:<v ?/>|<v></v>)?</c>'
)
_MERGED = re.compile(rb'mergeCell ref="([A-Z]++)(\d{1,9}):[A-Z]++(\d{1,9})"')
_CELL_PARTS = re.compile(r"xl/(?:worksheets/[^/]+|sharedStrings\.xml)")


class _Worksheet(NamedTuple):
    title: str
    rows: list[list[str]]
    xml: bytes


def is_workbook(data: bytes) -> bool:
    """Returns whether this is a spreadsheet file, even of a kind that `read_workbook` refuses."""
    if data.startswith(_OLD_OFFICE):
        return True
    marks = (b"xl/workbook.", b"xl/worksheets/")
    return is_archive(data) and (any(mark in data for mark in marks) or _OPEN_DOCUMENT in data[:200])


def read_workbook(data: bytes, name: str) -> Imported:
    """Returns the army on the first sheet that has an army's headings, called `name` if it names none."""
    if data.startswith(_OLD_OFFICE):
        raise BadInput("", f"the file is an old Office file (.xls), or locked with a password: {_SAVE_AGAIN}")
    if _OPEN_DOCUMENT in data[:200]:
        raise BadInput("", f"the file is an OpenDocument spreadsheet (.ods): {_SAVE_AGAIN}")
    try:
        pages = list(_worksheets(_parts(data)))
    except BadInput:
        raise
    except Exception:  # openpyxl lets out whatever a damaged part happens to raise.
        raise BadInput("", "the workbook is damaged or cut short: save or download it again") from None
    if not pages:
        raise BadInput("", NO_HEADINGS)
    page, *others = pages
    for found in _FORMULA_WITHOUT_RESULT.finditer(page.xml):
        if b't="str"' not in found[0]:
            place = f"row {found[2].decode()}, column {found[1].decode()}"
            raise BadInput(place, "is a formula with no saved result: type the value, or save the file again")
    imported = read_sheet(page.rows, name, _merges(page.xml))
    left = (Notice(f'Sheet "{o.title}" is left out: only "{page.title}" is read.') for o in others)
    return replace(imported, warnings=(*left, *imported.warnings))


def _parts(data: bytes) -> dict[str, bytes]:
    check_member_count(data, "workbook")
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        members = archive.infolist()
        if sum(member.file_size for member in members) > MAX_UNPACKED_BYTES:
            limit = size_in_words(MAX_UNPACKED_BYTES)
            raise BadInput("", f"the workbook unpacks to more than the limit of {limit}")
        if "xl/workbook.bin" in archive.namelist():
            raise BadInput("", f"the file is a binary workbook (.xlsb): {_SAVE_AGAIN}")
        if any(map(has_unusual_compression, members)):
            raise BadInput("", f"the workbook uses an unusual kind of compression: {_SAVE_AGAIN}")
        parts = {
            member.filename: read_member(archive, member)
            for member in members
            if member.filename.endswith((".xml", ".rels"))
        }
    _check_limits(parts)
    return parts


def _check_limits(parts: dict[str, bytes]) -> None:
    tags = {path: xml.count(b"<") for path, xml in parts.items()}
    others = sum(count for path, count in tags.items() if not _CELL_PARTS.fullmatch(path))
    attributes = sum(xml.count(b"=") for xml in parts.values())
    if sum(tags.values()) > MAX_TAGS or others > MAX_OTHER_TAGS or attributes > 2 * MAX_TAGS:
        raise BadInput(
            "", "the workbook is past the limit on cells and formatting: copy the army to a new one"
        )
    for xml in parts.values():
        if b"<!DOCTYPE" in xml:
            raise BadInput("", "the workbook declares a DOCTYPE or entities, which no spreadsheet writes")
        for found in _FILLED.finditer(xml):
            if found[1] not in _POSITIONS or int(found[2]) > MAX_ROWS:
                raise BadInput(f"row {int(found[2])}, column {found[1][:3].decode()}", TOO_LARGE)


def _worksheets(parts: dict[str, bytes]) -> Iterator[_Worksheet]:
    """Yields the visible sheets that have an army's headings. Only the first is read to its end."""
    # Importing openpyxl would slow the start of every command.
    from openpyxl import load_workbook

    # Only the parts that were measured are handed on.
    measured = io.BytesIO()
    with zipfile.ZipFile(measured, "w") as archive:
        for path, xml in parts.items():
            archive.writestr(path, xml)
    if sum(len(re.findall(rb"<(?:\w+:)?sheet\s", xml)) for xml in parts.values()) > MAX_SHEETS:
        raise BadInput("", f"the workbook holds more than the limit of {MAX_SHEETS} sheets")
    with warnings.catch_warnings(action="ignore"):
        book: Any = load_workbook(measured, read_only=True, data_only=True, keep_links=False)
        found = False
        for sheet in book.worksheets:
            cells = sheet.iter_rows(max_row=MAX_ROWS, max_col=MAX_COLUMNS, values_only=True)
            rows, ahead = tee(map(_texts, cells))
            opening = list(islice(filter(any, ahead), MAX_TITLE_ROWS + 1))
            if sheet.sheet_state == "visible" and heading_row(opening) is not None:
                yield _Worksheet(tidy(sheet.title), [] if found else list(rows), parts[sheet._worksheet_path])
                found = True


def _texts(row: tuple[object, ...]) -> list[str]:
    if row.count(None) == len(row):
        return []
    return ["" if value is None else _text(value) for value in row]


def _text(value: object) -> str:
    if isinstance(value, float):
        # A fourth decimal keeps 1.125 from being taken for thousands.
        return re.sub(r"(\.\d{3})$", r"\g<1>0", repr(value).removesuffix(".0"))
    return str(value).replace("_x000D_", "")


def _merges(xml: bytes) -> list[Merge]:
    merges = [
        Merge(_POSITIONS[column], int(first) - 1, min(int(last), MAX_ROWS) - 1)
        for column, first, last in _MERGED.findall(xml)
        if column in _POSITIONS
    ]
    if sum(max(0, merge.last - merge.first) for merge in merges) > MAX_TAGS:
        raise BadInput("", "the workbook is past the limit on merged cells")
    return merges

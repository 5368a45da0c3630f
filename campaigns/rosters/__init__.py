"""Armies and catalogues from the files that players already have. No Django."""

import re

from msgspec.structs import replace

from campaigns.sizes import check_size
from rules.core.profiles import Army
from rules.errors import BadInput

from .archive import is_archive, unpack
from .armoury import Armoury
from .battlescribe import read_roster
from .battlescribe.catalogue import read_catalogue
from .battlescribe.markup import element_from_json, is_xml, read_xml, root_of
from .documents import parse_document
from .faults import read_army_file
from .gaps import gaps
from .imported import Imported, Notice
from .names import tidy
from .respelling import respelt
from .spreadsheets import is_workbook, looks_like_table, read_table, read_workbook
from .text import as_utf8, with_plain_line_ends

__all__ = [
    "Armoury",
    "Imported",
    "Notice",
    "named_after",
    "read_army_input",
    "read_catalogue_input",
    "read_input",
]

_NOT_AN_ARMY = "the file is BattleScribe game data, not a roster: load it in the armoury, under Armies"
_NOT_A_CATALOGUE = "the file is a roster, not a catalogue: upload it under Armies, with Add an army"
_CATALOGUES = "use a .cat, .catz or .gst file. Lists go under Armies, with Add an army"
# Plain text, BBCode, Markdown and chat exports all open with a heading between plus signs.
_TEXT_EXPORT = re.compile(r"(?:[\s*#`]|\[[a-zA-Z]{1,8}(?:=[^\]\n]{0,80})?\]){0,40}\+{2,3} [^\n]{1,400} \+\+")
_NEVER_NAMED = re.compile(r"(?i)(?:new|unnamed|untitled) (?:roster|list)")


def read_input(filename: str, data: bytes) -> Imported | Armoury:
    """Returns an army or a catalogue, whichever the content is. `filename` names one that has no name."""
    content = _opened(data)
    if is_xml(content) and root_of(content) != "roster":
        return read_catalogue(read_xml(content), _stem(filename))
    return _army(content, _stem(filename))


def read_army_input(filename: str, data: bytes) -> Imported:
    """Returns the army in a roster, spreadsheet or army file, with its warnings. Raises BadInput."""
    return _army(_opened(data), _stem(filename))


def read_catalogue_input(filename: str, data: bytes) -> Armoury:
    """Returns the models and weapons in a BattleScribe catalogue or game system. Raises BadInput."""
    content = _opened(data)
    if not is_xml(content):
        raise BadInput("", f"the file is not a BattleScribe catalogue: {_CATALOGUES}")
    if root_of(content) == "roster":
        raise BadInput("", _NOT_A_CATALOGUE)
    return read_catalogue(read_xml(content), _stem(filename))


def named_after(army: Army, filename: str) -> Army:
    """Returns the army, named after its file if it still has a default name such as "New Roster"."""
    name = tidy(_stem(filename))
    return replace(army, name=name) if name and _NEVER_NAMED.fullmatch(army.name) else army


def _stem(filename: str) -> str:
    return re.split(r"[/\\]", filename)[-1].rsplit(".", 1)[0]


def _opened(data: bytes) -> bytes:
    """Returns a workbook unchanged. Any other file is unpacked if it is a zip, and returned as UTF-8."""
    check_size(data)
    return data if is_workbook(data) else as_utf8(unpack(data) if is_archive(data) else data)


def _army(content: bytes, stem: str) -> Imported:
    if is_workbook(content):
        return read_workbook(content, stem)
    if is_xml(content):
        if root_of(content) != "roster":
            raise BadInput("", _NOT_AN_ARMY)
        return read_roster(read_xml(content), stem)
    check_size(content)  # Only BattleScribe's files are larger unpacked than an upload may be.
    text = with_plain_line_ends(content)
    if _TEXT_EXPORT.match(text):
        raise BadInput(
            "",
            "the file is a list exported as text: use the .rosz or .ros file that BattleScribe saves",
        )
    if looks_like_table(text):
        return read_table(text, stem)
    document = parse_document(text)
    if not isinstance(document, dict):
        raise BadInput("", 'an army file must be one object, with a "name" and "units"')
    if "roster" in document and "units" not in document:
        return read_roster(element_from_json("roster", document["roster"]), stem)
    army = read_army_file(respelt(document))
    return Imported(army, gaps(army))

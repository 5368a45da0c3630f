"""Armies and catalogues from the files that players already have. No Django."""

import re

from msgspec.structs import replace

from rules.errors import BadInput
from rules.profiles import Army
from rules.reading import read_army

from .archive import is_archive, unpack
from .armoury import Armoury
from .battlescribe import read_roster
from .battlescribe.catalogue import read_catalogue
from .battlescribe.markup import element_from_json, read_xml
from .documents import parse_document
from .imported import Imported, Notice, gaps
from .names import tidy
from .respelling import respelt
from .spreadsheets import is_workbook, looks_like_table, read_table, read_workbook
from .text import check_size, decode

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
_XML = re.compile(r"\s*<")
_GAME_DATA = re.compile(r"<(?:\w+:)?(?:catalogue|gameSystem)[\s>]")
_OPENING = 4096
_NEVER_NAMED = re.compile(r"(?i)(?:new|unnamed|untitled) (?:roster|list)")


def read_input(filename: str, data: bytes) -> Imported | Armoury:
    """An army or a catalogue, told by its content. `filename` only names what has no name."""
    return _read(filename, data, catalogues=True)


def read_army_input(filename: str, data: bytes) -> Imported:
    """Any army input. Raises BadInput."""
    imported = _read(filename, data, catalogues=False)
    assert isinstance(imported, Imported)
    return imported


def read_catalogue_input(filename: str, data: bytes) -> Armoury:
    """A BattleScribe catalogue or game system. Raises BadInput."""
    check_size(data)
    text = "" if is_workbook(data) else _text(data)
    if not _XML.match(text):
        raise BadInput("", f"the file is not a BattleScribe catalogue: {_CATALOGUES}")
    if (root := read_xml(text)).tag == "roster":
        raise BadInput("", _NOT_A_CATALOGUE)
    return read_catalogue(root, _stem(filename))


def named_after(army: Army, filename: str) -> Army:
    """A shelf of armies all called "New Roster" helps nobody."""
    name = tidy(_stem(filename))
    return replace(army, name=name) if name and _NEVER_NAMED.fullmatch(army.name) else army


def _stem(filename: str) -> str:
    return re.split(r"[/\\]", filename)[-1].rsplit(".", 1)[0]


def _text(data: bytes) -> str:
    return decode(unpack(data) if is_archive(data) else data)


def _read(filename: str, data: bytes, *, catalogues: bool) -> Imported | Armoury:
    check_size(data)
    stem = _stem(filename)
    if is_workbook(data):  # Before the other archives, as a workbook is one too.
        return read_workbook(data, stem)
    text = _text(data)
    if _XML.match(text):
        # Told before parsing, which takes a large catalogue seconds.
        if not catalogues and _GAME_DATA.search(text, 0, _OPENING):
            raise BadInput("", _NOT_AN_ARMY)
        root = read_xml(text)
        is_catalogue = catalogues and root.tag != "roster"
        return read_catalogue(root, stem) if is_catalogue else read_roster(root, stem)
    if looks_like_table(text):
        return read_table(text, stem)
    document = parse_document(text)
    if not isinstance(document, dict):
        raise BadInput("", 'an army file is one object, with a "name" and "units"')
    if "roster" in document and "units" not in document:
        return read_roster(element_from_json("roster", document["roster"]), stem)
    army = read_army(respelt(document))
    return Imported(army, gaps(army))

"""Armies from the files that players already have. No Django."""

import re

from rules.errors import BadInput
from rules.reading import read_army

from .archive import is_archive, unpack
from .battlescribe import read_roster
from .battlescribe.markup import element_from_json, read_xml
from .documents import parse_document
from .imported import Imported, Notice, gaps
from .text import check_size, decode

__all__ = ["Imported", "Notice", "read_army_input"]


def read_army_input(filename: str, data: bytes) -> Imported:
    """Any army input, told by its content. `filename` only names a roster with no name. Raises BadInput."""
    check_size(data)
    text = decode(unpack(data) if is_archive(data) else data)
    stem = re.split(r"[/\\]", filename)[-1].rsplit(".", 1)[0]
    if re.match(r"\s*<", text):
        return read_roster(read_xml(text), stem)
    document = parse_document(text)
    if not isinstance(document, dict):
        raise BadInput("", 'an army file is one object, with a "name" and "units"')
    if "roster" in document and "units" not in document:
        return read_roster(element_from_json("roster", document["roster"]), stem)
    _respell_unit_types(document.get("units"))
    army = read_army(document)
    return Imported(army, gaps(army))


def _respell_unit_types(units: object) -> None:
    """Someone who types a file writes "Jump Infantry"."""
    for unit in units if isinstance(units, list) else ():
        if isinstance(unit, dict) and isinstance(unit.get("type"), str):
            unit["type"] = "_".join(unit["type"].casefold().replace("-", " ").split())

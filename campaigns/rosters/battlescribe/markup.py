"""BattleScribe's XML, and New Recruit's JSON spelling of it, as elements without namespaces."""

import re
from collections import Counter
from typing import NoReturn
from xml.etree.ElementTree import Element, SubElement, TreeBuilder
from xml.parsers.expat import ErrorString, ExpatError, ParserCreate

from rules.errors import BadInput

MAX_DEPTH = 100
MAX_TAGS = 1_000_000
MAX_ROSTER_TAGS = 250_000
MAX_ATTRIBUTES = 3_000_000
MAX_ROSTER_ATTRIBUTES = 600_000
MAX_PROFILES_OR_LINKS = 100_000
MAX_RUN = 250_000
"""Bytes in one tag or one text, which the parser would otherwise hold and rescan whole."""

_TOO_DEEP = f"the file is nested more than {MAX_DEPTH} deep"
_OPENING = re.compile(rb"\s*+(?=<)")
_ROOT = re.compile(rb"(?:[^<]++|<!--.*?(?:-->|\Z)|<[!?])*+<(?:\w+:)?([A-Za-z][\w.-]{0,60})", re.DOTALL)
_ROOTS = ("roster", "catalogue", "gameSystem")
_COUNTED = re.compile(rb"<(?:\w++:)?+(?:(profile)|link|entryLink|infoLink)[\s/>]")
_ENDING = 4096


def is_xml(data: bytes) -> bool:
    return _OPENING.match(data) is not None


def root_of(data: bytes) -> str:
    """Returns the name of the root element without parsing the file, and refuses any but BattleScribe's."""
    found = _ROOT.match(data, 0, MAX_RUN)
    root = found[1].decode() if found else ""
    if root.casefold() == "html":
        raise BadInput("", "the file is a web page: use the .rosz or .ros file that BattleScribe saves")
    if root not in _ROOTS:
        if b"<!DOCTYPE" in data[:MAX_RUN]:
            _refuse_doctype()
        raise BadInput("", "the file is XML, but not a BattleScribe roster or catalogue")
    return root


def read_xml(data: bytes) -> Element:
    """Returns the root element. `data` is UTF-8, whatever it declares.

    It checks the file first, because building the tree is slow.
    """
    data = data.lstrip()
    _check_size(data, root_of(data))
    _check_form(data)
    builder, parser = TreeBuilder(), ParserCreate("utf-8")
    parser.buffer_text = True
    parser.StartElementHandler, parser.EndElementHandler = builder.start, builder.end
    parser.CharacterDataHandler = builder.data
    parser.Parse(data, True)
    root = builder.close()
    level = [root]
    for _ in range(MAX_DEPTH):
        for element in level:
            if ":" in element.tag:
                element.tag = element.tag.rpartition(":")[2]
        level = [child for element in level for child in element]
    if level:
        raise BadInput("", _TOO_DEEP)
    return root


def _check_size(data: bytes, root: str) -> None:
    limits = (MAX_ROSTER_TAGS, MAX_ROSTER_ATTRIBUTES) if root == "roster" else (MAX_TAGS, MAX_ATTRIBUTES)
    for mark, what, limit in zip((b"<", b"="), ("tags", "attributes"), limits, strict=True):
        if data.count(mark) > limit:
            raise BadInput("", f"the file is past the limit of {limit:,} {what}")
    if root != "roster":
        for tag, count in Counter(_COUNTED.findall(data)).items():
            if count > MAX_PROFILES_OR_LINKS:
                what = "profiles" if tag else "links"
                raise BadInput("", f"the file is past the limit of {MAX_PROFILES_OR_LINKS:,} {what}")
    if len(data) > _ENDING and not re.search(rf"{root}\s*>".encode(), data[-_ENDING:]):
        raise BadInput("", "the file is cut short: save or download it again")


def _check_form(data: bytes) -> None:
    """Refuses malformed XML, and any DOCTYPE, which is the only place that can declare entities."""
    parser = ParserCreate("utf-8")
    parser.StartDoctypeDeclHandler = _refuse_doctype
    try:
        for start in range(0, len(data), MAX_RUN):
            part = data[start : start + MAX_RUN]
            parser.Parse(part, False)
            if len(part) == MAX_RUN and (b"<" not in part or parser.CurrentByteIndex < start):
                raise BadInput("", f"a tag or a text is past the limit of {MAX_RUN:,} characters")
        parser.Parse(b"", True)
    except ExpatError as error:
        place = f"line {error.lineno}, column {error.offset + 1}"
        raise BadInput(place, f"not valid XML: {ErrorString(error.code)}") from None


def _refuse_doctype(*_: object) -> NoReturn:
    raise BadInput("", "the file declares a DOCTYPE or entities, which BattleScribe never writes")


def element_from_json(tag: str, data: object, depth: int = 0) -> Element:
    """Returns JSON data as an element. A list such as "selections" becomes an element around its items."""
    if depth > MAX_DEPTH:
        raise BadInput("", _TOO_DEEP)
    element = Element(tag)
    for key, value in data.items() if isinstance(data, dict) else ():
        if isinstance(value, list):
            singular = re.sub("ie$", "y", key.removesuffix("s"))
            SubElement(element, key).extend([element_from_json(singular, item, depth + 2) for item in value])
        elif key == "$text":
            element.text = str(value)
        elif key == "description":
            SubElement(element, key).text = str(value)
        elif value is not None:
            element.set(key, str(value))
    return element

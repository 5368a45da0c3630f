"""BattleScribe's XML, and New Recruit's JSON spelling of it, as elements without namespaces."""

import re
from xml.etree.ElementTree import Element, ParseError, SubElement, TreeBuilder
from xml.parsers.expat import ErrorString

from defusedxml import DefusedXmlException
from defusedxml.ElementTree import DefusedXMLParser

from rules.errors import BadInput

MAX_DEPTH = 100
MAX_TAGS = 1_000_000
MAX_ROSTER_TAGS = 250_000
MAX_ATTRIBUTES = 3_000_000
MAX_ROSTER_ATTRIBUTES = 600_000
MAX_RUN = 250_000
"""Characters in one tag or one text, which the parser would otherwise hold and rescan whole."""

_TOO_DEEP = f"the file is nested more than {MAX_DEPTH} deep"
_ROOT = re.compile(r"<(?:\w+:)?([A-Za-z][\w.-]*)")
_ROOTS = ("roster", "catalogue", "gameSystem")
_ENDING = 4096


class _Builder(TreeBuilder):
    depth = 0
    tags = 0

    def start(self, tag: str, attributes: dict[str, str], /) -> Element:
        self.tags += 1
        self.depth += 1
        if self.depth > MAX_DEPTH:
            raise BadInput("", _TOO_DEEP)
        return super().start(tag.rpartition("}")[2], attributes)

    def end(self, tag: str, /) -> Element:
        self.tags += 1
        self.depth -= 1
        return super().end(tag.rpartition("}")[2])


def read_xml(text: str) -> Element:
    _check_before_parsing(text)
    builder = _Builder()
    parser = DefusedXMLParser(target=builder, forbid_dtd=True)
    try:
        for start in range(max(0, text.find("<")), len(text), MAX_RUN):
            before, part = builder.tags, text[start : start + MAX_RUN]
            parser.feed(part)
            if builder.tags == before and len(part) == MAX_RUN:
                raise BadInput("", f"a tag or a text is past the limit of {MAX_RUN:,} characters")
        root: Element = parser.close()
    except DefusedXmlException:
        raise BadInput(
            "", "the file declares a DOCTYPE or entities, which BattleScribe never writes"
        ) from None
    except ParseError as error:
        line, column = error.position
        raise BadInput(
            f"line {line}, column {column + 1}", f"not valid XML: {ErrorString(error.code)}"
        ) from None
    return root


def _check_before_parsing(text: str) -> None:
    """Whatever can be refused by a scan is, since parsing a large file takes seconds."""
    if text.count("<") > MAX_TAGS or text.count("=") > MAX_ATTRIBUTES:
        raise BadInput(
            "", f"the file is past the limit of {MAX_TAGS:,} tags and {MAX_ATTRIBUTES:,} attributes"
        )
    root = _ROOT.search(re.sub(r"<!--.*?-->", "", text[:_ENDING], flags=re.DOTALL))
    if root and root[1].casefold() == "html":
        raise BadInput("", "the file is a web page: use the .rosz or .ros file that BattleScribe saves")
    if root and root[1] not in _ROOTS:
        raise BadInput("", "the file is XML, but not a BattleScribe roster or catalogue")
    if root and root[1] == "roster" and text.count("<") > MAX_ROSTER_TAGS:
        raise BadInput("", f"the roster is past the limit of {MAX_ROSTER_TAGS:,} tags")
    if root and root[1] == "roster" and text.count("=") > MAX_ROSTER_ATTRIBUTES:
        raise BadInput("", f"the roster is past the limit of {MAX_ROSTER_ATTRIBUTES:,} attributes")
    if root and len(text) > _ENDING and not re.search(rf"{root[1]}\s*>", text[-_ENDING:]):
        raise BadInput("", "the file is cut short: save or download it again")


def element_from_json(tag: str, data: object, depth: int = 0) -> Element:
    """A list such as "selections" becomes an element of that name, around one element for each item."""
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

"""A ruleset as a file, which the site and the command line both read."""

from typing import Any, NamedTuple

import msgspec

from rules.core.ruleset import Ruleset
from rules.core.shapes import read
from rules.errors import BadInput
from rules.reading import read_ruleset

from .documents import read_document


class RulesetFile(msgspec.Struct, forbid_unknown_fields=True):
    name: str
    ruleset: dict[str, Any] = {}
    """Options and tables. Whatever is left out is standard."""
    note: str = ""


class NamedRuleset(NamedTuple):
    name: str
    ruleset: Ruleset
    note: str = ""


def read_ruleset_file(data: bytes, name: str = "") -> NamedRuleset:
    """Returns the ruleset in a downloaded file, or in a file of options alone, which is given `name`."""
    document = read_document(data)
    if not (isinstance(document, dict) and document.keys() & {"name", "ruleset"}):
        return NamedRuleset(name, read_ruleset(document))
    file = read({"name": name} | document, RulesetFile)
    try:
        return NamedRuleset(file.name, read_ruleset(file.ruleset), file.note)
    except BadInput as error:
        raise error.inside("ruleset") from None

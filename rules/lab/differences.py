"""The single rules in which two rulesets differ, and a ruleset with just one of them changed."""

from typing import Any, NamedTuple

from ..core.ruleset import Ruleset
from ..reading import ruleset_data

TAUGHT = "special_rules"


class Difference(NamedTuple):
    field: str
    row: str | None = None
    """The key of a table's row, or a taught rule's name. An option has none."""


def differences(before: Ruleset, after: Ruleset) -> list[Difference]:
    old, new = _by_rows(before), _by_rows(after)
    found = []
    for field, was in old.items():
        now = new[field]
        if isinstance(was, dict):
            found += [Difference(field, row) for row in was | now if was.get(row) != now.get(row)]
        elif was != now:
            found.append(Difference(field))
    return found


def taking(base: Ruleset, source: Ruleset, difference: Difference) -> dict[str, Any]:
    """Returns `base` as options, with this one rule as `source` has it."""
    data, (field, row) = _by_rows(base), difference
    theirs = _by_rows(source)[field]
    if row is None:
        data[field] = theirs
    elif row in theirs:
        data[field][row] = theirs[row]
    else:
        del data[field][row]
    return data | {TAUGHT: list(data[TAUGHT].values())}


def _by_rows(ruleset: Ruleset) -> dict[str, Any]:
    data = ruleset_data(ruleset)
    return data | {TAUGHT: {rule["name"]: rule for rule in data[TAUGHT]}}

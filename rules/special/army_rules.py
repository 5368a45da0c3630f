"""Which special rules an army has, and how many of its units carry each."""

from collections import Counter

from msgspec import Struct

from ..core.profiles import Army
from .library import Library, Status
from .spelling import key_of


class RuleCount(Struct, frozen=True):
    name: str
    """As the army first spells it."""
    status: Status
    units: int


def rules_of(army: Army, library: Library) -> list[RuleCount]:
    """Every rule that the army names on a unit, a model or a weapon, the most used first."""
    names: dict[str, str] = {}
    counts: Counter[str] = Counter()
    for unit in army.units:
        counts.update({names.setdefault(key_of(name), name) for name in unit.rule_names()})
    found = (RuleCount(name, library.status_of(name), units) for name, units in counts.items())
    return sorted(found, key=lambda rule: (-rule.units, rule.name.casefold()))

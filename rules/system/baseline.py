"""A result's notes about its ruleset, such as that it is the baseline."""

from collections.abc import Iterable

from ..core.armour_overrides import Wearer, override_notes
from ..core.ruleset import STANDARD, Ruleset
from .systems import is_baseline

BASELINE_NOTE = (
    "Stock 7th edition is played as a baseline, not in full. The rules reference says what it simplifies."
)
_USED_BY_STOCK = ("system", "terrain", "distances", "special_rules")
_STOCK_MEANINGS = {
    "av": "In stock 7th edition AV 1 to 3 is a save of 6+ to 4+, AV 4 and 5 are 3+, and more is 2+.",
    "iv": "In stock 7th edition IV 1 to 4 is an invulnerable save of 6+ to 3+. "
    "Terminator armour always has its 5+.",
    "pen": "In stock 7th edition Pen 0 is no AP, Pen 1 to 5 is AP 6 to 2, and more is AP 1.",
    "visual_cover": "In stock 7th edition any visual cover is a 5+ cover save, at any range.",
    "protective_cover": "In stock 7th edition protective cover 1 is a 5+ cover save, 2 and 3 are 4+, "
    "and more is 3+.",
}


def is_idle(ruleset: Ruleset, option: str) -> bool:
    """Whether this option or table does nothing in the ruleset's game system."""
    return is_baseline(ruleset) and option not in _USED_BY_STOCK


def stock_meaning(stat: str) -> str | None:
    """Returns how the baseline reads one of Fluffhammer's numbers, if it is one of those."""
    return _STOCK_MEANINGS.get(stat)


def ruleset_notes(ruleset: Ruleset, wearers: Iterable[Wearer], where: str = "here") -> tuple[str, ...]:
    """Returns notes on the models that armour overrides miss, or on what the baseline ignores."""
    if not is_baseline(ruleset):
        return override_notes(ruleset, wearers, where)
    idle = ", ".join(
        name
        for name in Ruleset.__struct_fields__
        if is_idle(ruleset, name) and getattr(ruleset, name) != getattr(STANDARD, name)
    )
    passed_over = f"These settings of the ruleset do nothing in stock 7th edition: {idle}."
    return (BASELINE_NOTE, passed_over) if idle else (BASELINE_NOTE,)

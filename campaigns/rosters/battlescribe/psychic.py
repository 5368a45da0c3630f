"""Psykers' profiles and those of their powers, respelt as the rules and weapons that the engine reads."""

import re
from collections.abc import Mapping

from rules.battle.psykers import power_of
from rules.rulebook import BUILT_IN_RULES

from ..cells import read_strength

_PLACE_IN_DISCIPLINE = re.compile(
    r"(?i)^(?:\(?primaris(?: power)?\)?|[0-6](?=\W)|psychic(?: power)?(?= ?[-:]))[ .:)-]*|\s*\(primaris\)$"
)
_DIGIT = re.compile(r"[1-9]", re.ASCII)


def power_name(written: str) -> str:
    """Returns "Smite" for "(Primaris) Smite", and "Enfeeble" for "2 - Enfeeble"."""
    return _PLACE_IN_DISCIPLINE.sub("", written) or written


def _cost(cells: Mapping[str, str]) -> str:
    return found[0] if (found := _DIGIT.search(cells["warp charge"])) else "1"


def as_witchfire(name: str, cells: Mapping[str, str]) -> dict[str, str] | None:
    """Returns a power's cells as a weapon's, if it has a profile and is not built in."""
    if not {"warp charge", "range", "s", "ap"} <= cells.keys() or power_of(BUILT_IN_RULES.find(name)):
        return None
    if read_strength(cells["s"]).value is None and "fleshbane" not in cells.get("type", "").casefold():
        return None
    area = re.search("(?i)beam|nova", cells.get("power category", ""))
    kinds = (cells.get("type"), f"Warp Charge {_cost(cells)}", area and f"Witchfire ({area[0].title()})")
    return {key: cells[key] for key in ("range", "s", "ap")} | {"type": ", ".join(filter(None, kinds))}


def as_rule(name: str, cells: Mapping[str, str]) -> str | None:
    """Returns the rule that stands for a psyker's or a power's profile, or None for any other profile."""
    if "mastery level" in cells:
        level = _DIGIT.search(cells["mastery level"])
        return f"Psyker (Mastery Level {level[0]})" if level else None
    if "warp charge" not in cells or not name:
        return None
    known = power_of(BUILT_IN_RULES.find(name))
    return known.name if known else f"{name[:180]} (Warp Charge {_cost(cells)})"

"""Units inside units: a platoon's squads, a formation's members, a lord's court."""

import re

from ..names import likeness, nouns, plain
from .drafts import ModelGroup, family_of, is_companion
from .members import Members
from .tree import Selection

SQUAD = re.compile(r"\b(?:squad|squadron|battery|mob|brood|court|council|conclave|talon|retinue|maniple)s?\b")
_FORMATION = re.compile(
    r"\b(?:formation|decurion|demi.company|spearhead)\b"
    r"|^(?:command|core|auxill?iary|hq|elites?|troops|fast attack|heavy support)(?:$|:)"
)


def units_among(entry: Selection, members: Members, own: list[ModelGroup]) -> set[Selection]:
    """Returns the members that are units of their own."""
    name = plain(entry.name)
    in_squad = bool(SQUAD.search(name)) and not name.startswith("formation")
    units = set()
    for child, lent in members.items():
        lines = [line for part in child.walk() for line in part.lines]
        is_group = not child.lines or any(inner.holds_lines for inner in child.children)
        if lent or (lines and all(is_companion(line.model.name) for line in lines) and (own or in_squad)):
            continue
        if child.type == "unit" and not is_group:
            # The troopers of a squad are sometimes marked as units.
            apart = bool(own) and not in_squad and not likeness(child.name, entry.name)
            apart = apart or bool(SQUAD.search(plain(child.name)))
        elif child.type == "unit":
            # So is a squadron's tank, which holds another stat line when it has a commander or drones.
            shares_name = (
                child.lines and likeness(child.name, entry.name) and not SQUAD.search(plain(child.name))
            )
            apart = not (in_squad and (shares_name or nouns(child.name)[-1:] == ("team",)))
        else:
            apart = is_group and bool(SQUAD.search(plain(child.name))) and (bool(own) or not in_squad)
        if apart:
            units.add(child)
    troops = [unit for unit in units if not _is_transport(unit)]
    shares_name_with_a_member = any(
        likeness(child.name, entry.name) >= 0.5 for child in members if child not in units
    )
    if not own and not in_squad and (_FORMATION.search(name) or len(troops) > int(shares_name_with_a_member)):
        return set(members)
    return units


def _is_transport(entry: Selection) -> bool:
    first = next((line for part in entry.walk() for line in part.lines), None)
    return (
        first is not None
        and family_of(first) != "foot"
        and ("Transport" in first.model.rules or bool(re.search(r"drop pod|transport", plain(entry.name))))
    )

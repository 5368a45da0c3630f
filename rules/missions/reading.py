"""A mission from plain data, and back."""

from collections.abc import Iterator
from typing import Any

import msgspec
from msgspec.structs import asdict

from ..core.missions import Grant, Mission, Objective
from ..core.rule_shapes import SpecialRule
from ..core.shapes import name_in, read
from ..errors import BadInput
from ..revisions import REVISION
from ..special.built_in import library_of
from ..special.checks import check_taught

_PARTS: dict[str, type[msgspec.Struct]] = {
    "objectives": Objective,
    "grants": Grant,
    "special_rules": SpecialRule,
}
_ROLES = {"objectives": "only_for", "grants": "to"}
_MOST_LOOKED_AT = 100


def read_mission(data: Any, slug: str) -> Mission:
    """Returns the mission under this slug, or raises its first fault with the rest in `others`."""
    if not isinstance(data, dict):
        raise BadInput("", "expected a mission, as an object with a name")
    data = data | {"slug": slug}
    if faults := list(_shape_faults(data)):
        raise BadInput.of_all(faults)
    mission = read(data, Mission)
    if faults := [*_name_faults(mission), *_rule_faults(mission)]:
        raise BadInput.of_all(faults)
    return mission


def mission_data(mission: Mission) -> dict[str, Any]:
    """Returns every field, defaults included, so that a reader need not know them."""
    spelt_out = {key: [asdict(part) for part in getattr(mission, key)] for key in _ROLES}
    data: dict[str, Any] = msgspec.json.decode(msgspec.json.encode(asdict(mission) | spelt_out))
    return data


def _shape_faults(data: dict[str, Any]) -> Iterator[BadInput]:
    """Each field is read by itself, so that one fault does not hide the next."""
    sound = {"slug": data["slug"], "name": "?", "attacker_and_defender": True}
    if "name" not in data:
        yield BadInput("name", "is required")
    for key, value in list(data.items())[:_MOST_LOOKED_AT]:
        yield from list(_part_faults(data, key)) or _faults(sound | {key: value}, Mission)


def _part_faults(data: dict[str, Any], key: str) -> Iterator[BadInput]:
    parts = data[key] if key in _PARTS and isinstance(data[key], list) else []
    for position, part in enumerate(parts[:_MOST_LOOKED_AT]):
        faults, role = _faults(part, _PARTS[key]), _ROLES.get(key)
        if not faults and role and part.get(role) and not data.get("attacker_and_defender"):
            faults = [BadInput(role, "needs a mission that has an attacker and a defender")]
        yield from (fault.inside(f"{key}[{position}]", name_in(part)) for fault in faults)


def _faults(data: Any, shape: type[msgspec.Struct]) -> list[BadInput]:
    try:
        read(data, shape)
    except BadInput as fault:
        return [fault]
    return []


def _name_faults(mission: Mission) -> Iterator[BadInput]:
    if not mission.name.strip():
        yield BadInput("name", "is required")
    names = [objective.name.strip().casefold() for objective in mission.objectives]
    for position, name in enumerate(names):
        if not name or name in names[:position]:
            cause = f'"{mission.objectives[position].name}" is given twice' if name else "is required"
            yield BadInput(f"objectives[{position}].name", cause)
    last = mission.turns + mission.extra_turns
    if (mission.scored_from_turn or 0) > last:
        yield BadInput("scored_from_turn", f"is after turn {last}, the last that can be played")


def _rule_faults(mission: Mission) -> Iterator[BadInput]:
    library = library_of(REVISION, mission.special_rules)
    try:
        check_taught(mission.special_rules, library)
    except BadInput as fault:
        yield fault.inside("special_rules")
        return
    for position, grant in enumerate(mission.grants):
        for unknown in library.not_automated([grant.rule])[:1]:
            cause = f'there is no rule called "{unknown}", built in or among this mission\'s special rules'
            yield BadInput(f"grants[{position}].rule", cause)

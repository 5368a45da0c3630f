"""The special rules that a mission gives to units."""

from msgspec.structs import replace

from ..core.missions import Mission
from ..core.profiles import Unit


def with_grants(unit: Unit, mission: Mission | None, *, attacks: bool) -> Unit:
    """Returns the unit with them among its listed rules, so that they play exactly as those do."""
    if mission is None or not mission.grants:
        return unit
    role = "attacker" if attacks else "defender"
    granted = (grant.rule for grant in mission.grants if grant.to in (None, role))
    return replace(unit, rules=tuple(dict.fromkeys((*unit.rules, *granted))))

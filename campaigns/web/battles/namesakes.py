"""The weapons that tell a unit from others of the same name."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from rules.battle.parts import listed_id
from rules.battle.table import Table
from rules.core.profiles import Weapon
from rules.core.weapons import parse_strength
from rules.system.table_units import TableUnit

MOST_WEAPONS = 3
THROWN_RANGE = 8
USUAL_STRENGTH = 4


class Carried(NamedTuple):
    """A unit's weapon. Guns sort above grenades and blades, and then stronger above weaker."""

    is_gun: bool
    strength: int
    name: str
    number: int
    """1 for the unit's ordinary weapon, whose number changes with every casualty."""

    def __str__(self) -> str:
        return f"{self.number} \N{MULTIPLICATION SIGN} " * (self.number > 1) + self.name


def distinguishing_weapons(table: Table) -> dict[str, str]:
    """Returns words such as "lascannon" by unit id, for namesakes and the parts of a split unit."""
    groups: dict[tuple[int, str], list[TableUnit]] = {}
    for unit in map(table.unit, table.pins):
        groups.setdefault((unit.side, table.unit(listed_id(unit.id)).name), []).append(unit)
    return {
        unit_id: words
        for group in groups.values()
        if len(group) > 1
        for unit_id, words in _differences(group).items()
    }


def _differences(group: Sequence[TableUnit]) -> dict[str, str]:
    """Returns as few of each unit's weapons as set it apart from those that are armed otherwise."""
    loads = {unit.id: _carried(unit) for unit in group}
    kinds = set(loads.values())
    common = frozenset.intersection(*kinds)
    # A weapon that all began with is named only if nothing else differs, or each casualty would rename them.
    issued = set.intersection(*({_name(w) for m in u.profile.models for w in m.weapons} for u in group))
    differing = frozenset.union(*kinds) - common
    if any(one.name not in issued for one in differing):
        common |= {one for one in differing if one.name in issued}
    own = {kind: tuple(sorted(kind - common, reverse=True)) for kind in kinds}
    alike = Counter(weapons[:n] for weapons in set(own.values()) for n in range(1, len(weapons) + 1))
    words = {}
    for kind, weapons in own.items():
        enough = next((n for n in range(1, MOST_WEAPONS) if alike[weapons[:n]] == 1), MOST_WEAPONS)
        words[kind] = ", ".join(map(str, weapons[:enough]))
    return {unit_id: words[kind] for unit_id, kind in loads.items()}


def _carried(unit: TableUnit) -> frozenset[Carried]:
    """Returns the weapons of its living models, or of all its models once it is destroyed."""
    profiles: dict[str, Weapon] = {}
    numbers: Counter[str] = Counter()
    ordinary = set()
    anyone = any(figure.wounds for figure in unit.figures)
    for first in unit.entries():
        figures = unit.figures[first.index : first.index + first.listed.count]
        bearers = [figure for figure in figures if figure.wounds or not (anyone or figure.index in unit.away)]
        # Only vehicles lose their weapons one model at a time.
        for figure in bearers if unit.is_vehicle else bearers[:1]:
            named = {_name(weapon): weapon for _, weapon in figure.weapons()}
            profiles |= named
            numbers.update(dict.fromkeys(named, 1 if unit.is_vehicle else len(bearers)))
        if 2 * len(figures) >= len(unit.figures):
            ordinary |= {_name(weapon) for weapon in first.listed.weapons}
    return frozenset(
        Carried(*_weight(weapon), name, 1 if name in ordinary else numbers[name])
        for name, weapon in profiles.items()
    )


def _name(weapon: Weapon) -> str:
    return (weapon.profile_of or weapon.name).lower()


def _weight(weapon: Weapon) -> tuple[bool, int]:
    is_gun = isinstance(weapon.range, str) or (weapon.range or 0) > THROWN_RANGE
    try:
        return is_gun, parse_strength(weapon.s or 0).of(USUAL_STRENGTH)
    except ValueError:
        return is_gun, 0

"""A model's weapons in the order that the engine wants: the first of each sort is its default."""

import re

from msgspec.structs import replace

from rules.core.profiles import MAX_WEAPONS, Weapon
from rules.core.weapons import is_melee, missing_cells, parse_strength, parse_type
from rules.rulebook import BUILT_IN_RULES

from ..names import plain
from ..weapon_lines import GRENADE
from .ammunition import with_modes_joined
from .drafts import Arm

USUAL_STRENGTH = 4

_BASIC_GUN = re.compile(r"(?:bolt(?:gun|er)|lasgun|autogun|shoota|storm bolter)s?")


def loadout(arms: list[Arm]) -> tuple[Weapon, ...]:
    """Returns the main gun, other guns, pistols, melee weapons (best first), grenades, then unusable ones."""
    seen: set[str] = set()
    ranked = []
    for arm in with_modes_joined(arms[: 2 * MAX_WEAPONS]):
        if GRENADE in arm.profiles[0].rules and arm.name in seen:
            continue
        seen.add(arm.name)
        power = max(map(_power, arm.profiles))
        for weapon in sorted(arm.profiles, key=_is_last_resort):
            place = (_sort(weapon), all(map(_is_last_resort, arm.profiles)), -power)
            ranked.append((place, replace(weapon, profile_of=arm.name if len(arm.profiles) > 1 else None)))
    return tuple(weapon for _, weapon in sorted(ranked, key=lambda entry: entry[0]))[:MAX_WEAPONS]


def _sort(weapon: Weapon) -> int:
    if weapon.type is None or missing_cells(weapon):
        return 4
    if GRENADE in weapon.rules:
        return 3
    return 2 if is_melee(weapon) else int(parse_type(weapon.type).kind == "Pistol")


def _is_last_resort(weapon: Weapon) -> bool:
    risky = re.search(
        r"overcharge|nova.charge|warp charge|witchfire", plain(" ".join((weapon.name, *weapon.rules)))
    )
    return BUILT_IN_RULES.traits_of(weapon.rules).one_use or bool(risky)


def _power(weapon: Weapon) -> float:
    if weapon.type is None or weapon.s is None or _BASIC_GUN.fullmatch(plain(weapon.name)):
        return 0
    traits = BUILT_IN_RULES.traits_of(weapon.rules)
    hits = parse_type(weapon.type).shots.most + 2 * (traits.blast or weapon.range == "Template")
    blow = parse_strength(weapon.s).of(USUAL_STRENGTH) + (weapon.pen or 0)
    return float(blow * hits**0.5) + len(weapon.rules) / 100

"""Recognises, by their names, profiles that are one weapon's firing modes or kinds of ammunition."""

import re
from collections.abc import Sequence

from rules.core.profiles import Weapon

from .names import nouns, plain
from .weapon_lines import GRENADE

AMMUNITION = re.compile(r"\b(?:shells?|rounds?|ammo|ammunition|bolts)\b")
_MISSILE = re.compile(r"(?:frag|krak|flakk?|starshot|sunburst|starhawk|plasma) missiles?")
_MODE = re.compile(r"(.+?)(?: ?\(| - |: )(.+)")
_NO_MODE = re.compile(
    r"hull|turret|sponson|pintle|mount|left|right|front|rear|\barm\b|axial|twin|crafted|pair|\bfw\b|^combi|relic"
)


def weapon_of(name: str) -> str | None:
    """Returns the weapon that has this firing mode, such as "Mortar" for "Mortar (Solid)", or None."""
    if (found := _MODE.fullmatch(name)) and not _NO_MODE.search(plain(name).removeprefix("twin")):
        return found[1]
    if _MISSILE.fullmatch(plain(name)):
        return "Missile Launcher"
    return nouns(name)[-1].title() if nouns(name)[-1:] in (("shell",), ("round",)) else None


def shared_weapon(profiles: Sequence[Weapon]) -> str | None:
    """Returns the name of the weapon if these profiles are all different modes of it, or else None."""
    names = [weapon_of(profile.name) for profile in profiles]
    stats = {(p.type, p.range, p.s, p.pen, p.rules) for p in profiles}
    is_one = len({plain(name or "") for name in names}) == 1 and len(stats) == len(profiles)
    return names[0] if is_one and not any(GRENADE in profile.rules for profile in profiles) else None

"""A selection's weapon profiles as weapons, with the rules that their names and texts give them."""

import re
from collections.abc import Sequence

from msgspec.structs import replace

from rules.core.profiles import Weapon
from rules.core.weapons import is_melee
from rules.rulebook import BUILT_IN_RULES

from ..imported import Doubt
from ..names import likeness, nouns, plain
from ..weapon_lines import GRENADE, distinct_rules, read_weapon_line, rule_name
from .drafts import Arm
from .special_rules import is_weapon_rule, unexplained
from .tree import Profile, Text

_RULES_IN_NAMES = {"Twin-linked": r"twin.?linked|\btl\b|jumele", "Master-crafted": r"master.?crafted"}
SEVERAL_WEAPONS = re.compile(r" (?:and|&|\+|with) | w/|, ")
ABOUT_A_WEAPON = re.compile(r"(?:this|these|the) weapon|(?:weapons?|attacks?) with th|^$")


def arms_of(
    name: str, profiles: list[Profile], rules: tuple[Text, ...], upgrades: Sequence[str] = ()
) -> list[Arm]:
    """Returns the weapons in a selection.

    Its profiles are modes of one weapon, unless they are grenades or its name lists several weapons.
    """
    if "combi" not in plain(name):
        profiles = sorted(profiles, key=lambda profile: not _words(profile.name) <= _words(name))
    lines = {read_weapon_line(profile.name or name, profile.cells): profile.source for profile in profiles}
    own = unexplained(rules, (w for line in lines for w in line.weapons)) if len(lines) == 1 else []
    attached = [
        _spelt(text.name)
        for text in own
        if is_weapon_rule(text.name)
        or (ABOUT_A_WEAPON.search(plain(text.description)) and likeness(text.name, name) < 0.5)
    ]
    attached += map(_spelt, upgrades)
    several = len(lines) > 1 and SEVERAL_WEAPONS.search(plain(name)) and "missile" not in plain(name)
    arms = []
    for line, source in lines.items():
        weapons = tuple(
            _with_rules(w, name if not several else _part(name, w), attached) for w in line.weapons
        )
        title = weapons[0].profile_of or weapons[0].name
        doubts = tuple(Doubt(f"{title}: {doubt}", weapon=title) for doubt in line.doubts)
        arms.append(Arm(title, weapons, doubts, (source,)))
    if len(arms) == 1 or several or any(GRENADE in arm.profiles[0].rules for arm in arms):
        return arms
    doubts = tuple(doubt for arm in arms for doubt in arm.doubts)
    return [Arm(name, tuple(w for arm in arms for w in arm.profiles), doubts, tuple(lines.values()))]


def _words(name: str) -> set[str]:
    return set(nouns(re.sub("[()]", " ", name)))


def _spelt(spelling: str) -> str:
    """Returns a weapon rule's built-in name, or the spelling as given if it holds a number."""
    rule = BUILT_IN_RULES.find(spelling := rule_name(spelling))
    return rule.name if rule and is_weapon_rule(spelling) and not re.search(r"\d", spelling) else spelling


def _part(name: str, weapon: Weapon) -> str:
    """Returns the part of a name like "Twin-linked Lascannon and Heavy Flamer" that means this weapon."""
    return max(SEVERAL_WEAPONS.split(plain(name)), key=lambda part: likeness(part, weapon.name))


def _with_rules(weapon: Weapon, name: str, attached: list[str]) -> Weapon:
    names = plain(f"{name} {weapon.name}")
    named = [rule for rule, pattern in _RULES_IN_NAMES.items() if re.search(pattern, names)]
    if re.search(r"combi.?bolter", plain(name)) and re.fullmatch(r"bolt(?:gun|er)", plain(weapon.name)):
        named.append("Twin-linked")
    added = [rule for rule in (*named, *attached) if rule != "Twin-linked" or not is_melee(weapon)]
    return replace(weapon, rules=distinct_rules((*weapon.rules, *added)))


def as_named(arm: Arm, around: str) -> Arm:
    """Returns the weapon with the rules in its parent's name: "Tarantula with Twin-linked Lascannon"."""
    parts = [(weapon, _part(around, weapon)) for weapon in arm.profiles]
    return arm._replace(
        profiles=tuple(_with_rules(w, part, []) if likeness(part, w.name) else w for w, part in parts)
    )

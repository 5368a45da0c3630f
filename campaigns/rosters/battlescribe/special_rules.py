"""Which of the rules that BattleScribe hangs on a model are the model's, and which only explain a weapon."""

from collections.abc import Iterable

from rules.profiles import Weapon
from rules.special import find_rule

from ..names import nouns
from ..weapon_lines import distinct_rules, rule_name

# fmt: off
_ONLY_ON_WEAPONS = frozenset({
    "Barrage", "Blast", "Destroyer", "Gauss", "Gets Hot", "Graviton", "Grenade", "Gun", "Haywire", "Heavy",
    "Ignores Cover", "Lance", "Master-crafted", "Melta", "No Armour Save", "No Invulnerable Save",
    "One Use Only", "Pinning", "Sniper", "Specialist Weapon", "Sunder", "Template", "Tesla", "Twin-linked",
    "Two-handed", "Unwieldy",
})
_ON_EITHER = frozenset({
    "Armourbane", "Concussive", "Fleshbane", "Instant Death", "Poisoned", "Rending", "Shred", "Skyfire",
})
# fmt: on


def _key(spelling: str) -> object:
    rule = find_rule(rule_name(spelling))
    return rule.name if rule else nouns(spelling)


def is_weapon_rule(spelling: str) -> bool:
    return _key(spelling) not in ("Gun", "Heavy") and _key(spelling) in _ONLY_ON_WEAPONS | _ON_EITHER


def own_rules(spellings: Iterable[str], weapons: Iterable[Weapon]) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """(the model's own rules, weapon rules that none of the unit's `weapons` accounts for)."""
    explained = {_key(name) for weapon in weapons for name in (weapon.name, *weapon.rules)}
    own, stray = [], []
    for spelling in distinct_rules(spellings):
        known = find_rule(spelling) is not None
        if _key(spelling) in explained and (is_weapon_rule(spelling) or not known):
            continue
        if _key(spelling) not in _ONLY_ON_WEAPONS:
            own.append(spelling)
        elif is_weapon_rule(spelling):
            stray.append(spelling)
    return tuple(own), tuple(stray)

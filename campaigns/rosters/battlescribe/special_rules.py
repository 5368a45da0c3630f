"""Which of the rules that BattleScribe lists on a model are the model's, and which only explain a weapon."""

from collections.abc import Iterable

from rules.core.profiles import Weapon
from rules.rulebook import BUILT_IN_RULES

from ..names import nouns
from ..weapon_lines import distinct_rules, rule_name
from .tree import Text

# fmt: off
_ONLY_ON_WEAPONS = frozenset({
    "Barrage", "Blast", "Destroyer", "Gauss", "Gets Hot", "Graviton", "Grenade", "Gun", "Haywire", "Heavy",
    "Ignores Cover", "Lance", "Master-crafted", "Melta", "No Armour Save", "No Invulnerable Save",
    "One Use Only", "Pinning", "Sniper", "Specialist Weapon", "Sunder", "Template", "Tesla", "Twin-linked",
    "Two-handed", "Unwieldy",
})
_ON_EITHER = frozenset({
    "Armourbane", "Blind", "Concussive", "Deflagrate", "Fleshbane", "Instant Death", "Murderous Strike",
    "Poisoned", "Rending", "Shred", "Skyfire", "Soul Blaze", "Strikedown", "Wrecker",
})
_STILL_THE_MODELS = frozenset({
    "Assault Grenades", "Counter-attack", "Daemon", "Eternal Warrior", "Fear", "Fearless", "Feel No Pain",
    "Furious Charge", "Hammer of Wrath", "Hatred", "Monster Hunter", "Preferred Enemy", "Rage", "Relentless",
    "Smash", "Tank Hunters",
})
"""A model that lists one of these has it, even if a weapon in its unit lists it too."""
# fmt: on


def _name(spelling: str) -> str:
    rule = BUILT_IN_RULES.find(rule_name(spelling))
    name = rule.name if rule else rule_name(spelling)
    return "Blast" if name.endswith(" Blast") and rule else name.partition(" (")[0]


def _key(spelling: str) -> object:
    return nouns(_name(spelling)) or spelling


def is_weapon_rule(spelling: str) -> bool:
    name = _name(spelling)
    return name not in ("Gun", "Heavy") and (name in _ONLY_ON_WEAPONS or name in _ON_EITHER)


def unexplained(texts: Iterable[Text], weapons: Iterable[Weapon]) -> list[Text]:
    """Returns the texts that do not just explain the name, type or rules of one of the `weapons`."""
    explained = {_key(name) for w in weapons for name in (w.name, w.type or w.name, *w.rules)}
    return [text for text in texts if _key(text.name) not in explained]


def own_rules(spellings: Iterable[str], weapons: Iterable[Weapon]) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """Returns the model's own rules, and the weapon rules that none of the unit's `weapons` has."""
    explained = {_key(name) for weapon in weapons for name in (weapon.name, *weapon.rules)}
    own, stray = [], []
    for spelling in distinct_rules(spellings):
        if _key(spelling) in explained and _name(spelling) not in _STILL_THE_MODELS:
            continue
        if _name(spelling) not in _ONLY_ON_WEAPONS:
            own.append(spelling)
        elif is_weapon_rule(spelling):
            stray.append(spelling)
    return tuple(own), tuple(stray)

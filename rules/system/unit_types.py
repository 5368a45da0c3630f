"""What each unit type has, beyond its profile."""

from typing import NamedTuple

from ..core.profiles import UnitType
from ..rulebook import Rulebook


class TypeRules(NamedTuple):
    label: str
    rules: tuple[str, ...] = ()
    weapons: int | None = 1
    """How many weapons a model fires; None is all of them."""
    monster: bool = False
    pack: str = ""
    """Either "jump" or "jet"."""
    goes_to_ground: bool = True
    fall_back_dice: int = 2


_JUMP = ("Hammer of Wrath", "Hit & Run", "Skyborne")
_JET = ("Skyborne", "Relentless")
_MONSTER = ("Relentless", "Move Through Cover")
_BIKE = ("Move Through Cover", "Furious Charge", "Hammer of Wrath", "Jink", "Relentless")
_A_MONSTER = TypeRules("Monstrous creature", _MONSTER, weapons=2, monster=True, goes_to_ground=False)

TYPES: dict[UnitType, TypeRules] = {
    "infantry": TypeRules("Infantry"),
    "jump_infantry": TypeRules("Jump infantry", _JUMP, pack="jump", fall_back_dice=3),
    "jet_pack_infantry": TypeRules("Jet pack infantry", _JET, pack="jet"),
    "monstrous_creature": _A_MONSTER,
    "jump_monstrous_creature": _A_MONSTER._replace(
        label="Jump monstrous creature", rules=_MONSTER + _JUMP, pack="jump", fall_back_dice=3
    ),
    "jet_pack_monstrous_creature": _A_MONSTER._replace(
        label="Jet pack monstrous creature", rules=(*_MONSTER, "Skyborne"), pack="jet"
    ),
    "artillery": TypeRules("Artillery"),
    "cavalry": TypeRules(
        "Cavalry", ("Move Through Cover", "Hammer of Wrath", "Furious Charge"), fall_back_dice=3
    ),
    "beast": TypeRules("Beast", ("Move Through Cover", "Momentum", "Stubborn"), fall_back_dice=3),
    "bike": TypeRules("Bike", _BIKE, goes_to_ground=False, fall_back_dice=3),
    "jetbike": TypeRules("Jetbike", (*_BIKE, "Skyborne"), goes_to_ground=False, fall_back_dice=3),
    "vehicle": TypeRules("Vehicle", ("Relentless",), weapons=None, goes_to_ground=False),
    "walker": TypeRules("Walker", ("Relentless", "Hammer of Wrath"), weapons=None, goes_to_ground=False),
    "flyer": TypeRules("Flyer", ("Relentless", "Jink"), weapons=4, goes_to_ground=False),
}

_MOMENTUM = {"hammer_of_wrath": "Hammer of Wrath", "furious_charge": "Furious Charge", "fleet": "Fleet"}


def rules_in_play(unit_type: UnitType, listed: tuple[str, ...], rulebook: Rulebook) -> tuple[str, ...]:
    """A model's listed rules, with those of its type and whatever Momentum stands for."""
    rules = TYPES[unit_type].rules + listed
    if rulebook.special.traits_of(rules).momentum and rulebook.ruleset.momentum in _MOMENTUM:
        return (*rules, _MOMENTUM[rulebook.ruleset.momentum])
    return rules

"""The tables for wounding and for melee. A 7 is a roll that cannot be made."""

from ..core.dice import half
from ..rulebook import Rulebook

MAX_PEN = 10


def wounds_on(strength: int, toughness: int) -> int:
    margin = strength - toughness
    return 7 if margin <= -4 else max(2, min(6, 4 - margin))


def graviton_wounds_on(av: int) -> int:
    return max(2, min(6, 7 - av))


def is_instant_death(strength: int, toughness: int) -> bool:
    return strength >= 2 * toughness


def strikes_on(attacker_ws: int, defender_ws: int) -> int:
    if attacker_ws > defender_ws:
        return 3
    return 5 if defender_ws > 2 * attacker_ws else 4


def melee_pen(weapon_pen: int, strength: int, monstrous: bool, rulebook: Rulebook) -> int:
    might = strength if monstrous else half(strength)
    return min(MAX_PEN, weapon_pen + might) if rulebook.ruleset.melee_pen == "sum" else max(weapon_pen, might)

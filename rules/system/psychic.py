"""The numbers of psychic tests, Deny the Witch and Perils of the Warp."""

from math import comb
from typing import NamedTuple

from ..core.dice import Need

HARNESS = Need(4)
PERILS_SIXES = 2
DICE_A_CHARGE = 2
VEHICLE_LEADERSHIP = 10


class Peril(NamedTuple):
    name: str
    effect: str


PERILS = {
    1: Peril("Swallowed", "a wound; but if it fails a Leadership test it is lost, and its unit is hit"),
    2: Peril("Memory burnt", "a wound, and it forgets a power at random"),
    3: Peril("Drained", "a wound, and each side loses D3 Warp Charge"),
    4: Peril("Seared", "a wound"),
    5: Peril("Strained", "a wound, unless it passes a Leadership test"),
    6: Peril("Flooded", "a wound; but if it passes a Leadership test it is Flooded with Power instead"),
}


def denies_on(casters_level: int, targets_level: int) -> Need:
    """Returns the roll to deny: 1 easier if the target has a psyker, or 2 if that psyker is stronger."""
    return Need(6 - (targets_level > 0) - (targets_level > casters_level))


def usual_spend(cost: int, pool: int) -> int:
    return max(cost, min(pool, DICE_A_CHARGE * cost))


def usual_denial(harnessed: int, need: Need, pool: int) -> int:
    """Returns the dice that cancel so many charges on average, or all that there are."""
    return min(pool, -(-harnessed * 6 // (7 - need.first)))


def chance_of_at_least(successes: int, dice: int, each: float) -> float:
    return sum(comb(dice, n) * each**n * (1 - each) ** (dice - n) for n in range(successes, dice + 1))


def chance_of_perils(dice: int, need: Need = HARNESS) -> float:
    """Returns the chance of two or more 6s, counting those on re-rolled dice."""
    rerolled = {"none": 0, "ones": 1, "fails": need.first - 1}[need.reroll]
    return chance_of_at_least(PERILS_SIXES, dice, (1 + rerolled / 6) / 6)

"""Whom a unit shoots at when whole armies fight."""

from collections.abc import Callable
from random import Random
from typing import Literal, NamedTuple

from ..attack.referee import Referee
from ..odds.chain import TooLarge
from ..odds.exact import target_of
from ..odds.firefight import shooting_phase
from ..profiles import Unit
from .attrition import Aim, Combatant, Force

PolicyName = Literal["most_damage", "weakest", "list_order"]
Harm = dict[tuple[Unit, Unit], float]
"""The wounds that a fresh unit expects to take off a fresh enemy."""

WORK_A_PAIR = 30_000_000
ROLLS_A_PAIR = 40
SLIGHT = 1e-9


class Policy(NamedTuple):
    label: str
    says: str
    appeal: Callable[[Combatant, float], float]
    """Of an enemy, given the wounds expected. The highest is shot at; of equals, the first listed."""


POLICIES: dict[PolicyName, Policy] = {
    "most_damage": Policy(
        "Most damage",
        "Each unit shoots where it expects to destroy the most points' worth, judged as at full strength"
        " but never counting more than the enemy has left.",
        lambda enemy, harm: min(harm, enemy.wounds) * enemy.price / enemy.full,
    ),
    "weakest": Policy(
        "Finish the weakest",
        "Each unit shoots at the enemy with the fewest wounds or hull points left, of those it can harm.",
        lambda enemy, harm: -enemy.wounds,
    ),
    "list_order": Policy(
        "In list order",
        "Each unit shoots at the first enemy in the army list that it can harm.",
        lambda enemy, harm: 0,
    ),
}


def _pairs(one: Force, other: Force) -> list[tuple[Combatant, Combatant]]:
    return [pair for a in one for b in other for pair in ((a, b), (b, a))]


def expected_harm(one: Force, other: Force) -> Harm:
    """Worked out once for a study, and once for units that are alike."""
    distinct = {(a.troop.unit, b.troop.unit): (a, b) for a, b in _pairs(one, other)}
    return {key: _harm(*pair) for key, pair in distinct.items()}


def aim_by(policy: PolicyName, harm: Harm, one: Force, other: Force) -> Aim:
    appeal = POLICIES[policy].appeal
    expected: dict[Combatant, dict[Combatant, float]] = {unit: {} for unit in (*one, *other)}
    for firer, enemy in _pairs(one, other):
        expected[firer][enemy] = harm[firer.troop.unit, enemy.troop.unit]

    def aim(firer: Combatant, enemies: Force) -> Combatant:
        wounds = expected[firer]
        return max(enemies, key=lambda enemy: (wounds[enemy] > 0, appeal(enemy, wounds[enemy])))

    return aim


def _harm(firer: Combatant, enemy: Combatant) -> float:
    engagement, _ = firer.plan(enemy)
    if not engagement.volleys:
        return 0.0
    try:
        target = target_of(engagement, firer.field.ruleset)
        # There may be thousands of pairs, so each has a small part of the usual allowance.
        target.budget.left = min(target.budget.left, WORK_A_PAIR)
        mass = target.start()
        for volley in engagement.volleys:
            mass = target.play(mass, volley).mass
    except TooLarge:
        return max(SLIGHT, _rolled_harm(firer, enemy))
    # Rounded, so that the last bits of one machine's arithmetic never choose between equal targets.
    return round(float(target.losses()[1] @ mass[0]), 9)


def _rolled_harm(firer: Combatant, enemy: Combatant) -> float:
    """On dice of its own, so that a unit's preferences do not change with the study's seed."""
    chance, lost = Random(0).random, 0
    for _ in range(ROLLS_A_PAIR):
        firer.fire(Referee(firer.field.ruleset, shooting_phase(0), dice=lambda: int(6 * chance()) + 1), enemy)
        lost += enemy.full - enemy.wounds
        firer.muster(0)
        enemy.muster(1)
    return lost / ROLLS_A_PAIR

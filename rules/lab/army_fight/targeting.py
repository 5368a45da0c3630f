"""Whom a unit attacks when whole armies fight."""

from collections.abc import Callable
from typing import Literal, NamedTuple

import numpy as np

from ...attack.volley import Engagement
from ...odds.chain import Chances, TooLarge
from ...odds.exact import target_of
from .lookups import Memo, Numbers
from .plans import Field, blows_of, fire_of
from .rolled import SHOOTING, Moment, Rolled
from .states import States

PolicyName = Literal["most_damage", "weakest", "list_order"]

WORK_A_PAIR = 30_000_000
ROLLS_A_PAIR = 40
WOUND = 1_000_000_000
"""Expected wounds are whole billionths, so the last bits of a float never choose between equals."""


class Policy(NamedTuple):
    label: str
    says: str
    appeal: Callable[[Chances, Numbers, Chances], Chances | Numbers]
    """Of enemies, from the wounds expected, those left and the worth of one. Of equals, the first wins."""


POLICIES: dict[PolicyName, Policy] = {
    "most_damage": Policy(
        "Most damage",
        "Each unit shoots where it expects to destroy the most points' worth, judged as at full strength"
        " but never counting more than the enemy has left.",
        lambda harm, left, worth: np.minimum(harm, left) * worth,
    ),
    "weakest": Policy(
        "Finish the weakest",
        "Each unit shoots at the enemy with the fewest wounds or hull points left, of those it can harm.",
        lambda harm, left, worth: -left,
    ),
    "list_order": Policy(
        "In list order",
        "Each unit shoots at the first enemy in the army list that it can harm.",
        lambda harm, left, worth: 0 * left,
    ),
}


class Expectations:
    """The wounds that a fresh unit expects to take off a fresh enemy, by their states and its way."""

    def __init__(self, field: Field, states: States) -> None:
        self.field, self.states = field, states
        self.of_fire = Memo(lambda *pair: self._wounds(lambda *given: fire_of(*given)[0], *pair))
        self.of_blows = Memo(lambda *pair: self._wounds(blows_of, *pair))

    def _wounds(self, plan: Callable[..., Engagement], attacker: int, target: int, way: int) -> int:
        engagement = plan(self.field, self.states.squad(attacker), self.states.squad(target, 1), way)
        if not (engagement.volleys and engagement.target.living):
            return 0
        try:
            odds = target_of(engagement, self.field.rulebook)
            # There may be thousands of pairs, so each has a small part of the usual allowance.
            odds.budget.left = min(odds.budget.left, WORK_A_PAIR)
            chances = odds.after(engagement.volleys)
        except TooLarge:
            return max(1, self._rolled(engagement, attacker, target))
        return round(WOUND * float(odds.losses()[1] @ chances))

    def _rolled(self, engagement: Engagement, attacker: int, target: int) -> int:
        """On dice of its own, so that a unit's preferences do not change with the study's seed."""
        umpire = Rolled(self.states, self.field.rulebook)
        plans, attackers, targets = (
            np.full(ROLLS_A_PAIR, n) for n in (umpire.keep(engagement), attacker, target)
        )
        after = umpire.attack(plans, attackers, targets, Moment(SHOOTING, 1)).targets
        return WOUND * int((self.states.wounds(targets) - self.states.wounds(after)).sum()) // ROLLS_A_PAIR

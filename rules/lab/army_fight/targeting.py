"""Whom a unit attacks when whole armies fight."""

from collections.abc import Callable
from typing import Literal, NamedTuple

import numpy as np

from ...attack.volley import Engagement
from ...odds.chain import Chances, TooLarge
from ...odds.exact import target_of
from .lookups import Memo, Numbers
from .plans import Setting, blows_of, fire_of
from .rolled import SHOOTING, Rolled, Timing
from .states import States

PolicyName = Literal["most_damage", "weakest", "list_order"]

WORK_A_PAIR = 30_000_000
ROLLS_A_PAIR = 40
WOUND = 1_000_000_000
"""Expected wounds are whole billionths, so the last bits of a float never choose between equals."""


class Policy(NamedTuple):
    label: str
    says: str
    priority: Callable[[Chances, Numbers, Chances], Chances | Numbers]
    """Ranks enemies by the wounds expected, those left and the price of one. A tie goes to the first."""


POLICIES: dict[PolicyName, Policy] = {
    "most_damage": Policy(
        "Most damage",
        "Each unit shoots where it expects to destroy the most points. It judges as if both units were at"
        " full strength, but never counts more than the enemy has left.",
        lambda harm, left, price: np.minimum(harm, left) * price,
    ),
    "weakest": Policy(
        "Finish the weakest",
        "Each unit shoots at the enemy with the fewest wounds or hull points left, of those it can harm.",
        lambda harm, left, price: -left,
    ),
    "list_order": Policy(
        "In list order",
        "Each unit shoots at the first enemy in the army list that it can harm.",
        lambda harm, left, price: 0 * left,
    ),
}


class Expectations:
    """The wounds that a fresh unit expects to take off a fresh enemy, by their states and its way."""

    def __init__(self, setting: Setting, states: States) -> None:
        self.setting, self.states = setting, states
        self.of_fire = Memo(lambda *pair: self._wounds(lambda *given: fire_of(*given)[0], *pair))
        self.of_blows = Memo(lambda *pair: self._wounds(blows_of, *pair))

    def _wounds(self, plan: Callable[..., Engagement], attacker: int, target: int, way: int) -> int:
        engagement = plan(self.setting, self.states.squad(attacker), self.states.squad(target, 1), way)
        if not (engagement.volleys and engagement.target.living):
            return 0
        try:
            odds = target_of(engagement, self.setting.rulebook)
            # There may be thousands of pairs, so each has a small part of the usual allowance.
            odds.budget.left = min(odds.budget.left, WORK_A_PAIR)
            chances = odds.after(engagement.volleys)
        except TooLarge:
            return max(1, self._rolled(engagement, attacker, target))
        return round(WOUND * float(odds.losses()[1] @ chances))

    def _rolled(self, engagement: Engagement, attacker: int, target: int) -> int:
        """Returns a sampled mean. Its own dice keep the choice of target the same for every seed."""
        roller = Rolled(self.states, self.setting.rulebook)
        plans, attackers, targets = (
            np.full(ROLLS_A_PAIR, n) for n in (roller.keep(engagement), attacker, target)
        )
        after = roller.attack(plans, attackers, targets, Timing(SHOOTING, 1)).targets
        return WOUND * int((self.states.wounds(targets) - self.states.wounds(after)).sum()) // ROLLS_A_PAIR

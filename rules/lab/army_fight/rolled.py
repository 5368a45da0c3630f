"""Plays each trial's attack or step die by die, through the resolver that battles use."""

from typing import NamedTuple

import numpy as np

from ...attack.referee import Referee
from ...attack.resolve import resolve
from ...attack.timed import inflict
from ...attack.volley import Engagement
from ...core.clock import Clock
from ...odds.randomness import faces
from ...rulebook import Rulebook
from .lookups import Flags, Numbers
from .states import States
from .steps import UnitStep

SHOOTING, ASSAULT = Clock(1), Clock(2)


class Timing(NamedTuple):
    """When something happens to a unit. Its `side` is 0 in its own turn."""

    clock: Clock
    side: int


class Attacked(NamedTuple):
    """For each trial."""

    attackers: Numbers
    targets: Numbers
    score: Numbers
    """Towards a combat's result."""
    pins: Flags


class Rolled:
    shares_plans = False
    """Whether a plan that it keeps can be played on another target."""

    def __init__(self, states: States, rulebook: Rulebook) -> None:
        self.states, self.rulebook = states, rulebook
        self._engagements: list[Engagement] = []
        self.start(np.random.PCG64(0))

    def start(self, bits: np.random.PCG64) -> None:
        """Takes the random numbers of a new batch of trials."""
        self.bits, self._dice = bits, faces(bits).__next__

    @property
    def size(self) -> int:
        """How much it has kept, in cells of a table."""
        return 100 * len(self._engagements)

    def keep(self, engagement: Engagement) -> int:
        """Returns a number above 0 by which `attack` knows it. Both units are set as it was planned."""
        self._engagements.append(engagement)
        return len(self._engagements)

    def attack(self, plans: Numbers, attackers: Numbers, targets: Numbers, timing: Timing) -> Attacked:
        """`timing` is the target's."""
        states, at = self.states, np.flatnonzero(plans)
        after = Attacked(
            attackers.copy(), targets.copy(), np.zeros_like(plans), np.zeros(len(plans), dtype=bool)
        )
        for trial, plan, *units in np.stack([at, plans[at], attackers[at], targets[at]], axis=1).tolist():
            referee = Referee(self.rulebook, timing.clock, dice=self._dice)
            states.squad(units[0], 1 - timing.side)
            states.squad(units[1], timing.side)
            after.pins[trial] = resolve(referee, self._engagements[plan - 1])
            inflict(referee)
            after.score[trial] = sum(tally.score for tally in referee.tallies)
            after.attackers[trial], after.targets[trial] = (
                states.number(states.all[n].simulated) for n in units
            )
        return after

    def step(self, step: UnitStep, units: Numbers, timing: Timing, numbers: Numbers | int = 0) -> Numbers:
        referee = Referee(self.rulebook, timing.clock, dice=self._dice)
        given = np.broadcast_to(numbers, units.shape).tolist()
        ends = (
            self._played(step, referee, *one, timing.side) for one in zip(units.tolist(), given, strict=True)
        )
        return np.fromiter(ends, np.int64, len(units))

    def _played(self, step: UnitStep, referee: Referee, unit: int, number: int, side: int) -> int:
        referee.wrecks.clear()
        return self.states.after(unit, side, lambda squad: step(referee, squad, number))

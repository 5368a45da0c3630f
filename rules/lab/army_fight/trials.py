"""A batch of trials of one fight, in which the armies stand and trade fire."""

from collections.abc import Iterator, Sequence

import numpy as np

from ...core.profiles import Unit
from ...odds.chain import Chances
from . import steps
from .drawn import Drawn
from .lookups import Flags, Numbers
from .plans import INCH, Plans, Setting
from .rolled import ASSAULT, SHOOTING, Rolled, Timing
from .states import SimulatedUnit, States
from .targeting import POLICIES, WOUND, Expectations, PolicyName

_HARMABLE = 1e12
_SHOT_AT = Timing(SHOOTING, 1)


class Armies:
    """Two armies' units, numbered on from the first army to the second, and all that is known of them."""

    def __init__(
        self,
        setting: Setting,
        armies: Sequence[Sequence[Unit]],
        policy: PolicyName,
        *,
        in_points: bool,
        roller: type[Rolled] = Drawn,
    ) -> None:
        self.setting, self.policy, self.states = setting, POLICIES[policy], States()
        self.roller = roller(self.states, setting.rulebook)
        self.plans, self.expected = Plans(setting, self.roller), Expectations(setting, self.states)
        listed = [(side, unit) for side, units in enumerate(armies) for unit in units]
        copies = {
            (side, unit): SimulatedUnit(str(number), unit, setting.rulebook, in_points=in_points)
            for number, (side, unit) in enumerate(dict.fromkeys(listed))
        }
        self.units = [copies[one] for one in listed]
        self.sides = slice(0, len(armies[0])), slice(len(armies[0]), len(listed))
        self.fresh = np.array([self.states.number(unit) for unit in self.units])
        self.price_of_a_wound = np.array([[unit.price / unit.full] for unit in self.units])
        self.is_falling_back = self.states.reading(lambda squad: squad.has("falling_back"))

    def numbers(self, side: int) -> range:
        return range(len(self.units))[self.sides[side]]


class Trials:
    """Its arrays have a row for each unit, and a column for each trial."""

    def __init__(self, armies: Armies, count: int, bits: np.random.PCG64) -> None:
        self.armies, self.setting, self.states, self.roller = (
            armies,
            armies.setting,
            armies.states,
            armies.roller,
        )
        self.roller.start(bits)
        self.now: Numbers = armies.fresh[:, None].repeat(count, axis=1)
        self.wounds = self.states.wounds(self.now)
        self.dealt = np.zeros_like(self.now)
        """The price of what each unit has destroyed."""
        self._last_harmed_by = np.full_like(self.now, -1)

    def play(self, turns: int, first: Numbers) -> Iterator[tuple[int, Flags]]:
        """Pauses as a game turn ends, with its number from 0 and the trials in which it has.

        `first` is each trial's first side. Where that is side 0, the trial waits out one player turn, so that
        all can take the same side's turn together.
        """
        for turn in range(2 * turns + 1):
            side, own_turn = 1 - turn % 2, turn - (first == 0)
            playing = (own_turn >= 0) & (own_turn < 2 * turns)
            if playing.any():
                self.player_turn(side, playing)
            if (ended := playing & (own_turn % 2 == 1)).any():
                yield (turn - 1) // 2, ended

    def player_turn(self, side: int, playing: Flags) -> None:
        self.rally(side, playing)
        began, enemies = self.states.models(self.now), self.armies.sides[1 - side]
        way = self.setting.inches * INCH
        for unit in self.armies.numbers(side):
            standing = self.wounds[enemies] > 0
            at = np.flatnonzero(playing & (self.wounds[unit] > 0) & standing.any(axis=0))
            priority = self.priority(self.expected_fire(unit, enemies, way), enemies, standing)
            self.shoot(unit, enemies.start + priority.argmax(axis=0)[at], at, way)
        self.end_shooting(side, playing, began)
        self.each_unit(steps.end_turn, side, playing & (self.wounds > 0), Timing(ASSAULT, 0))

    def put(self, units: Numbers | int, at: Numbers, states: Numbers) -> None:
        self.now[units, at], self.wounds[units, at] = states, self.states.wounds(states)

    def harm(self, attackers: Numbers | int, targets: Numbers, at: Numbers, states: Numbers) -> None:
        """Puts the targets in these states, to the attackers' credit."""
        lost = self.states.price_left(self.now[targets, at]) - self.states.price_left(states)
        self.dealt[attackers, at] += lost
        self._last_harmed_by[targets, at] = np.where(lost > 0, attackers, self._last_harmed_by[targets, at])
        self.put(targets, at, states)

    def each_unit(
        self, step: steps.UnitStep, side: int, chosen: Flags, when: Timing, numbers: Numbers | None = None
    ) -> None:
        """Plays a step for the chosen units of both armies, in that side's turn."""
        for army, rows in enumerate(self.armies.sides):
            units, at = np.nonzero(chosen[rows])
            units += rows.start
            before, given = self.now[units, at], 0 if numbers is None else numbers[units, at]
            after = self.roller.step(step, before, when._replace(side=int(army != side)), given)
            changed = np.flatnonzero(after != before)
            units, at, before, after = (one[changed] for one in (units, at, before, after))
            self.put(units, at, after)
            # What got up again or healed comes off the credit of whoever last harmed it.
            back, by = (
                self.states.price_left(after) - self.states.price_left(before),
                self._last_harmed_by[units, at],
            )
            owed = np.flatnonzero((back > 0) & (by >= 0))
            np.subtract.at(self.dealt, (by[owed], at[owed]), back[owed])
        np.maximum(self.dealt, 0, out=self.dealt)

    def rally(self, side: int, playing: Flags) -> None:
        fleeing = np.zeros(self.now.shape, dtype=bool)
        own = self.armies.sides[side]
        fleeing[own] = playing & (self.armies.is_falling_back(self.now[own]) > 0)
        self.each_unit(steps.rally, side, fleeing, Timing(SHOOTING, 0))

    def expected_fire(self, unit: int, enemies: slice, ways: Numbers | int) -> Numbers:
        """Returns a row for each enemy."""
        fresh = self.armies.fresh
        return self.armies.expected.of_fire(fresh[[[unit]]], fresh[enemies, None], ways)

    def priority(
        self, expected: Numbers, enemies: slice, allowed: Flags, at: Numbers | slice = slice(None)
    ) -> Chances:
        """Returns a row for each enemy, in which those that can be harmed come above the rest."""
        left, price = self.wounds[enemies][:, at], self.armies.price_of_a_wound[enemies]
        priority = self.armies.policy.priority(expected / WOUND, left, price) + _HARMABLE * (expected > 0)
        return np.where(allowed, priority, -np.inf)

    def shoot(
        self,
        firers: Numbers | int,
        targets: Numbers,
        at: Numbers,
        ways: Numbers | int,
        when: Timing = _SHOT_AT,
    ) -> None:
        """`when` is the targets' moment."""
        after = self.armies.plans.fire(self.now[firers, at], self.now[targets, at], ways, when)
        if self.setting.morale and len(pinned := np.flatnonzero(after.pins)):
            after.targets[pinned] = self.roller.step(steps.check_pinning, after.targets[pinned], when)
        self.put(firers, at, after.attackers)
        self.harm(firers, targets, at, after.targets)

    def end_shooting(self, side: int, playing: Flags, began: Numbers) -> None:
        """There is one Morale test for the whole phase's losses, however many units caused them."""
        lost, when = began - self.states.models(self.now), Timing(SHOOTING, 0)
        if self.setting.morale:
            self.each_unit(steps.check_losses, side, lost > 0, when, lost)
        self.each_unit(steps.end_phase, side, playing & (began > 0), when)

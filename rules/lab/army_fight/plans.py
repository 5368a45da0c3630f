"""One unit's attack on another, planned once for all trials in which both are in the same states."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from ...attack.firing import Gun, first_guns
from ...attack.melee import Round, plan_strike
from ...attack.referee import Referee
from ...attack.shooting import COMBAT_SPEED, Situation, bars_charge, exposure_of, plan_shooting
from ...attack.volley import Engagement, Exposure
from ...errors import BadInput, Impossible
from ...rulebook import Rulebook
from ...system.squads import Squad
from .lookups import Memo, Numbered, Numbers
from .rolled import Attacked, Rolled, Timing

MOVED, OVERWATCH, THEN_CHARGES = (1 << bit for bit in range(3))
INCH = 1 << 3
"""A way of firing is those flags, plus this times the range."""
CHARGED, WAS_CHARGED = 1, 2
STEP = 4
"""A way of striking is one of those or 0, plus this times the Initiative step."""
_SPENT = 1 << 32


class Setting(NamedTuple):
    """The rules, range and cover, which stay the same for the whole fight."""

    rulebook: Rulebook
    inches: int
    under_marker: int
    visual_cover: int
    protective_cover: int
    night_fighting: bool
    morale: bool
    assault: bool


@contextmanager
def _refusals_of(squad: Squad) -> Iterator[None]:
    """Turns an attack that cannot be played into bad input that names the unit."""
    try:
        yield
    except Impossible as refusal:
        raise BadInput("", f"{squad.name}: {refusal.message}") from None


def exposure_on(setting: Setting, target: Squad) -> Exposure:
    return exposure_of(target, setting.visual_cover, setting.protective_cover, night=setting.night_fighting)


def fire_of(setting: Setting, firer: Squad, target: Squad, way: int) -> tuple[Engagement, list[Gun]]:
    """Returns the attack, and the guns that fire in it."""
    inches, moved, overwatch = way // INCH, bool(way & MOVED), bool(way & OVERWATCH)
    guns = first_guns(firer, within=inches, moved=moved, overwatch=overwatch)
    guns = [gun for gun in guns if not (way & THEN_CHARGES and bars_charge(gun))]
    situation = Situation(inches, COMBAT_SPEED * moved, overwatch, setting.under_marker)
    with _refusals_of(firer):
        return plan_shooting(firer, guns, target, situation, exposure_on(setting, target))


def blows_of(setting: Setting, striker: Squad, target: Squad, way: int) -> Engagement:
    """Returns its blows at every step."""
    charged, was_charged = bool(way & CHARGED), bool(way & WAS_CHARGED)
    this_round = Round(charged, was_charged, charged or was_charged).against(
        striker, target.crew(), moved=charged
    )
    with _refusals_of(striker):
        return plan_strike(striker, target, this_round, setting.rulebook, Exposure())


class Plans:
    def __init__(self, setting: Setting, roller: Rolled) -> None:
        self.setting, self.roller, self.states = setting, roller, roller.states
        self._fire, self._blows, self._steps = (
            Memo(self._plan_fire),
            Memo(self._plan_blows),
            Memo(self._steps_of),
        )
        self._spent: Numbered[tuple[tuple[int, int], ...]] = Numbered(())
        self._plain: dict[object, int] = {}
        self._all_blows = lru_cache(maxsize=2000)(self._plan_strike)

    @property
    def size(self) -> int:
        return self.roller.size + 10 * len(self.states.all) + len(self._fire.known) + len(self._blows.known)

    def _plan_fire(self, firer: int, target: int, way: int) -> int:
        ours, theirs = self.states.squad(firer), self.states.squad(target, 1)
        key: object = firer, target, way
        if not (ours.lead.varies or theirs.lead.varies):
            # With no effects to hold against each other, most targets are alike to aim at.
            key = firer, way, exposure_on(self.setting, theirs), theirs.is_vehicle, theirs.zooming
        if key not in self._plain or not self.roller.shares_plans:
            engagement, fired = fire_of(self.setting, ours, theirs, way)
            spent = tuple((gun.bearer.index, gun.position) for gun in fired if gun.traits.one_use)
            plan = self.roller.keep(engagement) if engagement.volleys else 0
            self._plain[key] = plan + _SPENT * self._spent.number(spent)
        return self._plain[key]

    def _spend(self, referee: Referee, squad: Squad, which: int) -> None:
        for place, position in self._spent.things[which]:
            squad.figures[place].gain("weapon_spent", value=position)

    def fire(self, firers: Numbers, targets: Numbers, ways: Numbers | int, timing: Timing) -> Attacked:
        """`timing` is the target's."""
        spent, plans = np.divmod(
            self._fire(self.states.alike_attacking(firers), self.states.alike_to_aim_at(targets), ways),
            _SPENT,
        )
        if len(at := np.flatnonzero(spent)):
            firers = firers.copy()
            firers[at] = self.roller.step(
                self._spend, firers[at], timing._replace(side=1 - timing.side), spent[at]
            )
        return self.roller.attack(plans, firers, targets, timing)

    def _plan_strike(self, striker: int, target: int, way: int) -> Engagement:
        return blows_of(self.setting, self.states.squad(striker), self.states.squad(target, 1), way)

    def _steps_of(self, striker: int, target: int, way: int) -> int:
        return sum({1 << volley.step for volley in self._all_blows(striker, target, way).volleys})

    def _plan_blows(self, striker: int, target: int, way: int) -> int:
        step, way = divmod(way, STEP)
        engagement = self._all_blows(striker, target, way)
        self.states.squad(target, 1)
        volleys = tuple(volley for volley in engagement.volleys if volley.step == step)
        return self.roller.keep(engagement._replace(volleys=volleys))

    def blows(self, strikers: Numbers, targets: Numbers, ways: Numbers, step: int) -> Numbers:
        """Returns the plan of their blows at this step, or 0."""
        plans = np.zeros_like(strikers)
        at = np.flatnonzero(self.states.wounds(strikers) * self.states.wounds(targets))
        ours, theirs, ways = (
            self.states.alike_attacking(strikers[at]),
            self.states.alike_to_wound(targets[at]),
            ways[at],
        )
        now = np.flatnonzero(self._steps(ours, theirs, ways) & 1 << step)
        plans[at[now]] = self._blows(ours[now], theirs[now], ways[now] + STEP * step)
        return plans

"""Trials in which the armies also close, charge and fight. The table is a line, with an army at each end."""

from bisect import bisect_left
from typing import NamedTuple

import numpy as np

from ...attack import leadership
from ...attack.firing import guns_of
from ...attack.melee import HAMMER_STEP
from ...attack.referee import Referee
from ...attack.shooting import COMBAT_SPEED
from ...battle.table import locks
from ...core.dice import FACES, half
from ...core.profiles import MAX_INCHES
from ...core.weapons import reach
from ...odds.randomness import BITS
from ...system.cover import POINT_BLANK
from ...system.matchup import together
from ...system.morale import combat_bonus
from ...system.movement import MAX_CHARGE, allowance, charge_roll, is_slowed_by_damage, pack_of, run_dice
from ...system.squads import Squad
from . import steps
from .lookups import Flags, Memo, Numbers, rolls
from .plans import CHARGED, INCH, MOVED, OVERWATCH, THEN_CHARGES, WAS_CHARGED
from .rolled import ASSAULT, Timing
from .trials import Armies, Trials

_FREE = -1
_NEARER = 1e13
"""Large enough that being an inch nearer outweighs any priority."""
_MAX_MARGIN = 12
_CLOSE_RANGES = np.array([6, POINT_BLANK])
"""Where a unit's fire is set against its blows. At the first, a Template reaches."""
OURS, THEIRS = Timing(ASSAULT, 0), Timing(ASSAULT, 1)


def _is_free(squad: Squad) -> bool:
    return bool(squad.living) and not (squad.has("gone_to_ground") or squad.has("falling_back"))


def _pace(squad: Squad) -> int:
    """Returns the inches that it moves. A vehicle keeps to combat speed, and a flyer needs no move."""
    if not _is_free(squad) or squad.zooming:
        return 0
    inches = allowance(squad, squad.rulebook, pack=pack_of(squad) == "jump").inches
    return min(inches, COMBAT_SPEED) if squad.is_vehicle else inches


def _run_dice(squad: Squad) -> int:
    held = squad.anyone("slow") or squad.has("regrouped") or is_slowed_by_damage(squad) or not _pace(squad)
    return 0 if held or not locks(squad.lead) else run_dice(squad, squad.rulebook)


def _may_charge(squad: Squad) -> bool:
    can = locks(squad.lead) and squad.lead.profile.type != "artillery"
    return can and _pace(squad) > 0 and not squad.has("regrouped")


def _may_overwatch(squad: Squad) -> bool:
    return locks(squad.lead) and not (squad.has("gone_to_ground") or squad.anyone("slow"))


def _ranges(squad: Squad, enemies: list[Squad]) -> list[int]:
    """Returns, for each distance, the longest at which the unit's fire is the same."""
    breakpoints = {POINT_BLANK, MAX_INCHES}
    for weapon in (gun.weapon for figure in squad.lead.entries() for gun in guns_of(figure)):
        if weapon.range is not None:
            breakpoints |= {weapon.min_range - 1, half(reach(weapon)), reach(weapon)}
    rules = [rule for one in (squad, *enemies) for rule in one.lead.possible_rules()]
    conditions = [effect.when for rule in rules for effect in rule.effects if effect.when]
    breakpoints |= {
        inches for when in conditions for inches in (when.within, when.beyond) if inches is not None
    }
    ends = sorted(min(inches, MAX_INCHES) for inches in breakpoints)
    return [ends[bisect_left(ends, inches)] for inches in range(MAX_INCHES + 1)]


class Tactics:
    """How each unit behaves, and what its state allows."""

    def __init__(self, armies: Armies) -> None:
        self.states = states = armies.states
        self.pace, self.run_dice = states.reading(_pace), states.reading(_run_dice)
        self.may_charge, self.may_overwatch = states.reading(_may_charge), states.reading(_may_overwatch)
        self.locks = states.reading(lambda squad: locks(squad.lead))
        self.fall_back_inches = states.reading(lambda squad: 7 * squad.lead.type.fall_back_dice // 2)
        self.causes_fear = states.reading(lambda squad: squad.anyone("fear"))
        self.knows_no_fear = states.reading(lambda squad: squad.anyone("knows_no_fear"))
        self.may_pursue = states.reading(lambda squad: squad.may_pursue)
        self.pursuit_initiative = states.reading(
            lambda squad: max(0, squad.initiative + together(squad).roll("pursuit").add)
        )
        self.combat_bonus = states.reading(combat_bonus)
        self.charge_limit = Memo(self._charge_limit)
        self.ranges: list[Numbers] = []
        self.blows: list[Numbers] = []
        """For each unit, a row for each enemy: what it expects of a charge, or 0 if it shoots better."""
        for side in (0, 1):
            for unit in armies.numbers(side):
                self._add_unit(armies, unit, armies.sides[1 - side])

    def _add_unit(self, armies: Armies, unit: int, enemies: slice) -> None:
        ours, theirs = armies.fresh[[[unit]]], armies.fresh[enemies, None]
        squads = [self.states.squad(state) for state in theirs.ravel().tolist()]
        self.ranges.append(np.array(_ranges(self.states.squad(ours.item()), squads)))
        reachable = np.array([[not squad.zooming] for squad in squads]) * self.may_charge(ours)
        blows, fire = (
            int((expected * armies.price_of_a_wound[enemies]).sum().round())
            for expected in (
                armies.expected.of_blows(ours, theirs, 0) * reachable,
                armies.expected.of_fire(ours, theirs, _CLOSE_RANGES * INCH).max(axis=1, keepdims=True),
            )
        )
        self.blows.append(
            armies.expected.of_blows(ours, theirs, CHARGED) * reachable if blows > fire else 0 * theirs
        )

    def _charge_limit(self, unit: int, inches: int) -> int:
        roll = charge_roll(self.states.squad(unit), difficult_terrain=False, pack=False)
        return round(roll.chance(inches) * (1 << BITS))

    def check_fear(self, referee: Referee, squad: Squad, enemy: int) -> None:
        leadership.fear_test(referee, squad, [self.states.squad(enemy, 1 - squad.lead.side)])


class _Charge(NamedTuple):
    unit: int
    targets: Numbers
    at: Numbers


class AssaultTrials(Trials):
    def __init__(self, armies: Armies, tactics: Tactics, count: int, bits: np.random.PCG64) -> None:
        super().__init__(armies, count, bits)
        self.tactics, self.bits = tactics, bits
        self.places = np.zeros_like(self.now)
        """Inches from the first army's line."""
        self.places[armies.sides[1]] = self.setting.inches
        self.opponents = np.full_like(self.now, _FREE)
        """The unit that each is fighting."""

    def player_turn(self, side: int, playing: Flags) -> None:
        self.rally(side, playing)
        enemies, began = self.armies.sides[1 - side], self.states.models(self.now)
        claimed = np.zeros(self.now[enemies].shape, dtype=bool)
        charges = [self._move_and_shoot(unit, side, playing, claimed) for unit in self.armies.numbers(side)]
        self.end_shooting(side, playing, began)
        standing, charged = playing & (self.wounds > 0), np.zeros(self.now.shape, dtype=bool)
        for charge in charges:
            self._charge(charge, charged)
        self._fight(side, playing, charged)
        self.each_unit(steps.end_phase, side, standing, OURS)
        self.each_unit(steps.end_turn, side, playing & (self.wounds > 0), OURS)
        units, at = np.nonzero(self.opponents != _FREE)
        over = self.wounds[units, at] * self.wounds[self.opponents[units, at], at] == 0
        self.opponents[units[over], at[over]] = _FREE

    def _dice(self, count: int) -> Numbers:
        return (rolls(self.bits, count) * len(FACES) >> BITS) + 1

    def _distances(self, unit: int, enemies: slice, at: Numbers) -> Numbers:
        gaps: Numbers = np.abs(self.places[enemies][:, at] - self.places[unit, at])
        return np.clip(gaps, 1, MAX_INCHES)

    def _advance(self, unit: int, goals: Numbers, at: Numbers, inches: Numbers) -> Flags:
        """Returns whether it moved. It stops an inch short."""
        gap = self.places[goals, at] - self.places[unit, at]
        gone = np.clip(np.abs(gap) - 1, 0, inches)
        self.places[unit, at] += np.sign(gap) * gone
        moved: Flags = gone > 0
        return moved

    def _move_and_shoot(self, unit: int, side: int, playing: Flags, claimed: Flags) -> _Charge:
        """Returns the charges that it means to make. `claimed` marks the enemies that others will charge."""
        tactics, enemies = self.tactics, self.armies.sides[1 - side]
        exposed = (self.wounds[enemies] > 0) & (self.opponents[enemies] == _FREE)
        at = np.flatnonzero(
            playing & (self.wounds[unit] > 0) & (self.opponents[unit] == _FREE) & exposed.any(axis=0)
        )
        states, exposed, each = self.now[unit, at], exposed[:, at], np.arange(len(at))
        fleeing = self.armies.is_falling_back(states)
        self.places[unit, at] += (2 * side - 1) * fleeing * tactics.fall_back_inches(states)
        distances, ranges = self._distances(unit, enemies, at), tactics.ranges[unit] * INCH
        chargeable = exposed & ~claimed[:, at] & (tactics.blows[unit] > 0)
        wants_melee = chargeable.any(axis=0)
        priority = self.priority(tactics.blows[unit], enemies, np.where(wants_melee, chargeable, exposed), at)
        goals = (priority - _NEARER * distances).argmax(axis=0)
        can_harm = self.expected_fire(unit, enemies, ranges[1]) > 0
        in_range = (exposed & (self.expected_fire(unit, enemies, ranges[distances]) > 0)).any(axis=0)
        advances = wants_melee | (~in_range & (exposed & can_harm).any(axis=0))
        moved = self._advance(unit, enemies.start + goals, at, tactics.pace(states) * advances)
        distances = self._distances(unit, enemies, at)
        charges = wants_melee & (distances[goals, each] <= MAX_CHARGE) & (tactics.may_charge(states) > 0)
        claimed[goals[charges], at[charges]] = True
        expected = self.expected_fire(unit, enemies, ranges[distances])
        targets = np.where(charges, goals, self.priority(expected, enemies, exposed, at).argmax(axis=0))
        fires = expected[targets, each] > 0
        ways = ranges[distances[targets, each]] + MOVED * moved + THEN_CHARGES * charges
        self.shoot(unit, enemies.start + targets[fires], at[fires], ways[fires])
        dice = tactics.run_dice(states) * (advances & ~fires & ~charges)
        for die in range(dice.max(initial=0)):
            runs = np.flatnonzero(dice > die)
            self._advance(unit, enemies.start + goals[runs], at[runs], self._dice(len(runs)))
        return _Charge(unit, enemies.start + goals[charges], at[charges])

    def _charge(self, charge: _Charge, charged: Flags) -> None:
        tactics, (unit, targets, at) = self.tactics, charge

        def able() -> tuple[Numbers, Numbers]:
            still = tactics.may_charge(self.now[unit, at]) * self.wounds[targets, at] > 0
            return targets[still], at[still]

        targets, at = able()
        inches = np.maximum(1, np.abs(self.places[targets, at] - self.places[unit, at]))
        for defender in np.unique(targets).tolist():
            fires = (targets == defender) & (tactics.may_overwatch(self.now[targets, at]) > 0)
            ways = tactics.ranges[defender][inches[fires]] * INCH + OVERWATCH
            self.shoot(defender, np.full(fires.sum(), unit), at[fires], ways, OURS)
        targets, at = able()
        inches = np.maximum(1, np.abs(self.places[targets, at] - self.places[unit, at]))
        limits = tactics.charge_limit(self.states.alike_attacking(self.now[unit, at]), inches)
        reaches = rolls(self.bits, len(at)) < limits
        targets, at = targets[reaches], at[reaches]
        self.places[unit, at] = self.places[targets, at]
        states = self.roller.step(steps.stand_up, self.now[targets, at], THEIRS)
        for step in (steps.rally, steps.cut_down):
            fleeing = np.flatnonzero(self.armies.is_falling_back(states))
            states[fleeing] = self.roller.step(step, states[fleeing], THEIRS)
        self.harm(unit, targets, at, states)
        self.opponents[unit, at], self.opponents[targets, at], charged[unit, at] = targets, unit, True

    def _fight(self, side: int, playing: Flags, charged: Flags) -> None:
        """A round of every combat in every trial. Each list here has our side first."""
        own, tactics = self.armies.sides[side], self.tactics
        ours, at = np.nonzero(playing & (self.opponents[own] != _FREE))
        ours += own.start
        units, timings = (ours, self.opponents[ours, at]), (OURS, THEIRS)
        ways = CHARGED * charged[ours, at], WAS_CHARGED * charged[ours, at]
        states = [self.now[one, at] for one in units]
        for one in (0, 1):
            tests = np.flatnonzero(tactics.causes_fear(states[1 - one]))
            enemy = self.states.alike_to_aim_at(states[1 - one][tests])
            states[one][tests] = self.roller.step(tactics.check_fear, states[one][tests], timings[one], enemy)
        scores = [np.zeros_like(at), np.zeros_like(at)]
        for step in range(HAMMER_STEP, 0, -1):
            plans = [self.armies.plans.blows(states[one], states[1 - one], ways[one], step) for one in (0, 1)]
            for one in (0, 1):
                struck = self.roller.attack(plans[one], states[one], states[1 - one], timings[1 - one])
                states[1 - one], scores[one] = struck.targets, scores[one] + struck.score
        locked = tactics.locks(states[0]) * tactics.locks(states[1]) > 0
        if self.setting.morale:
            lead = scores[0] + tactics.combat_bonus(states[0]) - scores[1] - tactics.combat_bonus(states[1])
            for one, margin in enumerate((-lead, lead)):
                self._test(states[one], states[1 - one], margin * locked, timings[one])
        for one in (0, 1):
            self.harm(units[1 - one], units[one], at, states[one])
            locked &= self.armies.is_falling_back(states[one]) == 0
        for parted in units:
            self.opponents[parted[~locked], at[~locked]] = _FREE

    def _test(self, losers: Numbers, winners: Numbers, margin: Numbers, timing: Timing) -> None:
        """Morale and pursuit, wherever the margin is above 0. Changes `losers`."""
        tactics, wounds = self.tactics, self.states.wounds
        at = np.flatnonzero((margin > 0) & (wounds(losers) * wounds(winners) > 0))
        before, pursuers = losers[at], winners[at]
        after = self.roller.step(steps.check_defeat, before, timing, np.minimum(margin[at], _MAX_MARGIN))
        gains = (
            tactics.pursuit_initiative(pursuers)
            + self._dice(len(at))
            - tactics.pursuit_initiative(before)
            - self._dice(len(at))
        )
        caught = (self.armies.is_falling_back(after) * tactics.may_pursue(pursuers) > 0) & (gains >= 0)
        fights_on = caught & (tactics.knows_no_fear(before) > 0)
        after[fights_on] = before[fights_on]
        slain = caught & ~fights_on
        after[slain] = self.roller.step(steps.cut_down, after[slain], timing)
        losers[at] = after

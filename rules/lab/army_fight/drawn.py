"""Plays an attack or a step in every trial at once, by drawing from exact tables.

A volley's hits and wounds are each one draw. Then each wound is two: the harm that it does, and the state
that this leaves. Keeping those apart keeps the tables small, as a harm is the same whatever weapon did it.
"""

from collections import defaultdict
from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

import numpy as np

from ...attack.needs import to_wound
from ...attack.referee import Referee
from ...attack.timed import inflict
from ...attack.volley import Engagement, Exposure, Shots, Volley, follow_up, ordinary_wound, wound_on_a_six
from ...core.dice import Need
from ...core.rule_shapes import SpecialRule
from ...odds.chain import MAX_WORK, Budget, Chances
from ...odds.one_hit import share_of_sixes
from ...odds.rolls import (
    follow_up_hits,
    pool_hits,
    times,
    volley_hits,
)
from ...odds.target import aim_at, by_strength, needs_in
from ...rulebook import Rulebook
from ...system.squads import Squad
from .branching import TooManyWays, chances_of
from .harms import PENETRATES, UNSAVED, harms_of, suffer
from .lookups import Column, Draws, Flags, Memo, Numbered, Numbers
from .rolled import Attacked, Rolled, Timing
from .states import States
from .steps import ONES_EACH, UnitStep, overheat

_HALF = 1 << 20
"""Two numbers are packed into one as the first, plus the second times this."""
_NO_TABLE = -1
PINS, ROLLS_STRENGTH, FOLLOWS_UP, INFLICTS = (1 << bit for bit in range(4))


class _Dice(NamedTuple):
    """Pools that roll to hit together, without their bearers."""

    pools: tuple[tuple[Shots, int, Need | None], ...]
    under_marker: int | None
    counts_ones: bool


class _Link(NamedTuple):
    """One draw of hits. An attack is a chain of them."""

    dice: int
    bearer: int
    """The firer whose 1s get hot."""
    weapon: int
    """Set on a volley's last link, whose hits then land."""
    following: int


class _Harmed(NamedTuple):
    """For each trial, and changed in place."""

    targets: Numbers
    hull_score: Numbers
    pins: Flags
    afflicted: dict[SpecialRule, Flags]


def _listed(chances: Chances) -> dict[int, float]:
    return dict(enumerate(chances.tolist()))


class Drawn(Rolled):
    shares_plans = True

    def __init__(self, states: States, rulebook: Rulebook) -> None:
        super().__init__(states, rulebook)
        nothing = Volley("", "other", (), 0, 0)
        self._weapons: Numbered[tuple[Volley, Exposure]] = Numbered((nothing, Exposure()))
        self._pools: Numbered[_Dice] = Numbered()
        self._links = Numbered(_Link(0, 0, 0, 0))
        self._chances = Numbered(0.0)
        self._rules: Numbered[SpecialRule] = Numbered()
        self._steps: dict[tuple[UnitStep, Timing], Draws] = {}
        self._link = [Column(partial(self._field, place)) for place in range(len(_Link._fields))]
        self._features = Column(self._features_of)
        self._is_vehicle = states.reading(lambda squad: squad.is_vehicle)
        self._wounding = Memo(self._wounding_of)
        self._hits, self._successes = Draws(self._hits_of), Draws(self._successes_of)
        self._strengths, self._follow_ups = Draws(self._strengths_of), Draws(self._follow_ups_of)
        self._follower = Column(self._follower_of)
        self._harms = Draws(self._harms_of)

    @property
    def size(self) -> int:
        tables = (self._hits, self._successes, self._harms, *self._steps.values())
        return sum(table.size for table in tables) + 20 * len(self._weapons.things)

    def keep(self, engagement: Engagement) -> int:
        links = [link for volley in engagement.volleys for link in self._links_of(volley, engagement)]
        following = 0
        for link in reversed(links):
            following = self._links.number(link._replace(following=following))
        return following

    def _links_of(self, volley: Volley, engagement: Engagement) -> Iterator[_Link]:
        """A roll of 1 both misses and burns, so guns that get hot are drawn firer by firer."""
        needs = needs_in(aim_at(volley, engagement.target))
        pools = [
            (shots._replace(bearers=(), why="", notes=()), len(shots.bearers), need)
            for shots, need in zip(volley.shots, needs, strict=True)
        ]
        weapon = self._weapons.number((volley._replace(weapon="", shots=(), step=0), engagement.exposure))
        if not (volley.traits.gets_hot and volley.kind == "shooting"):
            yield _Link(self._pools.number(_Dice(tuple(pools), volley.under_marker, False)), 0, weapon, 0)
            return
        firers = [
            (pool, bearer)
            for pool, shots in zip(pools, volley.shots, strict=True)
            for bearer in shots.bearers
        ]
        for place, ((shots, _, need), bearer) in enumerate(firers, 1):
            dice = self._pools.number(_Dice(((shots, 1, need),), volley.under_marker, True))
            yield _Link(dice, bearer.index, weapon * (place == len(firers)), 0)

    def _field(self, place: int, link: int) -> int:
        return self._links.things[link][place]

    def _features_of(self, weapon: int) -> int:
        volley = self._weapons.things[weapon][0]
        has = volley.traits.pinning, volley.strength_dice.dice, follow_up(volley), volley.inflicting
        return sum(
            flag for flag, one in zip((PINS, ROLLS_STRENGTH, FOLLOWS_UP, INFLICTS), has, strict=True) if one
        )

    def _hits_of(self, number: int) -> dict[int, float]:
        dice = self._pools.things[number]
        pools = tuple(shots._replace(bearers=(None,) * firers) for shots, firers, _ in dice.pools)  # type: ignore[arg-type]
        volley = Volley("", "other", pools, 0, 0, under_marker=dice.under_marker)
        needs = [need for *_, need in dice.pools]
        if not dice.counts_ones:
            return _listed(volley_hits(volley, needs, Budget(100 * MAX_WORK)))
        per_one = volley.most_hits * (1 + pools[0].extra_hits_on_six) + 1
        both = _listed(pool_hits(pools[0], needs[0], volley, per_one))
        return {total % per_one + total // per_one * _HALF: chance for total, chance in both.items()}

    def _successes_of(self, chance: int, dice: int) -> dict[int, float]:
        each = self._chances.things[chance]
        return _listed(times(np.array([1 - each, each]), dice))

    def _strengths_of(self, weapon: int) -> dict[int, float]:
        volley, exposure = self._weapons.things[weapon]
        return {self._weapons.number((one, exposure)): p for one, p in by_strength(volley, self.rulebook)}

    def _follower_of(self, weapon: int) -> int:
        volley, exposure = self._weapons.things[weapon]
        return self._weapons.number((more.volley, exposure)) if (more := follow_up(volley)) else 0

    def _follow_ups_of(self, weapon: int, lost: int) -> dict[int, float]:
        more = follow_up(self._weapons.things[weapon][0])
        assert more
        return _listed(times(follow_up_hits(more), lost))

    def _wounding_of(self, weapon: int, target: int) -> int:
        """Returns the chance that a hit wounds, and that a wound is a six that counts, by their numbers."""
        volley, squad = self._weapons.things[weapon][0], self.states.squad(target)
        squad = squad.crew() if volley.kind == "melee" else squad
        if squad.is_vehicle and not volley.traits.destroyer:
            return self._chances.number(1.0)
        need = to_wound(volley, squad).need
        six = share_of_sixes(volley, need)
        return self._chances.number(need.chance) + _HALF * self._chances.number(six)

    def _harms_of(self, weapon: int, target: int, six: int) -> dict[int, float]:
        volley, exposure = self._weapons.things[weapon]
        wound = wound_on_a_six(volley) if six else ordinary_wound(volley)
        return harms_of(self.states.squad(target), volley, wound, exposure)

    def _ends_of(self, step: UnitStep, timing: Timing, unit: int, number: int) -> dict[int, float]:
        def play(referee: Referee) -> int:
            return self._played(step, referee, unit, number, timing.side)

        try:
            return chances_of(play, self.rulebook, timing.clock)
        except TooManyWays:
            return {_NO_TABLE: 1.0}

    def step(self, step: UnitStep, units: Numbers, timing: Timing, numbers: Numbers | int = 0) -> Numbers:
        if (step, timing) not in self._steps:
            self._steps[step, timing] = Draws(partial(self._ends_of, step, timing))
        ends = self._steps[step, timing](self.bits, units, numbers)
        if (rolled := ends == _NO_TABLE).any():
            given = np.broadcast_to(numbers, units.shape)
            ends[rolled] = super().step(step, units[rolled], timing, given[rolled])
        return ends

    def attack(self, plans: Numbers, attackers: Numbers, targets: Numbers, timing: Timing) -> Attacked:
        count, (dice, bearer, weapon, following) = len(plans), self._link
        harmed = _Harmed(
            targets.copy(),
            np.zeros(count, dtype=np.int64),
            np.zeros(count, dtype=bool),
            defaultdict(lambda: np.zeros(count, dtype=bool)),
        )
        ones: dict[int, Numbers] = defaultdict(lambda: np.zeros(count, dtype=np.int64))
        at = np.flatnonzero(plans)
        links, hits = plans[at], np.zeros(len(at), dtype=np.int64)
        while len(at):
            hits += self._hits(self.bits, dice(links))
            for place in np.unique(bearer(links[hot])).tolist() if (hot := hits >= _HALF).any() else ():
                own = hot & (bearer(links) == place)
                ones[place][at[own]] += hits[own] // _HALF
            hits %= _HALF
            weapons = weapon(links)
            lands = np.flatnonzero(weapons * hits)
            self._land(harmed, at[lands], weapons[lands], hits[lands], timing)
            links = following(links)
            goes_on = np.flatnonzero(links * self.states.wounds(harmed.targets[at]))
            at, links, hits = at[goes_on], links[goes_on], (hits * (weapons == 0))[goes_on]
        return self._aftermath(harmed, attackers.copy(), targets, ones, timing)

    def _aftermath(
        self, harmed: _Harmed, attackers: Numbers, before: Numbers, ones: dict[int, Numbers], timing: Timing
    ) -> Attacked:
        # A casualty moves only the models ahead of it, so the places that follow stay right.
        for place in sorted(ones):
            at, own = np.flatnonzero(ones[place]), timing._replace(side=1 - timing.side)
            which = place * ONES_EACH + np.minimum(ones[place][at], ONES_EACH - 1)
            attackers[at] = self.step(overheat, attackers[at], own, which)
        targets = harmed.targets
        for rule in sorted(harmed.afflicted, key=lambda rule: rule.name):
            at = np.flatnonzero(harmed.afflicted[rule])
            targets[at] = self.step(self._afflict, targets[at], timing, self._rules.number(rule))
        lost = self.states.wounds(before) - self.states.wounds(targets)
        return Attacked(
            attackers, targets, np.where(self._is_vehicle(before), harmed.hull_score, lost), harmed.pins
        )

    def _afflict(self, referee: Referee, squad: Squad, rule: int) -> None:
        referee.inflicted[squad.lead.id, self._rules.things[rule]] = squad
        inflict(referee)

    def _land(self, harmed: _Harmed, at: Numbers, weapons: Numbers, hits: Numbers, timing: Timing) -> None:
        """One volley's hits, in these trials."""
        features, wounds = self._features(weapons), self.states.wounds
        present = int(np.bitwise_or.reduce(features))
        if present & ROLLS_STRENGTH:
            rolls = np.flatnonzero(features & ROLLS_STRENGTH)
            weapons[rolls] = self._strengths(self.bits, weapons[rolls])
        before = harmed.targets[at]
        hurt = self._wound(harmed, at, weapons, hits, timing)
        if present & FOLLOWS_UP:
            left = wounds(harmed.targets[at])
            more = np.flatnonzero((features & FOLLOWS_UP) * left * (1 - self._is_vehicle(before)))
            again = self._follow_ups(self.bits, weapons[more], (wounds(before) - left)[more])
            self._wound(harmed, at[more], self._follower(weapons[more]), again, timing)
        if present & PINS:
            harmed.pins[at] |= hurt & (features & PINS > 0)
        for weapon in np.unique(weapons[features & INFLICTS > 0]).tolist() if present & INFLICTS else ():
            for rule in self._weapons.things[weapon][0].inflicting:
                on_a_hit = bool(rule.inflicts and rule.inflicts.after == "hit")
                harmed.afflicted[rule][at] |= (weapons == weapon) & (hurt | on_a_hit)

    def _wound(self, harmed: _Harmed, at: Numbers, weapons: Numbers, hits: Numbers, timing: Timing) -> Flags:
        """Returns whether any went unsaved. Every six that counts waits until last."""
        six, chance = np.divmod(
            self._wounding(weapons, self.states.alike_to_wound(harmed.targets[at])), _HALF
        )
        wounds, sixes = self._successes(self.bits, chance, hits), np.zeros_like(hits)
        if len(apart := np.flatnonzero(six)):
            sixes[apart] = self._successes(self.bits, six[apart], wounds[apart])
        hurt = np.zeros(len(at), dtype=bool)
        taking = np.flatnonzero(wounds)
        while len(taking):
            trials = at[taking]
            targets, left = harmed.targets[trials], wounds[taking]
            harms = self._harms(
                self.bits, weapons[taking], self.states.alike_to_save(targets), left <= sixes[taking]
            )
            harmed.targets[trials] = targets = self.step(suffer, targets, timing, harms)
            hurt[taking] |= harms & UNSAVED > 0
            harmed.hull_score[trials] += (harms & UNSAVED) + (harms & PENETRATES > 0)
            wounds[taking] = left = left - 1
            taking = taking[left * self.states.wounds(targets) > 0]
        return hurt

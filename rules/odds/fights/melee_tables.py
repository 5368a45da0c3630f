"""Each round of a melee with no vehicle in it, as exact chances. A unit's state is its wounds lost."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from functools import cache
from itertools import chain, product, repeat
from typing import NamedTuple

import numpy as np

from ...attack import leadership
from ...attack.referee import Referee
from ...battle.play import Play
from ...core.dice import FACES
from ...scenario import Scenario
from ...system.morale import combat_result, fears
from ...system.squads import Squad
from ..chain import CALL, Budget, Chances, TooLarge
from ..ranks import Ranks
from .alias import AliasTable
from .melee import IDS, Flight, SimulatedMelee, next_round
from .tables import MAX_FIGHT_WORK, UNSEEN, Tables, check_tabular, explore


class Position(NamedTuple):
    lost: tuple[int, int]
    flight: Flight = Flight.NONE
    first: bool = False


def _two_dice() -> Iterator[Callable[[], int]]:
    """Each way that the next two dice can fall. Any more only say how far a unit runs."""
    return (chain(pair, repeat(1)).__next__ for pair in product(FACES, FACES))


class _Rounds:
    def __init__(self, scenario: Scenario, budget: Budget) -> None:
        self.melee, self.budget = SimulatedMelee(scenario), budget
        self.units = [self.melee.table().unit(key) for key in IDS]
        self._check()
        self.dead = [
            [*(figure.index for figure in unit.figures for _ in range(figure.full)), len(unit.figures)]
            for unit in self.units
        ]
        """For each side, the casualties at each number of wounds lost."""
        self.models = sum(len(unit.figures) for unit in self.units)
        budget.spend(200 * (len(self.dead[0]) * len(self.dead[1])) ** 2)
        self.kind = [
            [next(g.index for g in unit.figures if g.model is f.model) for f in unit.figures]
            for unit in self.units
        ]
        """The first figure of each one's profile. Morale and pursuit depend on which profiles are left."""
        self.steps, self.chance_to_hold, self.flee = (
            cache(self._steps),
            cache(self._chance_to_hold),
            cache(self._flee),
        )

    def _check(self) -> None:
        for unit, blows in zip(self.units, reversed(self.melee.openings), strict=True):
            check_tabular(unit)
            slows = any(volley.traits.concussive for volley in blows.volleys)
            slowed = slows and any(figure.full > 1 for figure in unit.figures)
            afraid = fears(Squad([unit]), Squad([self.units[1 - unit.side]]))
            if slowed or afraid or unit.profile.is_vehicle or unit.profile.type == "artillery":
                raise TooLarge("attack", "has a unit with more to its state than wounds")

    def _table(self, dead: dict[int, int]) -> Play:
        self.budget.spend(30 * CALL + 3 * CALL * self.models)
        play = self.melee.table()
        for side, casualties in dead.items():
            for figure in play.unit(IDS[side]).figures[:casualties]:
                figure.wounds = 0
        return play

    def _blows(self, side: int, dead: int, first: bool) -> dict[int, Chances]:
        """By Initiative step: where this side's blows take each state of its enemy."""
        play = self._table({side: dead})
        if not first:
            next_round(play)
        blows = self.melee.blows(play, side)
        moves: dict[int, Chances] = {}
        if blows.volleys:
            ranks = Ranks(blows, self.melee.rulebook, self.budget, whole=True)
            for volley in blows.volleys:
                moves[volley.step] = ranks.play(moves.get(volley.step, np.eye(ranks.size)), volley).mass
        return moves

    def _steps(self, first: bool) -> list[tuple[Chances, Chances]]:
        """For each step, highest first, and each side: [its state, its enemy's state, its enemy's next]."""
        blows = [{dead: self._blows(side, dead, first) for dead in set(self.dead[side])} for side in (0, 1)]

        def moves(side: int, step: int) -> Chances:
            unmoved = np.eye(len(self.dead[1 - side]))
            return np.array([blows[side][dead].get(step, unmoved) for dead in self.dead[side]])

        steps = sorted({step for side in blows for due in side.values() for step in due}, reverse=True)
        return [(moves(0, step), moves(1, step)) for step in steps]

    def _chance_to_hold(self, side: int, dead: int, margin: int) -> float:
        """The chance that this side holds."""
        play = self._table({side: dead})
        squad = play.squad(IDS[side])
        self.budget.spend(36 * (5 * CALL + 300 * self.models))
        referees = (Referee(play.rulebook, play.clock, dice=dice) for dice in _two_dice())
        return sum(leadership.holds(referee, squad, "Morale", margin) for referee in referees) / 36

    def _flee(self, loser: int, *dead: int) -> dict[Flight, float]:
        ends = Counter(
            self.melee.flee(self._table(dict(enumerate(dead))), loser, dice) for dice in _two_dice()
        )
        return {flight: count / 36 for flight, count in ends.items()}

    def left(self, position: Position, side: int) -> int:
        return self.dead[side][-1] - self.dead[side][position.lost[side]]

    def round(self, start: Position) -> dict[Position, float]:
        if start.flight or not self.left(start, 0) or not self.left(start, 1):
            return {start: 1.0}
        mass = np.zeros((len(self.dead[0]), len(self.dead[1])))
        mass[start.lost] = 1
        for attacker, target in self.steps(start.first):
            a, b = np.nonzero(mass)
            self.budget.spend(5 * CALL + len(a) * mass.size // 2)
            mass = (target[b, a] * mass[a, b, None]).T @ attacker[a, b]
        ends: dict[Position, float] = defaultdict(float)
        for mine, theirs in np.argwhere(mass > UNSEEN).tolist():
            self.budget.spend(CALL)
            chance = float(mass[mine, theirs])
            for end, share in self._result(start, Position((mine, theirs))):
                ends[end] += chance * share
        return {end: chance for end, chance in ends.items() if chance > UNSEEN}

    def _result(self, start: Position, end: Position) -> Iterator[tuple[Position, float]]:
        mine, theirs = end.lost
        loser, margin = combat_result((mine - start.lost[0], theirs - start.lost[1]))
        if not (margin and self.melee.attack.morale and self.left(end, 0) and self.left(end, 1)):
            yield end, 1.0
            return
        dead = [self.kind[side][self.dead[side][end.lost[side]]] for side in (0, 1)]
        holds = self.chance_to_hold(loser, dead[loser], margin)
        yield end, holds
        for flight, share in self.flee(loser, *dead).items() if holds < 1 else ():
            lost = (
                len(self.dead[0]) - 1 if flight == Flight.ATTACKER_CUT_DOWN else mine,
                len(self.dead[1]) - 1 if flight == Flight.TARGET_CUT_DOWN else theirs,
            )
            yield Position(lost, flight), (1 - holds) * share


def melee_tables(scenario: Scenario) -> Tables:
    """Raises TooLarge for vehicles, artillery, concussion, and units with too many wounds."""
    budget = Budget(MAX_FIGHT_WORK)
    rounds = _Rounds(scenario, budget)
    positions, rows = explore(Position((0, 0), first=True), rounds.round, scenario.attack.rounds or 0)
    first, second = (np.array([rounds.left(position, side) for position in positions]) for side in (0, 1))
    return Tables(AliasTable(rows, budget), first, second, np.array([p.flight for p in positions]))

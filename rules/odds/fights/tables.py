"""Exact tables, ready to draw from: of one attack, or of each player turn of a firefight."""

from collections import defaultdict
from collections.abc import Callable, Mapping
from functools import cache
from typing import NamedTuple, TypeVar

import numpy as np

from ...attack.volley import Exposure
from ...scenario import Scenario, engagement_of, fear_cases
from ...system.table_units import TableUnit
from ..chain import MAX_WORK, Budget, Places, TooLarge
from ..exact import target_of
from .alias import AliasTable
from .firefight import ATTACKER, TARGET, fresh_squads, react, shooting_phase
from .shooting_outcomes import ShootingOutcomes
from .unit_states import UNIT_EFFECTS, Standing, UnitStates

T = TypeVar("T")

MAX_FIGHT_WORK = 4 * MAX_WORK
UNSEEN = 1e-11
"""Rounds to nothing in an alias table."""


class Tables(NamedTuple):
    """Every trial starts in state 0."""

    moves: AliasTable
    first: Places
    """For each state: the casualties of an attack, or the models that a fight's attacker has left."""
    second: Places
    """The wounds lost, or the models that the target has left."""
    flight: Places | None = None
    """In a melee, who has run."""


def check_tabular(unit: TableUnit) -> None:
    """Raises TooLarge for rules that a fight's tables do not follow, and that the resolver must play."""
    kinds = list(unit.entries())
    effects = [
        [e for rule in unit.rulebook.special.reachable(f.rules) for e in rule.effects if not rule.ability]
        for f in kinds
    ]
    reaching = {tuple(e for e in own if e.enemy or e.unit_wide) for own in effects}
    auras = {tuple(rule for rule in figure.changes.rules if rule.aura) for figure in kinds}
    rolls = {e.roll for own in (*effects, [one.effect for one in unit.extra]) for e in own}
    listed = unit.possible_rules()
    if (
        unit.is_timed
        or any(rule.inflicts for rule in listed)
        or len(reaching) > 1
        or len(auras) > 1
        or any(figure.traits.combat_bonus or figure.traits.steady_on <= 6 for figure in kinds)
        or rolls & {"leadership", "morale", "pinning", "regroup", "pursuit"}
    ):
        raise TooLarge("attack", "has special rules that depend on more than the wounds lost")


def explore(
    start: T, step: Callable[[T], Mapping[T, float]], steps: int
) -> tuple[list[T], list[dict[int, float]]]:
    """Returns every position that so many steps can reach, and the rows of an alias table between them."""
    numbers = {start: 0}
    rows: list[dict[int, float]] = []
    for _ in range(steps):
        for position in list(numbers)[len(rows) :]:
            ends = step(position)
            rows.append({numbers.setdefault(end, len(numbers)): chance for end, chance in ends.items()})
    return list(numbers), rows


def attack_tables(scenario: Scenario) -> Tables:
    if len(fear_cases(scenario)) > 1:
        raise TooLarge("attack", "begins with a Fear test")
    engagement = engagement_of(scenario)
    target = target_of(engagement, scenario.rulebook)
    chances = target.after(engagement.volleys).tolist()
    row = {state: chance for state, chance in enumerate(chances) if chance > UNSEEN}
    return Tables(AliasTable([row], Budget()), *target.losses())


class Position(NamedTuple):
    side: int
    """Whose turn comes next."""
    firer: Standing
    target: Standing


class _Firefight:
    def __init__(self, scenario: Scenario, budget: Budget) -> None:
        self.attack, self.budget = scenario.attack, budget
        self.states = [
            UnitStates(squad, scenario.rulebook, budget, tests_morale=self.attack.morale)
            for squad in fresh_squads(scenario)
        ]
        self.shooting = [
            ShootingOutcomes(self.attack, self.states[side], self.states[1 - side]) for side in (0, 1)
        ]
        self.reaction = cache(self._reaction)

    def _reaction(self, side: int, target: Standing) -> tuple[Standing, Exposure]:
        squad = self.states[1 - side].squad(target)
        exposure = react(self.attack, squad, shooting_phase(side))
        return target._replace(effects=frozenset(filter(squad.has, UNIT_EFFECTS))), exposure

    def models(self, position: Position, side: int) -> int:
        standing = position.firer if position.side == side else position.target
        return len(self.states[side].lines[standing.models])

    def player_turn(self, position: Position) -> dict[Position, float]:
        if not self.models(position, ATTACKER) or not self.models(position, TARGET):
            return {position: 1.0}
        side = position.side
        mine, theirs = self.states[side], self.states[1 - side]
        target, exposure = self.reaction(side, position.target)
        ends: dict[tuple[Standing, Standing], float] = defaultdict(float)
        for firer, rallied in mine.regrouped(position.firer):
            outcomes = self.shooting[side].outcomes(firer, target.models, exposure)
            self.budget.spend(20_000 + 3000 * len(outcomes))
            for (line, struck, pins), chance in outcomes.items():
                for firer_end, p in mine.after_own_turn(firer, line):
                    for target_end, q in theirs.after_fire(target, struck.models, pins):
                        ends[target_end, firer_end] += rallied * chance * p * q
        return {Position(1 - side, *end): chance for end, chance in ends.items() if chance > UNSEEN}


def firefight_tables(scenario: Scenario) -> Tables:
    """Raises TooLarge where the units have too many states."""
    for squad in fresh_squads(scenario):
        check_tabular(squad.lead)
    budget = Budget(MAX_FIGHT_WORK)
    fight = _Firefight(scenario, budget)
    start = Position(ATTACKER, fight.states[ATTACKER].fresh, fight.states[TARGET].fresh)
    positions, rows = explore(start, fight.player_turn, 2 * (scenario.attack.rounds or 0))
    left = (np.array([fight.models(position, side) for position in positions]) for side in (ATTACKER, TARGET))
    return Tables(AliasTable(rows, budget), *left)

"""A unit against a field at every stage from stock rules to a ruleset, and what each stage adds."""

import math
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Literal, NamedTuple

from ...core.profiles import Unit
from ...core.ruleset import Ruleset
from ...system.systems import as_baseline
from ..values.encounters import ENCOUNTERS, Encounter
from ..values.field import Enemy, Meeting, meetings_of, value_of
from ..values.means import Valuer
from ..values.targets import Means
from .causes import CAUSES, Cause

Way = Literal["kills", "survives"]
# Sums taken in another order differ in their last bits, which is no change.
PLACES = 9
MIRROR_SHARE = 0.1
"""A unit against its namesake makes a confusing example, so it must be far the best to be chosen."""


class ValuedAttack(NamedTuple):
    attacker: Unit
    target: Unit
    encounter: Encounter


class Stages:
    """Stock rules, and then the rules after each cause. Taught rules and terrain hold throughout."""

    def __init__(self, ruleset: Ruleset) -> None:
        self.stock = Valuer(as_baseline(ruleset))
        self._valuers = {cause: self.stock.at_stage(ruleset, cause) for cause in CAUSES}
        self.last = self._valuers[list(CAUSES)[-1]]

    def results(self, unit: Unit, field: Sequence[Enemy]) -> "StageResults":
        stages = [meetings_of(self.stock, unit, field)]
        for name, cause in CAUSES.items():
            valuer = self._valuers[name]
            stages.append(
                [
                    Meeting(
                        enemy,
                        _again(valuer, cause, unit, enemy.unit, dealt),
                        _again(valuer, cause, enemy.unit, unit, taken),
                    )
                    for enemy, dealt, taken in stages[-1]
                ]
            )
        return StageResults(unit, stages)


def _again(
    valuer: Valuer, cause: Cause, attacker: Unit, target: Unit, before: tuple[Means, ...]
) -> tuple[Means, ...]:
    vehicle = target.is_vehicle
    return tuple(
        valuer.attack(attacker, target, encounter)
        if cause.reaches(melee=encounter.inches is None, vehicle=vehicle)
        else means
        for encounter, means in zip(ENCOUNTERS, before, strict=True)
    )


class StageResults(NamedTuple):
    unit: Unit
    stages: list[list[Meeting]]
    """Under stock rules, and then after each of `CAUSES`."""

    def values(self, way: Way) -> list[float]:
        """Returns its offence or its durability at each stage."""
        return [one.offence if way == "kills" else one.durability for one in map(value_of, self.stages)]

    def example(self, way: Way, cause: str) -> ValuedAttack | None:
        """Returns an attack that the cause changes much, and the same way as the whole; best if alone."""
        place = list(CAUSES).index(cause)
        attacks = list(self._attacks(way))
        sign = math.copysign(1, sum(weight * steps[place] for _, weight, steps in attacks))
        best, found = (False, 0.0), None
        for attack, weight, steps in attacks:
            own = sign * steps[place]
            if attack.attacker.name == attack.target.name:
                weight *= MIRROR_SHARE
            alone = own - (sum(map(abs, steps)) - abs(own))
            score = alone > 0, round(weight * (alone if alone > 0 else min(own, sign * sum(steps))), PLACES)
            if score > best:
                best, found = score, attack
        return found

    def _attacks(self, way: Way) -> Iterator[tuple[ValuedAttack, float, list[float]]]:
        """Each attack, how much it counts, and what each cause adds to the target's loss."""
        for meetings in zip(*self.stages, strict=True):
            enemy, weight = meetings[0].enemy
            attacker, target = (self.unit, enemy) if way == "kills" else (enemy, self.unit)
            weight *= max(enemy.points or 0, 1) if way == "kills" else 1
            for place, encounter in enumerate(ENCOUNTERS):
                losses = [(one.dealt if way == "kills" else one.taken)[place].loss for one in meetings]
                steps = [after - before for before, after in pairwise(losses)]
                yield ValuedAttack(attacker, target, encounter), weight * encounter.weight, steps


def shares(values: Sequence[float]) -> dict[str, float]:
    """Returns what each cause adds, as a share of the stock value. They add up to the whole change."""
    steps = (round((after - before) / values[0], PLACES) + 0.0 for before, after in pairwise(values))
    return dict(zip(CAUSES, steps, strict=True))

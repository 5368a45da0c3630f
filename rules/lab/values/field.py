"""A field is the units that others are valued against. A unit's value is its offence and its durability."""

import math
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import msgspec

from ...attack.volley import MAX_HITS
from ...core.dice import parse_amount
from ...core.profiles import Model, Unit
from ...core.weapons import parse_type
from ...odds.wording import missing_stat
from .encounters import ENCOUNTERS
from .means import UNDER_MARKER, Valuer
from .targets import Means

MAX_ENEMIES = 32
WEIGHTS = tuple(encounter.weight for encounter in ENCOUNTERS)


class Enemy(NamedTuple):
    unit: Unit
    weight: float
    """How many of the field's units it stands for."""


class Meeting(NamedTuple):
    """A unit and one enemy: the means of each one's attack on the other, in each of `ENCOUNTERS`."""

    enemy: Enemy
    dealt: tuple[Means, ...]
    taken: tuple[Means, ...]


class Value(NamedTuple):
    offence: float
    """The points that it removes in an attack on an average enemy."""
    durability: float
    """The points of enemies whose attacks it takes to remove it. Infinite if none can harm it."""

    @property
    def value(self) -> float:
        """Twice the models have twice of each, and so twice the value. It is 0 where it cannot be told."""
        return math.sqrt(self.offence * self.durability) if math.isfinite(self.durability) else 0.0


def cannot_fight(unit: Unit) -> str:
    """Returns why no attack by or on this unit is worked out, or nothing."""
    if lack := missing_stat(unit):
        return f"It is incomplete: {lack}."
    if UNDER_MARKER * sum(model.count * _dice_of(model) for model in unit.models) > MAX_HITS:
        return "It has too many shots or blows to value."
    return ""


def _dice_of(model: Model) -> int:
    shots = sum(parse_type(weapon.type).shots.most for weapon in model.weapons if weapon.type)
    return max(1, shots, parse_amount(model.a or 0).most)


def in_order(units: Iterable[Unit]) -> list[tuple[Unit, int]]:
    """Returns each different unit with its number of copies, like ones together, in a fixed order."""
    copies = Counter(units)
    return sorted(copies.items(), key=lambda pair: _place_of(pair[0]))


def _place_of(unit: Unit) -> tuple[object, ...]:
    first = unit.models[-1]
    armour = first.front if unit.is_vehicle else first.av
    return unit.is_vehicle, armour or 0, first.t or 0, unit.points or 0, msgspec.json.encode(unit)


def field_of(units: Iterable[Unit], most: int = MAX_ENEMIES) -> list[Enemy]:
    """Returns these complete units as enemies, or an even sample if more than `most` are different."""
    counted = in_order(units)
    if len(counted) <= most:
        return [Enemy(unit, copies) for unit, copies in counted]
    everyone = [unit for unit, copies in counted for _ in range(copies)]
    step = len(everyone) / most
    picks = Counter(everyone[int((place + 0.5) * step)] for place in range(most))
    return [Enemy(unit, times * step) for unit, times in picks.items()]


def meetings_of(valuer: Valuer, unit: Unit, field: Sequence[Enemy]) -> list[Meeting]:
    return [Meeting(e, valuer.attacks(unit, e.unit), valuer.attacks(e.unit, unit)) for e in field]


def value_of(meetings: Sequence[Meeting], weights: Sequence[float] = WEIGHTS) -> Value:
    """Returns the unit's value against these enemies, with a weight for each of `ENCOUNTERS`.

    An enemy counts by its published points, under any ruleset, or as 1 if it has none.
    """
    removed = lost = points = enemies = 0.0
    for (unit, weight), dealt, taken in meetings:
        price = weight * max(unit.points or 0, 1)
        removed += price * sum(share * means.loss for share, means in zip(weights, dealt, strict=True))
        lost += weight * sum(share * means.loss for share, means in zip(weights, taken, strict=True))
        points, enemies = points + price, enemies + weight
    return Value(removed / enemies if enemies else 0.0, points / lost if lost else math.inf)

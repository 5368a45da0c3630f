"""From units' values under two rulesets to costs that keep the field's total."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from ...system.table_units import TableUnit
from .encounters import ENCOUNTERS, Encounter
from .field import WEIGHTS, Meeting, value_of

FLAGS = {
    "character": "What it does for the unit that it joins, its powers and its duels are not counted.",
    "transport": "What it does for its passengers is not counted.",
    "flyer": "Its late arrival, its speed and its choice of target are not counted.",
    "unarmed": "It has no weapon that can be used, so most of what it does is not counted.",
}
"""The kinds of unit that are valued badly, and why."""


class Priced(NamedTuple):
    """One different unit of the field."""

    points: float
    copies: int
    ratio: float | None
    """Its value under the ruleset over its value under stock rules. None where either is unknown."""


def flags_of(unit: TableUnit, *, armed: bool) -> list[str]:
    figures = list(unit.entries())
    # A squad's sergeant does not make it a character.
    leads = all(f.is_character for f in figures) or any(f.traits.independent for f in figures)
    carries = any(figure.is_transport for figure in figures)
    found = leads, carries, unit.profile.type == "flyer", not armed
    return [flag for flag, has in zip(FLAGS, found, strict=True) if has]


def _without(encounters: Sequence[Encounter]) -> list[float]:
    """Returns the weights with these shots left out, and melee still at its share."""
    shots = [one.weight * (one not in encounters) for one in ENCOUNTERS if one.inches is not None]
    scale = sum(one.weight for one in ENCOUNTERS if one.inches is not None) / sum(shots)
    return [one.weight * (1 if one.inches is None else scale * (one not in encounters)) for one in ENCOUNTERS]


_NARROWER = [
    _without([one for one in ENCOUNTERS if (one.inches or 0) > 12]),
    _without([one for one in ENCOUNTERS if (one.inches or 0) <= 12]),
    _without([one for one in ENCOUNTERS if one.terrain]),
    _without([one for one in ENCOUNTERS if not one.terrain]),
]


def values_of(meetings: Sequence[Meeting]) -> list[float]:
    """Returns the value, then the same against each half of the field, near, far, in the open, in cover."""
    views = [(meetings, WEIGHTS), (meetings[::2], WEIGHTS), (meetings[1::2], WEIGHTS)]
    return [value_of(*view).value for view in (*views, *((meetings, weights) for weights in _NARROWER))]


def scaled(units: Sequence[Priced]) -> list[float]:
    """Returns each one's exact cost. One with no ratio keeps its own, and the rest keep their total."""
    before = math.fsum(one.points * one.copies for one in units if one.ratio)
    after = math.fsum(one.points * one.copies * one.ratio for one in units if one.ratio)
    return [one.points * one.ratio * (before / after) if one.ratio else one.points for one in units]


def rounded(units: Sequence[Priced]) -> list[float]:
    """Returns costs that move by whole points, like ones alike, and keep their total if that allows."""
    wanted = [round(cost - one.points, 6) for one, cost in zip(units, scaled(units), strict=True)]
    lots: dict[tuple[float, float], int] = {}
    for one, change in zip(units, wanted, strict=True):
        if one.ratio:
            lots[one.points, change] = lots.get((one.points, change), 0) + one.copies
    least = {lot: min(0, math.ceil(1 - lot[0])) for lot in lots}
    changes = {lot: max(least[lot], round(lot[1])) for lot in lots}
    over = sum(changes[lot] * copies for lot, copies in lots.items())
    step = -1 if over > 0 else 1
    for lot in sorted(lots, key=lambda lot: (step * (changes[lot] - lot[1]), lot)):
        if lots[lot] <= -step * over and changes[lot] + step >= least[lot]:
            changes[lot] += step
            over += step * lots[lot]
    return [
        one.points + (changes[one.points, change] if one.ratio else 0)
        for one, change in zip(units, wanted, strict=True)
    ]

"""The chances of each total of some dice: hits, wounds and penetration rolls.

A distribution is an array whose entry n is the chance of n. Adding two rolls convolves their arrays.
"""

from collections import Counter
from collections.abc import Sequence
from functools import lru_cache, reduce
from itertools import product

import numpy as np

from ..attack.volley import FollowUp, Shots, Volley
from ..core.dice import FACES, Amount, Need
from ..system.vehicles import NOTHING, Penetration
from .chain import CALL, NEGLIGIBLE, Budget, Chances

NONE: Chances = np.ones(1)
"""Certainly 0."""
_LONG = 32


def add(first: Chances, second: Chances) -> Chances:
    total = np.convolve(first, second)
    if len(total) > _LONG:
        total[total < NEGLIGIBLE] = 0
        return total[: kept[-1] + 1 if len(kept := total.nonzero()[0]) else 1]
    return total


def times(each: Chances, number: int) -> Chances:
    if number < 2:
        return each if number else NONE
    halved = times(each, number // 2)
    total = add(halved, halved)
    return add(total, each) if number % 2 else total


def either(parts: Sequence[Chances]) -> Chances:
    """Cases that exclude each other, each already scaled by its chance."""
    total = np.zeros(max(map(len, parts)))
    for part in parts:
        total[: len(part)] += part
    return total


def exactly(number: int, chance: float = 1.0) -> Chances:
    total = np.zeros(number + 1)
    total[number] = chance
    return total


def mean(chances: Chances) -> float:
    return float(chances @ np.arange(len(chances)))


def for_each(amount: Amount, each: Chances) -> Chances:
    """The total of a rolled number of like rolls."""
    fixed = times(each, amount.plus)
    if not amount.dice:
        return fixed
    one_die = either([times(each, face) / amount.sides for face in range(1, amount.sides + 1)])
    return add(fixed, times(one_die, amount.dice))


def follow_up_hits(more: FollowUp) -> Chances:
    """Returns the chance of each number of further hits that one lost wound brings."""
    chance = Need(more.on).chance
    return either([exactly(0, 1 - chance), for_each(more.each, exactly(1)) * chance])


@lru_cache(maxsize=512)
def totals(amount: Amount) -> tuple[tuple[int, float], ...]:
    if not amount.dice:
        return ((amount.plus, 1.0),)
    return tuple((n, chance) for n, chance in enumerate(for_each(amount, exactly(1)).tolist()) if chance)


@lru_cache(maxsize=512)
def passes_on_six(need: Need) -> float:
    return need.outcomes().get((6, True), 0) / 36


@lru_cache(maxsize=512)
def _shot(need: Need, extra_on_six: int, per_one: int, faces: tuple[int, ...] = tuple(FACES)) -> Chances:
    """The hits of one shot whose first die shows one of these faces."""
    ways = [0] * (2 + extra_on_six + per_one)
    for face in faces:
        again = need.after(face)
        for final in (face,) if again is None else FACES:
            hit = final >= (again or need.first)
            ways[hit * (1 + extra_on_six * (final == 6)) + per_one * (final == 1)] += 1 if again else 6
    while len(ways) > 1 and not ways[-1]:
        ways.pop()
    return np.array([count / 36 for count in ways])


def _with_one_reroll(shots: Shots, need: Need, per_one: int) -> Chances:
    """The first miss that has no re-roll of its own takes the master-crafted one."""
    misses = tuple(face for face in FACES if face < need.first and need.after(face) != need.first)
    others = tuple(face for face in FACES if face not in misses)
    plain, kept = (_shot(need, shots.extra_hits_on_six, per_one, faces) for faces in (tuple(FACES), others))
    rerolled = _shot(need._replace(reroll="fails"), shots.extra_hits_on_six, per_one, misses)
    counts = dict(totals(shots.amount))
    unused, used, ends = NONE, np.zeros(1), []
    for fired in range(shots.amount.most + 1):
        if fired in counts:
            ends += [unused * counts[fired], used * counts[fired]]
        unused, used = add(unused, kept), either([add(used, plain), add(unused, rerolled)])
    return either(ends)


def pool_hits(shots: Shots, need: Need | None, volley: Volley, per_one: int = 0) -> Chances:
    """Hits from one pool, plus `per_one` for each final roll of 1."""
    if need is None:
        marked = shots.aim == "marker" and volley.under_marker is not None
        return for_each(shots.amount, exactly(volley.under_marker or 0 if marked else 1))
    if shots.one_reroll:
        return _with_one_reroll(shots, need, per_one)
    return for_each(shots.amount, _shot(need, shots.extra_hits_on_six, per_one))


def volley_hits(volley: Volley, needs: Sequence[Need | None], budget: Budget) -> Chances:
    """`needs` has one entry for each of the volley's pools."""
    pools: dict[tuple[Shots, int, Need | None], list[Shots]] = {}
    for shots, need in zip(volley.shots, needs, strict=True):
        pools.setdefault((shots._replace(bearers=()), len(shots.bearers), need), []).append(shots)
    parts = []
    for (_, _, need), alike in pools.items():
        first = alike[0]
        budget.spend(CALL * (30 + 15 * first.amount.most * first.one_reroll) + 5000 * volley.most_hits)
        parts.append(times(pool_hits(first, need, volley), len(alike)))
    return reduce(add, parts) if parts else NONE


@lru_cache(maxsize=512)
def margins(roll: Penetration) -> dict[int, float]:
    """The chance of each margin over the armour, failures left out."""
    chances: dict[int, float] = {}
    for faces in product(FACES, repeat=roll.dice):
        extra = roll.extra_dice(faces)
        for margin, ways in Counter(roll.margin(faces, d3) for d3 in product(FACES, repeat=extra)).items():
            chances[margin] = chances.get(margin, 0) + ways / 6 ** (roll.dice + extra)
    again = chances.pop(NOTHING, 0) * roll.rerolls
    return {margin: chance * (1 + again) for margin, chance in chances.items()}

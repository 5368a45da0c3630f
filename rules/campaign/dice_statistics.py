"""Whether a player's dice are further from even than luck explains.

A page is read again after every game, and an ordinary test that is repeated will flag fair dice in the end.
So each test here is a likelihood ratio of a mixture of uneven dice to a fair one. By Ville's inequality,
fair dice ever reach a ratio of 1/p with a chance of at most p, however few they are and whenever one looks.
"""

from collections.abc import Sequence
from math import lgamma, log, sqrt
from typing import Literal

from ..core.dice import FACES
from ..core.profiles import Record

FALSE_ALARMS = 0.05
"""The most that a whole campaign of fair dice risks a flag."""
TESTS_A_PLAYER = 4
"""Sixes and all faces, for the server's dice and for typed ones."""
PRIOR = 4
"""The mixture leans towards fair by this many imagined dice a face. It affects power, never validity."""

Flag = Literal["many_sixes", "few_sixes", "uneven_faces"]


class Estimate(Record, frozen=True, kw_only=True):
    value: float
    low: float
    high: float


class Sample(Record, frozen=True, kw_only=True):
    rolls: int
    faces: tuple[int, ...]
    """How many showed 1, 2 ... 6."""
    sixes: Estimate
    mean: Estimate
    flag: Flag | None


def summarise(faces: Sequence[int], players: int) -> Sample | None:
    """One player's dice from one source, in a campaign of so many players. None if there are no dice."""
    rolls, sixes = sum(faces), faces[-1]
    if not rolls:
        return None
    risk = FALSE_ALARMS / (TESTS_A_PLAYER * players)
    share = _share_of_sixes(sixes, rolls, risk)
    flag: Flag | None = None
    if not share.low <= 1 / 6 <= share.high:
        flag = "many_sixes" if share.value > 1 / 6 else "few_sixes"
    elif _log_mixture(faces, [PRIOR] * 6) + rolls * log(6) >= -log(risk):
        flag = "uneven_faces"
    return Sample(rolls=rolls, faces=tuple(faces), sixes=share, mean=_mean(faces, risk), flag=flag)


def _log_mixture(counts: Sequence[int], prior: Sequence[int]) -> float:
    """The log of the chance of one sequence with these counts, averaged over a Dirichlet prior."""
    each = sum(lgamma(count + weight) - lgamma(weight) for count, weight in zip(counts, prior, strict=True))
    return each + lgamma(sum(prior)) - lgamma(sum(prior) + sum(counts))


def _share_of_sixes(sixes: int, rolls: int, risk: float) -> Estimate:
    """The interval is every share that the test would not flag, so the two cannot disagree."""
    least = _log_mixture([sixes, rolls - sixes], [PRIOR, 5 * PRIOR]) + log(risk)
    seen = sixes / rolls

    def edge(outside: float) -> float:
        inside = seen
        while abs(outside - inside) > 1e-9:
            share = (inside + outside) / 2
            if sixes * log(share) + (rolls - sixes) * log(1 - share) > least:
                inside = share
            else:
                outside = share
        return outside

    return Estimate(value=seen, low=edge(0.0), high=edge(1.0))


def _mean(faces: Sequence[int], risk: float) -> Estimate:
    """Hoeffding's interval, which holds for any die and any number of rolls."""
    rolls = sum(faces)
    mean = sum(face * count for face, count in zip(FACES, faces, strict=True)) / rolls
    margin = 5 * sqrt(log(2 / risk) / (2 * rolls))
    return Estimate(value=mean, low=max(1.0, mean - margin), high=min(6.0, mean + margin))

"""One hit as a step between the target's states, and many hits as powers of that step."""

from collections.abc import Iterator, Sequence
from itertools import islice

import numpy as np
from numpy.typing import NDArray

from ..errors import BadInput

Chances = NDArray[np.float64]
Places = NDArray[np.intp]

MAX_WORK = 1_000_000_000
"""Steps of arithmetic for one answer: about a second. Counted, not timed, so every machine agrees."""
CALL = 4_000
"""What a call into NumPy or into the rules costs, in those steps."""
DENSE_STATES = 100
NEGLIGIBLE = 1e-30


class TooLarge(BadInput):
    """Past what exact tables can hold."""


class Budget:
    """Work is paid for before it is done, so an outsize attack is refused and never hangs."""

    def __init__(self, limit: int = MAX_WORK) -> None:
        self.limit = self.left = limit

    def spend(self, work: int) -> None:
        self.left -= work
        if self.left < 0:
            message = (
                f"is past the limit of {self.limit // 1_000_000:,} million steps for exact odds: use fewer"
                " shots, models or kinds of weapon, or simulate it"
            )
            raise TooLarge("attack", message)


class Chain:
    """Where one wound or hit takes each state. One more state, the last, counts the unsaved ones."""

    def __init__(
        self,
        source: Sequence[int] | Places,
        end: Sequence[int] | Places,
        chance: Sequence[float] | Chances,
        states: int,
    ) -> None:
        self.size = states + 1
        self.source = np.array([*source, states], dtype=np.intp)
        self.end = np.array([*end, states], dtype=np.intp)
        self.chance = np.array([*chance, 1.0])

    def powers(self, mass: Chances, lands: float, count: int, budget: Budget) -> Chances:
        """The rows of `mass` after 0, 1 ... `count` - 1 hits, each of which takes this step if it `lands`."""
        # Each cell is charged for its memory too.
        budget.spend(10 * CALL + count * mass.size * 60)
        if self.size > DENSE_STATES:
            return np.array(list(islice(self._walk(mass, lands, count, budget), count)))
        step, rows = self._matrix(lands), len(mass)
        after = np.empty((count * rows, self.size))
        after[:rows], done = mass, rows
        while done < len(after):
            more = min(done, len(after) - done)
            np.dot(after[:more], step, out=after[done : done + more])
            done += more
            if done < len(after):
                step = step.dot(step)
        return after.reshape(count, rows, self.size)

    def repeat(self, mass: Chances, lands: float, hits: Chances, budget: Budget) -> Chances:
        """The rows of `mass` after a number of hits that has these chances."""
        if self.size <= DENSE_STATES:
            after = self.powers(mass, lands, len(hits), budget)
            return (hits @ after.reshape(len(hits), -1)).reshape(mass.shape)
        total = np.zeros_like(mass)
        for chance, moved in zip(hits, self._walk(mass, lands, len(hits), budget), strict=False):
            total += chance * moved
        return total

    def in_turn(self, waiting: Chances, budget: Budget) -> Chances:
        """The sum of each `waiting[n]` after n steps."""
        budget.spend(len(waiting) * self._cost(len(waiting[0])))
        step = self._matrix(1.0) if self.size <= DENSE_STATES else None
        total: Chances = waiting[-1]
        for mass in waiting[-2::-1]:
            total = (self._step(total) if step is None else total @ step) + mass
        return total

    def _matrix(self, lands: float) -> Chances:
        places = self.source * self.size + self.end
        cells = np.asarray(np.bincount(places, self.chance * lands, self.size**2), dtype=np.float64)
        cells[:: self.size + 1] += 1 - lands
        return cells.reshape(self.size, self.size)

    def _cost(self, rows: int) -> int:
        return rows * (3 * CALL + 8 * len(self.chance))

    def _step(self, mass: Chances) -> Chances:
        rows = [np.bincount(self.end, row[self.source] * self.chance, self.size) for row in mass]
        after = np.array(rows, dtype=np.float64)
        # Left alone, these sink into subnormal numbers, which processors are very slow at.
        after[after < NEGLIGIBLE] = 0
        return after

    def _walk(self, mass: Chances, lands: float, count: int, budget: Budget) -> Iterator[Chances]:
        budget.spend(count * self._cost(len(mass)))
        while True:
            yield mass
            mass = (1 - lands) * mass + lands * self._step(mass)
            mass[mass < NEGLIGIBLE] = 0


def after_hits(
    mass: Chances,
    hits: Chances,
    ordinary: tuple[Chain, float],
    sixes: tuple[Chain, float] | None,
    budget: Budget,
) -> Chances:
    """Each hit takes one of two steps, with the chance beside it, or none. Every six waits until last."""
    chain, lands = ordinary
    if sixes is None:
        return chain.repeat(mass, lands, hits, budget)
    late, six = sixes
    count = len(hits)
    budget.spend(count * (CALL + 30 * count) + count * count * mass.size // 8)
    # split[m, n]: the chance of m sixes and n other hits.
    split, row = np.zeros((count, count)), np.ones(1)
    for total, chance in enumerate(hits):
        split.ravel()[total : total * count + 1 : max(1, count - 1)] = chance * row
        row = np.convolve(row, (1 - six, six))
        row[row < NEGLIGIBLE] = 0
    split = split[: np.flatnonzero(split.any(axis=1)).max(initial=0) + 1]
    early = chain.powers(mass, lands / (1 - six), count, budget)
    return late.in_turn((split @ early.reshape(count, -1)).reshape(-1, *mass.shape), budget)

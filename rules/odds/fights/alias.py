"""Walker's alias method: any outcome of a table from one random number and two look-ups."""

from collections.abc import Mapping, Sequence

import numpy as np

from ..chain import Budget, Places
from ..randomness import BITS, uniform


class AliasTable:
    """Row n holds the chance of each state that can follow state n."""

    def __init__(self, rows: Sequence[Mapping[int, float]], budget: Budget) -> None:
        bits = max(1, (max(map(len, rows)) - 1).bit_length())
        self._width, self._shift = 1 << bits, BITS - bits
        budget.spend(len(rows) * self._width * (self._width // 2 + 200))
        ends = np.zeros((len(rows), self._width), dtype=np.intp)
        shares = np.zeros(ends.shape, dtype=np.int64)
        for number, row in enumerate(rows):
            ends[number, : len(row)] = list(row)
            shares[number, : len(row)] = [round(chance * 2**BITS) for chance in row.values()]
        every, column = np.arange(len(rows)), 1 << self._shift
        shares[every, shares.argmax(axis=1)] += 2**BITS - shares.sum(axis=1)
        kept, aliases = np.zeros_like(shares), ends.copy()
        # In every row at once, the fullest column tops up the emptiest.
        while len(short := np.flatnonzero(shares.min(axis=1) < column)):
            poor, rich = shares.argmin(axis=1)[short], shares.argmax(axis=1)[short]
            kept[short, poor], aliases[short, poor] = shares[short, poor], ends[short, rich]
            shares[short, rich] -= column - shares[short, poor]
            shares[short, poor] = column
        self._limits = (kept + np.arange(self._width) * column).astype(np.uint32).ravel()
        self._ends = np.stack([ends, aliases], axis=-1).ravel()

    def draw(self, states: Places, bits: np.random.PCG64) -> Places:
        """Returns the next state of each trial."""
        rolls = uniform(bits, len(states))
        cells = states * self._width
        cells += rolls >> self._shift
        aliased = rolls >= self._limits.take(cells, mode="wrap")
        cells += cells
        cells += aliased
        return self._ends.take(cells, mode="wrap")

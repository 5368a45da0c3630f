"""Tables that are filled in as trials come to need them, and are read for a whole vector of trials at once.

The numbers that things get depend on what a process has met before, so no draw may depend on their order.
"""

from collections.abc import Callable, Hashable, Mapping
from itertools import accumulate
from typing import Generic, TypeVar

import numpy as np
from numpy.typing import NDArray

from ...odds.randomness import BITS, uniform

Numbers = NDArray[np.int64]
Flags = NDArray[np.bool_]
T = TypeVar("T", bound=Hashable)

_KEY_BITS = 21
_SLOT_BITS = 17
_SCATTER = np.int64(-7046029254386353131)


def rolls(bits: np.random.PCG64, count: int) -> Numbers:
    return uniform(bits, count).astype(np.int64)


class Numbered(Generic[T]):
    """Things, each with a number from 0."""

    def __init__(self, *first: T) -> None:
        self.things = list(first)
        self._numbers = {thing: number for number, thing in enumerate(first)}

    def number(self, thing: T) -> int:
        number = self._numbers.setdefault(thing, len(self.things))
        if number == len(self.things):
            self.things.append(thing)
        return number


class Column:
    """A function from small numbers to numbers of 0 or more."""

    def __init__(self, function: Callable[[int], int]) -> None:
        self._function = function
        self._values: Numbers = np.full(1, -1)

    def __call__(self, keys: Numbers) -> Numbers:
        found: Numbers = self._values.take(keys, mode="clip")
        if found.size and found.min() < 0:
            missing = np.unique(keys[found < 0]).tolist()
            # The last cell stays empty, for any key that is past the end.
            if missing[-1] + 1 >= len(self._values):
                self._values = np.concatenate([self._values, np.full(missing[-1] + 2, -1)])
            self._values[missing] = [self._function(key) for key in missing]
            found = self._values.take(keys)
        return found


class Memo:
    """A function from up to three numbers below 2**21 to a number."""

    def __init__(self, function: Callable[..., int]) -> None:
        self._function = function
        self.known: dict[int, int] = {}
        self._keys: Numbers = np.full(1 << _SLOT_BITS, -1)
        self._values: Numbers = np.zeros(1 << _SLOT_BITS, dtype=np.int64)

    def __call__(self, first: Numbers, *others: Numbers | Flags | int) -> Numbers:
        keys = first
        for column in others:
            keys = (keys << _KEY_BITS) + column
        slots = (keys * _SCATTER >> 64 - _SLOT_BITS) & (1 << _SLOT_BITS) - 1
        found: Numbers = self._values.take(slots)
        if (missed := self._keys.take(slots) != keys).any():
            new, first_at, places = np.unique(keys[missed], return_index=True, return_inverse=True)
            values = np.array([self._value(key, len(others)) for key in new.tolist()])
            found[missed] = values[places]
            taken, one = np.unique(slots[missed][first_at], return_index=True)
            self._keys[taken], self._values[taken] = new[one], values[one]
        return found

    def _value(self, key: int, others: int) -> int:
        if key not in self.known:
            parts = ((key >> _KEY_BITS * place) % (1 << _KEY_BITS) for place in range(others, -1, -1))
            self.known[key] = self._function(*parts)
        return self.known[key]


class Draws:
    """A function from up to three numbers to the chance of each outcome, to draw from."""

    def __init__(self, function: Callable[..., Mapping[int, float]]) -> None:
        self._function = function
        self._starts = Memo(self._add)
        self._cells: Numbers = np.zeros((2, 1024), dtype=np.int64)
        """Row after row: each outcome, likeliest first, and the roll from which a later one is drawn."""
        self.size = 0

    def _add(self, *key: int) -> int:
        shares = [(outcome, round(chance * 2**BITS)) for outcome, chance in self._function(*key).items()]
        outcomes, sizes = zip(
            *sorted((one for one in shares if one[1]), key=lambda one: -one[1]), strict=True
        )
        start, self.size = self.size, self.size + len(sizes)
        if self.size > self._cells.shape[1]:
            self._cells = np.concatenate([self._cells, np.zeros((2, self.size), dtype=np.int64)], axis=1)
        self._cells[:, start : self.size] = outcomes, (*accumulate(sizes[:-1]), 2**BITS)
        return start

    def __call__(self, bits: np.random.PCG64, first: Numbers, *others: Numbers | Flags | int) -> Numbers:
        cells, roll = self._starts(first, *others), rolls(bits, len(first))
        outcomes, limits = self._cells
        later = np.flatnonzero(roll >= limits.take(cells))
        while len(later):
            cells[later] = moved = cells.take(later) + 1
            later = later[roll.take(later) >= limits.take(moved)]
        drawn: Numbers = outcomes.take(cells)
        return drawn

"""Random numbers for simulations. They are made from raw bits, which are the same in every NumPy."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

BITS = 32
"""Chances are rounded to whole numbers of 2**-32, so the last bit of a float cannot change a draw."""


def bits_for(seed: int, chunk: int) -> np.random.PCG64:
    return np.random.PCG64(np.random.SeedSequence(seed, spawn_key=(chunk,)))


def faces(bits: np.random.PCG64) -> Iterator[int]:
    while True:
        yield from (np.asarray(bits.random_raw(1024)) % 6 + 1).tolist()


def uniform(bits: np.random.PCG64, count: int) -> NDArray[np.uint32]:
    """Returns so many numbers below 2**BITS."""
    return np.asarray(bits.random_raw((count + 1) // 2), dtype="<u8").view("<u4")[:count]

"""A continent of hexes from a seed. An audit makes it again, so what a seed gives must never change."""

from collections.abc import Collection, Iterator
from hashlib import sha256
from itertools import count
from math import isqrt

from .geometry import Place, around, hex_gap

# The two counts share no factor, so that going round both lists together gives every pair once.
_FIRST = (
    "Ashen", "Cinder", "Hollow", "Iron", "Salt", "Widow's", "Glass", "Ember", "Pale", "Rust", "Thorn",
    "Bitter", "Sunken", "Gallows", "Pilgrim's", "Slag", "Vesper", "Carrion", "Copper", "Weeping", "Tallow",
    "Harrow", "Shrike", "Sable", "Brine", "Lantern", "Beggar's", "Sulphur", "Silent", "Flint", "Mourning",
    "Crooked", "Tithe", "Winter", "Scoured", "Hermit's", "Red", "Broken", "Cobalt", "Last", "Howling",
)  # fmt: skip
_SECOND = (
    "Reach", "Spire", "Flats", "Gate", "Marsh", "Ridge", "Foundry", "Wastes", "Crossing", "Bastion", "Weald",
    "Crater", "Sump", "Heights", "Works", "Barrens", "Watch", "Fen", "Pass", "Vaults", "Thicket", "Scarp",
    "Relay", "Dunes", "Mire", "Redoubt", "Pines", "Quarry", "Shrine", "Crags",
)  # fmt: skip


def _chance(seed: int, *about: object) -> int:
    return int.from_bytes(sha256(" ".join(map(str, (seed, *about))).encode()).digest()[:4], "big")


def names(seed: int, taken: Collection[str]) -> Iterator[str]:
    """Yields names that differ from each other, and from those taken, which are in lower case."""
    first, second = (sorted(words, key=lambda word: _chance(seed, word)) for words in (_FIRST, _SECOND))
    pairs = (f"{first[n % len(first)]} {second[n % len(second)]}" for n in count())
    return (name for name in pairs if name.casefold() not in taken)


def grid_for(size: int) -> tuple[int, int]:
    """Returns columns and rows, with room for a coast and for territories added later."""
    columns = isqrt(size * 9 // 5) + 1
    return columns, -(-size * 7 // (5 * columns))


def continent(size: int, seed: int) -> list[Place]:
    """Returns so many hexes that are all joined, in reading order."""
    columns, rows = grid_for(size)
    middle = ((columns + 1) // 2, (rows + 1) // 2)
    cost = {
        (x, y): (hex_gap((x, y), middle) + 3 * (y - middle[1]) ** 2) * (60 + _chance(seed, x, y) % 100)
        for x in range(1, columns + 1)
        for y in range(1, rows + 1)
    }
    land: set[Place] = set()
    coast = {middle}
    while len(land) < size:
        land.add(cell := min(coast, key=lambda one: (cost[one], one)))
        coast = (coast | (cost.keys() & around(cell))) - land
    return sorted(land, key=lambda cell: cell[::-1])


def homelands(cells: Collection[Place], parties: int, seed: int) -> list[list[Place]]:
    """Returns joined ground of one size for each party, far apart, leaving about a third unclaimed."""
    start = min(cells, key=lambda cell: (_chance(seed, "start", *cell), cell))
    gaps = {cell: hex_gap(cell, start) for cell in cells}
    homes: list[list[Place]] = []
    for _ in range(parties):
        home = max(gaps, key=lambda cell: (gaps[cell], cell))
        gaps = {
            cell: min(gap, hex_gap(cell, home)) if homes else hex_gap(cell, home)
            for cell, gap in gaps.items()
        }
        homes.append([home])
    free = set(cells) - {ground[0] for ground in homes}
    for _ in range(2 * len(cells) // (3 * parties) - 1):
        gains = []
        for ground in homes:
            if not (border := free & {cell for held in ground for cell in around(held)}):
                return homes
            gains.append(min((hex_gap(cell, ground[0]), cell) for cell in border)[1])
            free.remove(gains[-1])
        homes = [[*ground, gain] for ground, gain in zip(homes, gains, strict=True)]
    return homes

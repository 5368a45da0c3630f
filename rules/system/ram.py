"""The Strength and Pen of a ram."""

from ..core.dice import third


def ram_strength(front_armour: int, *, tank: bool) -> int:
    return max(0, min(10, front_armour - (4 if tank else 6)))


def ram_pen(inches: int) -> int:
    return min(10, third(inches))

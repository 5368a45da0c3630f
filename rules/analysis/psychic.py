"""How a side's psychic powers went."""

from collections import Counter

from msgspec import Struct

from .report import History


class PowersReport(Struct):
    tried: int
    worked: int
    denied: int
    """By the other side."""
    perils: int


def powers_cast(past: History, side: int, sides: dict[str, int]) -> PowersReport | None:
    """Returns None if it tried none. `sides` are by unit."""
    steps = (step for deed in past.deeds for step in deed.event.working if step.step == "psychic")
    told = Counter((step.happened, sides[step.unit] == side) for step in steps)
    manifested, denied = told["manifested", True], told["denied", False]
    tried = manifested + told["not_manifested", True]
    return PowersReport(tried, manifested - denied, denied, told["perils", True]) if tried else None

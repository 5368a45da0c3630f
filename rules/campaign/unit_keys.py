"""A unit's key: its name, numbered if its army repeats that name."""

from collections import Counter
from collections.abc import Sequence
from itertools import groupby

from ..battle.state import PinnedUnit
from ..core.profiles import Unit


def unit_keys(units: Sequence[Unit]) -> list[str]:
    seen: Counter[str] = Counter()
    keys: list[str] = []
    for unit in units:
        key = ""
        while not key or key in keys:
            seen[unit.name] += 1
            key = unit.name if seen[unit.name] == 1 else f"{unit.name} ({seen[unit.name]})"
        keys.append(key)
    return keys


def listed_keys(pins: Sequence[PinnedUnit]) -> dict[str, str]:
    """Returns each unit of a battle's key in its own army, by its id."""
    keys: dict[str, str] = {}
    for _, grouped in groupby(pins, lambda pin: (pin.side, pin.army)):
        army = list(grouped)
        keys |= zip((pin.id for pin in army), unit_keys([pin.unit for pin in army]), strict=True)
    return keys

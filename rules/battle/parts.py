"""The parts into which a listed unit splits. Each is a unit of its own: "a1" gives "a1b", then "a1c".

A part has its listed unit's whole profile, and the models that are in other parts are `away` from it. So a
model keeps its position, and the parts of a unit add up to the unit.
"""

from collections.abc import Iterable, Mapping
from string import ascii_lowercase

from msgspec.structs import replace

from .state import Battle, PinnedUnit, Setup, UnitState

LETTERS = ascii_lowercase[1:]
MAX_PARTS = 1 + len(LETTERS)
"""Of one listed unit."""
MAX_SPLIT_OFF = 200
"""In one battle at a time."""


def listed_id(unit_id: str) -> str:
    """Returns the id of the listed unit that this one is, or was split from."""
    return unit_id[:-1] if unit_id[-1:] in LETTERS and unit_id[-2:-1].isdigit() else unit_id


def part_name(name: str, unit_id: str) -> str:
    """Returns what a part is called, given its listed unit's name."""
    return name if listed_id(unit_id) == unit_id else f"{name} ({unit_id[-1].upper()})"


class Pins(dict[str, PinnedUnit]):
    """Units by id, each part after its listed unit. A part that has merged can still be looked up."""

    def __init__(self, setup: Setup, unit_ids: Iterable[str] = ()) -> None:
        super().__init__((pin.id, pin) for pin in setup.units)
        if parts := [self[key] for key in sorted(unit_ids) if key not in self]:
            order = {key: position for position, key in enumerate(self)}
            pins = sorted((*setup.units, *parts), key=lambda pin: order[listed_id(pin.id)])
            self.clear()
            self.update((pin.id, pin) for pin in pins)

    def __missing__(self, unit_id: str) -> PinnedUnit:
        if listed_id(unit_id) == unit_id:
            raise KeyError(unit_id)
        pin = self[listed_id(unit_id)]
        unit = replace(pin.unit, name=part_name(pin.unit.name, unit_id))
        return replace(pin, id=unit_id, unit=unit, absent=0)


def pins_of(battle: Battle) -> Pins:
    """Returns all the units that it has now."""
    units = battle.board.units
    return Pins(battle.setup, units if len(units) > len(battle.setup.units) else ())


def parts_of(units: Mapping[str, UnitState], unit_id: str) -> list[UnitState]:
    """Returns every part of this one's listed unit."""
    listed = listed_id(unit_id)
    if not units[listed].away:
        return [units[listed]]
    return [units[key] for key in (listed, *(listed + letter for letter in LETTERS)) if key in units]


def holder_of(units: Mapping[str, UnitState], unit_id: str, position: int) -> UnitState:
    """Returns the part of this one's listed unit that has the model at that position."""
    return next(part for part in parts_of(units, unit_id) if position not in part.away)


def whole(units: Mapping[str, UnitState], unit_id: str) -> UnitState:
    """Returns this one's listed unit, with the wounds and effects of all its parts."""
    first, *rest = parts = parts_of(units, unit_id)
    if not rest:
        return first
    wounds = tuple(map(sum, zip(*(part.wounds for part in parts), strict=True)))
    effects = tuple(dict.fromkeys(effect for part in parts for effect in part.effects))
    return replace(first, wounds=wounds, effects=effects, away=())

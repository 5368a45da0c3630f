"""Events hold only ids. This turns them back into words."""

from collections import Counter
from collections.abc import Iterable, Mapping

from rules.battle.state import Seat, Setup
from rules.clock import Clock


def counted(number: int, one: str, many: str = "") -> str:
    return f"{number} {one if number == 1 else many or f'{one}s'}"


def listed(words: Iterable[str]) -> str:
    *rest, last = list(words) or [""]
    return f"{', '.join(rest)} and {last}" if rest else last


class Names:
    def __init__(self, setup: Setup, sides: tuple[str, str], seats: Mapping[str, str]) -> None:
        """`seats` are players' names by seat id."""
        self.pinned = {pinned.id: pinned for pinned in setup.units}
        self.sides = sides if sides[0] != sides[1] else (f"{sides[0]} (first)", f"{sides[1]} (second)")
        self._seats = seats
        copies = Counter(pinned.unit.name for pinned in setup.units)
        seen: Counter[str] = Counter()
        self._units = {}
        for pinned in setup.units:
            name = pinned.unit.name
            seen[name] += 1
            self._units[pinned.id] = name if copies[name] == 1 else f"{name} #{seen[name]}"

    def unit(self, unit_id: str) -> str:
        """Units that share a name are numbered. A model's id gives its unit."""
        return self._units.get(unit_id.partition(".")[0], unit_id)

    def model(self, model_id: str) -> str:
        """A unit's id gives the unit, and so does a model that is named after it."""
        unit_id, _, position = model_id.partition(".")
        if position:
            unit = self.pinned[unit_id].unit
            name = [model.name for model in unit.models for _ in range(model.count)][int(position)]
            if name != unit.name:
                return name
        return self.unit(unit_id)

    def units(self, ids: Iterable[str]) -> str:
        return listed(map(self.unit, ids))

    def seat(self, seat: Seat) -> str:
        return self._seats.get(seat.id) or ("An organizer" if seat.organizer else "A player")

    def phase(self, tick: int) -> str:
        clock = Clock(tick)
        return f"Turn {clock.game_turn}, {clock.phase.title()} ({self.sides[clock.side]})"

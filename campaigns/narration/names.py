"""Events hold only ids. This turns them back into words."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Self

from rules.battle.parts import Pins, listed_id, part_name
from rules.battle.state import Seat, Setup
from rules.core.clock import Clock

Namer = Callable[[str | None], str]
"""Returns the name of a campaign's seat."""


def counted(number: int, one: str, many: str = "") -> str:
    return f"{number} {one if number == 1 else many or f'{one}s'}"


def listed(words: Iterable[str]) -> str:
    *rest, last = list(words) or [""]
    return f"{', '.join(rest)} and {last}" if rest else last


def _told_apart(fielded: Sequence[Sequence[str]]) -> dict[tuple[int, int], str]:
    named = {(side, place): name for side, names in enumerate(fielded) for place, name in enumerate(names)}
    copies, ordinals = Counter(named.values()), ("first", "second", "third", "fourth", "fifth", "sixth")
    seen: Counter[str] = Counter()
    for key, name in named.items():
        if copies[name] > 1:
            named[key] = f"{name} ({ordinals[seen[name]]})"
            seen[name] += 1
    return named


class Names:
    _first = 0

    def __init__(self, setup: Setup, armies: Sequence[str | Sequence[str]], seats: Mapping[str, str]) -> None:
        """`armies` has each side's name, or its armies' names. `seats` are players' names by seat id."""
        self.pinned = Pins(setup)
        self._setup = setup
        fielded = [[names] if isinstance(names, str) else names for names in armies]
        self.armies = _told_apart(fielded)
        """By side and place."""
        sides = (" & ".join(fielded[0]), " & ".join(fielded[1]))
        self.sides = sides if sides[0] != sides[1] else (f"{sides[0]} (first)", f"{sides[1]} (second)")
        self.objectives = [one.name for one in setup.mission.objectives] if setup.mission else []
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
        key = unit_id.partition(".")[0]
        return part_name(name, key) if (name := self._units.get(listed_id(key))) else unit_id

    def model(self, model_id: str) -> str:
        """A unit's id gives the unit, and so does a model that is named after it."""
        unit_id, _, position = model_id.partition(".")
        if position:
            unit = self.pinned[listed_id(unit_id)].unit
            name = [model.name for model in unit.models for _ in range(model.count)][int(position)]
            if name != unit.name:
                return name
        return self.unit(unit_id)

    def units(self, ids: Iterable[str]) -> str:
        return listed(map(self.unit, ids))

    @property
    def has_allies(self) -> bool:
        return len(self.armies) > len(self.sides)

    def army_of(self, unit_id: str) -> str:
        pin = self.pinned[unit_id]
        return self.armies.get((pin.side, pin.army), self.sides[pin.side])

    def seat(self, seat: Seat) -> str:
        return self._seats.get(seat.id) or ("An organizer" if seat.organizer else "A player")

    def led_by(self, first: int) -> Self:
        """Returns itself, knowing that this side goes first."""
        self._first = first
        return self

    def with_units(self, unit_ids: Iterable[str]) -> Self:
        """Returns itself, listing in `pinned` those of these units that have split off."""
        self.pinned = Pins(self._setup, unit_ids)
        return self

    def clock(self, tick: int) -> Clock:
        return Clock(tick, self._first)

    def phase(self, tick: int) -> str:
        clock = self.clock(tick)
        return f"Turn {clock.game_turn}, {clock.phase.title()} ({self.sides[clock.side]})"

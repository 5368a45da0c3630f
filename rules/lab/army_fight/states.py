"""Every state that the armies' units are found in, each with a number."""

from collections import Counter
from collections.abc import Callable, Hashable, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from ...core.effects import Effect
from ...core.profiles import Unit
from ...rulebook import Rulebook
from ...system.squads import Squad
from ...system.systems import fielded
from ...system.table_units import Figure, TableUnit
from .lookups import Column, Numbered

SCALE = 100
"""Prices are counted in whole hundredths, so that two armies can be exactly level."""


class SimulatedUnit:
    """The one working copy of a unit, and of any like it in its army, which is set to a state when needed."""

    def __init__(self, key: str, unit: Unit, rulebook: Rulebook, *, in_points: bool) -> None:
        self.unit = TableUnit(key, 0, fielded(unit, rulebook.ruleset), rulebook)
        self.squad = Squad([self.unit])
        self.full = sum(figure.full for figure in self.unit.figures)
        self.price = round(SCALE * ((unit.points or 0) if in_points else self.full))
        self.varies = self.unit.varies
        models = self.unit.profile.models
        self.entries = self.unit.profile.entry_of_each_model()
        targets: Numbered[object] = Numbered()
        kinds = [
            targets.number(replace(model, name="", count=1, weapons=(), bs=0, a=0, ld=0)) for model in models
        ]
        self.kinds = [kinds[entry] for entry in self.entries]
        """For each figure, a number that is the same for those that meet an attack alike."""


class State(NamedTuple):
    simulated: SimulatedUnit
    wounds: tuple[int, ...]
    effects: tuple[Effect, ...]
    """Their `until` counts as if the current player turn were side 0's first."""

    @property
    def living(self) -> list[int]:
        return [index for index, left in enumerate(self.wounds) if left]

    def effect_keys(self, *, of: Sequence[int | None] | None = None, but: Sequence[str] = ()) -> Hashable:
        """Returns the effects on these models, or on all, whenever they end. None is the whole unit."""
        chosen = (e for e in self.effects if (of is None or e.model in of) and e.name not in but)
        return tuple((e.name, e.model, e.value, e.rule) for e in chosen)


def _in_order(effect: Effect) -> tuple[object, ...]:
    return effect.name, -1 if effect.model is None else effect.model, effect.value, effect.rule or ""


def _packed(state: State) -> State:
    """Returns it with each entry's casualties first, since it does not matter which of them died."""
    simulated, wounds, effects = state
    fallen = {effect.model for effect in effects if effect.name == "fallen"}
    if not (fallen or any(wounds)):
        return State(simulated, wounds, ())
    order = sorted(range(len(wounds)), key=lambda n: (simulated.entries[n], wounds[n] > 0, n in fallen))
    kept = (e for e in effects if e.model is None or wounds[e.model] or e.model in fallen)
    moved = (replace(e, model=None if e.model is None else order.index(e.model), by=None) for e in kept)
    return State(simulated, tuple(wounds[n] for n in order), tuple(sorted(set(moved), key=_in_order)))


def _attack_key(state: State) -> Hashable:
    return state.simulated, tuple(map(bool, state.wounds)), state.effect_keys(but=("evaded", "fallen"))


def _aim_key(state: State) -> Hashable:
    kinds = state.simulated.kinds
    farthest_first = dict.fromkeys(kinds[index] for index in reversed(state.living))
    return state.simulated, tuple(farthest_first), state.effect_keys(of=(None,), but=("evaded",))


def _wound_key(state: State) -> Hashable:
    counts = Counter(state.simulated.kinds[index] for index in state.living)
    stuck = {effect.model for effect in state.effects if effect.name == "immobilised"}
    return _aim_key(state), tuple(counts.items()) if len(counts) > 1 else (), stuck >= set(state.living)


def _save_key(state: State) -> Hashable:
    simulated, living = state.simulated, state.living
    nearest = living[:1] + [index for index in living if not simulated.unit.figures[index].is_gun][:1]
    marked = {(e.name, e.model) for e in state.effects}
    own = tuple((simulated.kinds[n], ("evaded", n) in marked, ("concussed", n) in marked) for n in nearest)
    return simulated, own, state.effect_keys(of=(None,))


class States:
    def __init__(self) -> None:
        self.all: list[State] = []
        self._numbers: dict[State, int] = {}
        self.wounds = Column(lambda number: sum(self.all[number].wounds))
        self.models = Column(lambda number: len(self.all[number].living))
        self.price_left = Column(self._price_left)
        # Each gives one state to stand for all that are alike in some way, so that they share tables.
        self.alike_attacking = self._alike(_attack_key)
        """Alike in their attacks."""
        self.alike_to_aim_at = self._alike(_aim_key)
        """Alike to whoever aims at them."""
        self.alike_to_wound = self._alike(_wound_key)
        """Alike in their majorities too."""
        self.alike_to_save = self._alike(_save_key)
        """Alike in how they take the next wound."""

    def _price_left(self, number: int) -> int:
        simulated, wounds, _ = self.all[number]
        return simulated.price * sum(wounds) // simulated.full

    def _alike(self, signature: Callable[[State], Hashable]) -> Column:
        first: dict[Hashable, int] = {}
        return Column(lambda number: first.setdefault(signature(self.all[number]), number))

    def reading(self, read: Callable[[Squad], int]) -> Column:
        return Column(lambda number: read(self.squad(number)))

    def number(self, simulated: SimulatedUnit) -> int:
        """Returns the state that its working copy is in."""
        unit = simulated.unit
        state = State(simulated, tuple([figure.wounds for figure in unit.figures]), tuple(unit.effects))
        if (number := self._numbers.get(state)) is None:
            packed = _packed(state)
            number = self._numbers[state] = self._numbers.setdefault(packed, len(self.all))
            if number == len(self.all):
                self.all.append(packed)
        return number

    def squad(self, number: int, side: int = 0) -> Squad:
        """Returns the unit's working copy, set to this state. Side 0 is the one whose turn it is."""
        simulated, wounds, effects = self.all[number]
        unit = simulated.unit
        unit.side, unit.effects = side, list(effects)
        for figure, left in zip(unit.figures, wounds, strict=True):
            figure.wounds = left
        unit.varies = simulated.varies
        if unit.extra or any(effect.rule for effect in effects):
            unit.refresh()
        return simulated.squad

    def after(self, number: int, side: int, change: Callable[[Squad], object]) -> int:
        change(self.squad(number, side))
        return self.number(self.all[number].simulated)


def nearest(squad: Squad, *, melee: bool) -> Figure | None:
    """Returns the model that takes the next wound."""
    return next((f for f in squad.figures if f.wounds and not (melee and f.is_gun)), None)

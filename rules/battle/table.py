"""A working copy of a battle, to read units from or to play an action on."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import Any

from msgspec.structs import replace

from ..core.profiles import Unit
from ..core.rule_shapes import SpecialRule
from ..errors import Impossible
from ..rulebook import Rulebook
from ..system.matchup import kinds_in
from ..system.squads import Squad
from ..system.systems import fielded
from ..system.table_units import Figure, TableUnit
from .grants import with_grants
from .parts import LETTERS, Pins, holder_of, listed_id, pins_of
from .state import Battle, Board, UnitState


def model_id(figure: Figure) -> str:
    return f"{figure.unit.id}.{figure.index}"


def locks(unit: TableUnit) -> bool:
    """A vehicle that is not a walker neither fights back nor is held in a combat."""
    return unit.profile.type not in ("vehicle", "flyer")


class Table:
    def __init__(self, battle: Battle, rulebook: Rulebook | None = None) -> None:
        """Another `rulebook` shows how the same position would play under it."""
        self.battle = battle
        self.rulebook = rulebook or battle.rulebook
        self.clock = battle.board.clock
        self.night = battle.board.night
        self.outcome = battle.board.outcome
        self.taught = battle.board.taught
        self.pregame = battle.board.pregame
        self.scoring = battle.board.scoring
        self.warp = battle.board.warp
        self.pins = pins_of(battle)
        self._states = dict(battle.board.units)
        self._units: dict[str, TableUnit] = {}
        self._order = {key: position for position, key in enumerate(self.pins)}
        self._auras: dict[int, dict[str, SpecialRule]] = {}
        self._holding: dict[str, list[str]] | None = None

    def listed(self, unit_id: str) -> Unit:
        """Returns the unit as its army had it, with any Warlord trait and what the mission grants."""
        pin = self.pins[unit_id]
        unit = self.pregame.with_traits(unit_id, pin.unit, self.rulebook.special)
        return with_grants(unit, self.battle.setup.mission, attacks=pin.side == self.pregame.attacker)

    def unit(self, unit_id: str) -> TableUnit:
        if unit_id not in self._units:
            if unit_id not in self.pins:
                raise Impossible("unknown_unit", f'There is no unit "{unit_id}" in this battle.')
            pin, state = self.pins[unit_id], self._states[unit_id]
            listed = self.listed(unit_id)
            unit = TableUnit(unit_id, pin.side, fielded(listed, self.rulebook.ruleset), self.rulebook)
            unit.effects, unit.absent, unit.army = list(state.effects), pin.absent, pin.army
            unit.away = frozenset(state.away)
            for figure, wounds in zip(unit.figures, state.wounds, strict=True):
                figure.wounds = wounds
            self._units[unit_id] = unit
            if any(effect.rule for effect in state.effects):
                unit.refresh(
                    self.auras_on(pin.side) if any(e.name == "switch" for e in state.effects) else None
                )
        return self._units[unit_id]

    def auras_on(self, side: int) -> dict[str, SpecialRule]:
        """By name, the auras that could reach a unit of this side, from bearers on the table."""
        if side not in self._auras:
            special, found = self.rulebook.special, self._auras.setdefault(side, {})
            for pin in self.pins.values():
                state, first = self.battle.board.units.get(pin.id) or self._states[pin.id], 0
                listed = self.listed(pin.id)
                for model in () if state.reserve else listed.models:
                    if any(state.wounds[first : first + model.count]):
                        wanted = "friends" if pin.side == side else "enemies"
                        rules = special.reachable(listed.rules + model.rules)
                        found |= {rule.name: rule for rule in rules if rule.aura == wanted}
                    first += model.count
        return self._auras[side]

    def switches_of(self, squad: Squad) -> list[SpecialRule]:
        """The rules that the players may switch on for it: its own questions, and other units' auras."""
        listed = (rule for f in kinds_in(squad.living) for rule in f.rules)
        carried = (
            rule
            for unit in squad.units
            for model in unit.profile.models
            for w in model.weapons
            for rule in w.rules
        )
        own = self.rulebook.special.reachable(tuple(dict.fromkeys((*listed, *carried))))
        auras = (
            rule
            for rule in self.auras_on(squad.lead.side).values()
            if rule.aura == "enemies" or rule not in own
        )
        return [*(rule for rule in own if rule.question and not rule.aura), *auras]

    def state(self, unit_id: str) -> UnitState:
        if unit := self._units.get(unit_id):
            wounds = tuple(figure.wounds for figure in unit.figures)
            return replace(self._states[unit_id], wounds=wounds, effects=tuple(unit.effects))
        return self._states[unit_id]

    def stands(self, unit_id: str) -> bool:
        """Whether any of its models is left."""
        if unit := self._units.get(unit_id):
            return any(figure.wounds for figure in unit.figures)
        return any(self._states[unit_id].wounds)

    def army_of(self, unit_id: str) -> tuple[int, int]:
        """Returns the side of a unit or a model, and its army's place on that side."""
        pin = self.pins[unit_id.partition(".")[0]]
        return pin.side, pin.army

    def position_of(self, unit: TableUnit) -> int:
        """Returns a number that stands for it in an effect. A listed unit's is its position, from 0."""
        listed = listed_id(unit.id)
        part = 0 if listed == unit.id else 1 + LETTERS.index(unit.id[-1])
        return self._positions[listed] + part * len(self._positions)

    @cached_property
    def _positions(self) -> dict[str, int]:
        return {pin.id: position for position, pin in enumerate(self.battle.setup.units)}

    def rearrange(self, states: Iterable[UnitState], removed: Iterable[str] = ()) -> None:
        """Replaces, adds and removes whole units. Units and squads that were read before are stale."""
        self._states = {key: self.state(key) for key in self._states} | {state.id: state for state in states}
        for key in removed:
            del self._states[key]
        self.pins = Pins(self.battle.setup, self._states)
        self._order = {key: position for position, key in enumerate(self.pins)}
        self._units, self._auras, self._holding = {}, {}, None

    def place_of(self, squad: Squad) -> UnitState:
        """Where a squad is: its cover, transport and combat. Read wounds and effects from the squad."""
        return self._states[squad.lead.id]

    def places(self) -> Iterable[UnitState]:
        """Where every unit is, as in `place_of`."""
        return self._states.values()

    def put(self, units: Iterable[TableUnit], **place: Any) -> None:
        if "host" in place:
            place.setdefault("combined", False)
        for unit in units:
            self._states[unit.id] = replace(self._states[unit.id], **place)
        if "host" in place or "inside" in place:
            self._holding = None

    def _held_by(self, key: str) -> list[str]:
        """The units that have joined this unit, or that ride in this model."""
        if self._holding is None:
            self._holding = {}
            for state in self._states.values():
                for holder in filter(None, (state.host, state.inside)):
                    self._holding.setdefault(holder, []).append(state.id)
        return self._holding.get(key, [])

    def squad(self, unit_id: str) -> Squad:
        """The unit with the characters who have joined it. A character's id gives the same squad."""
        lead = self._states[self.unit(unit_id).id].host or unit_id
        return Squad([self.unit(member) for member in (lead, *self._held_by(lead))])

    def living(self, unit_id: str) -> Squad:
        if not self.unit(unit_id).living:
            raise Impossible("dead_unit", f"{self.unit(unit_id).name} has been destroyed.")
        return self.squad(unit_id)

    def squads(self, unit_ids: Iterable[str] | None = None) -> list[Squad]:
        """Each living squad once, in roster order: of these units, or of all."""
        wanted = self.pins if unit_ids is None else set(unit_ids)
        leads = {self._states[key].host or key for key in wanted if self.stands(key)}
        return [self.squad(key) for key in sorted(leads, key=self._order.__getitem__)]

    def figure(self, model: str) -> Figure:
        unit_id, _, position = model.partition(".")
        figures = self.unit(unit_id).figures
        if not (position.isascii() and position.isdigit() and int(position) < len(figures)):
            span = f"{unit_id}.0 to {unit_id}.{len(figures) - 1}"
            raise Impossible("unknown_model", f'There is no model "{model}": that unit has {span}.')
        return figures[int(position)]

    def living_figure(self, model: str, among: Sequence[Squad] | None = None) -> Figure:
        figure = self.figure(model)
        if figure.index in figure.unit.away:
            holder = holder_of(self._states, figure.unit.id, figure.index).id
            message = (
                f"{figure.name} ({model}) is in {self.unit(holder).name} now, as {holder}.{figure.index}."
            )
            raise Impossible("wrong_model", message)
        if not figure.wounds:
            raise Impossible("dead_model", f"{figure.name} ({model}) is already a casualty.")
        if among is not None and not any(figure.unit in squad.units for squad in among):
            names = " or ".join(squad.name for squad in among)
            raise Impossible("wrong_model", f"{figure.name} ({model}) is not part of {names}.")
        return figure

    def nearest_first(self, squad: Squad, order: Sequence[str]) -> Squad:
        named = [self.living_figure(model, [squad]) for model in order]
        return squad.only(list(dict.fromkeys([*named, *squad.figures])))

    def passengers(self, vehicle: Figure) -> list[Squad]:
        return self.squads(self._held_by(model_id(vehicle)))

    def carried_by(self, squad: Squad) -> list[Squad]:
        """Returns the passengers of all its living models."""
        vehicles = (figure for figure in squad.living if figure.is_vehicle)
        return [riders for vehicle in vehicles for riders in self.passengers(vehicle)]

    def enemies_engaged(self, squad: Squad) -> list[Squad]:
        return self.squads(self.place_of(squad).engaged)

    def is_locked(self, squad: Squad) -> bool:
        return locks(squad.lead) and any(locks(enemy.lead) for enemy in self.enemies_engaged(squad))

    def engage(self, one: Squad, other: Squad) -> None:
        for ours, theirs in ((one, other), (other, one)):
            engaged = (*self.place_of(ours).engaged, *(unit.id for unit in theirs.units))
            self.put(ours.units, engaged=tuple(dict.fromkeys(engaged)))

    def disengage(self, units: Sequence[TableUnit]) -> None:
        leaving = {unit.id for unit in units}
        for key, state in self._states.items():
            staying = (
                () if key in leaving else tuple(enemy for enemy in state.engaged if enemy not in leaving)
            )
            if staying != state.engaged:
                self._states[key] = replace(state, engaged=staying)

    def tidy(self) -> None:
        """Takes destroyed units out of their combats, squads, transports and duels."""
        self.disengage([unit for unit in self._units.values() if not unit.living])
        self._replace_fallen_leads()
        for key, state in list(self._states.items()):
            if state.host and not (
                self.state(state.host).models_left and (state.combined or self._may_rise_or_stands(key))
            ):
                self.put([self.unit(key)], host=None)
            if state.inside and not (self.figure(state.inside).wounds and self.state(key).models_left):
                self.put([self.unit(key)], inside=None)
        duelling = [key for key in self.pins if any(e.name == "duelling" for e in self.state(key).effects)]
        for unit in map(self.unit, duelling):
            mine = any(figure.has("duelling") for figure in unit.living)
            rivals = (f for enemy in self._states[unit.id].engaged for f in self.unit(enemy).living)
            if not (mine and any(figure.has("duelling") for figure in rivals)):
                unit.lose("duelling")

    def _replace_fallen_leads(self) -> None:
        """Gives a combined squad a new lead if its lead is dead. The old one counts towards its size."""
        for key in self.pins:
            state = self._states[key]
            if state.combined and state.host and self.state(key).models_left:
                if self.state(state.host).models_left:
                    continue
                for unit in self.squad(key).units:
                    stays = unit.id == state.host or self._states[unit.id].combined
                    self.put([unit], host=key, combined=stays)
                self.put([self.unit(key)], host=None)

    def _may_rise_or_stands(self, unit_id: str) -> bool:
        state = self.state(unit_id)
        return bool(state.models_left) or any(effect.name == "fallen" for effect in state.effects)

    def board(self) -> Board:
        units = {key: self.state(key) for key in self._states}
        return Board(
            units=units,
            tick=self.clock.tick,
            night=self.night,
            outcome=self.outcome,
            taught=self.taught,
            pregame=self.pregame,
            scoring=self.scoring,
            warp=self.warp,
        )

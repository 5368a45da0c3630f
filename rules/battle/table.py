"""A working copy of a battle, to read units from or to play an action on."""

from collections.abc import Iterable, Sequence
from typing import Any

from msgspec.structs import replace

from ..conversion import under_ruleset
from ..errors import Impossible
from ..ruleset import Ruleset
from ..squad import Figure, Squad, Troop
from .state import Battle, Board, UnitState


def model_id(figure: Figure) -> str:
    return f"{figure.troop.id}.{figure.index}"


def locks(troop: Troop) -> bool:
    """A vehicle that is not a walker neither fights back nor is held in a combat."""
    return troop.unit.type not in ("vehicle", "flyer")


class Table:
    def __init__(self, battle: Battle, ruleset: Ruleset | None = None) -> None:
        """Another `ruleset` shows how the same position would play under it."""
        self.battle = battle
        self.ruleset = ruleset or battle.setup.ruleset
        self.clock = battle.board.clock
        self.night = battle.board.night
        self.outcome = battle.board.outcome
        self.pins = {pin.id: pin for pin in battle.setup.units}
        self._states = dict(battle.board.units)
        self._troops: dict[str, Troop] = {}

    def troop(self, unit_id: str) -> Troop:
        if unit_id not in self._troops:
            if unit_id not in self.pins:
                raise Impossible("unknown_unit", f'There is no unit "{unit_id}" in this battle.')
            pin, state = self.pins[unit_id], self._states[unit_id]
            troop = Troop(unit_id, pin.side, under_ruleset(pin.unit, self.ruleset), self.ruleset)
            troop.effects, troop.absent = list(state.effects), pin.absent
            for figure, wounds in zip(troop.figures, state.wounds, strict=True):
                figure.wounds = wounds
            self._troops[unit_id] = troop
        return self._troops[unit_id]

    def state(self, unit_id: str) -> UnitState:
        if troop := self._troops.get(unit_id):
            wounds = tuple(figure.wounds for figure in troop.figures)
            return replace(self._states[unit_id], wounds=wounds, effects=tuple(troop.effects))
        return self._states[unit_id]

    def place_of(self, squad: Squad) -> UnitState:
        """Where a squad is: its cover, transport and combat. Read wounds and effects from the squad."""
        return self._states[squad.lead.id]

    def put(self, troops: Iterable[Troop], **place: Any) -> None:
        for troop in troops:
            self._states[troop.id] = replace(self._states[troop.id], **place)

    def squad(self, unit_id: str) -> Squad:
        """The unit with the characters who have joined it. A character's id gives the same squad."""
        lead = self._states[self.troop(unit_id).id].host or unit_id
        joined = [state.id for state in self._states.values() if state.host == lead]
        return Squad([self.troop(member) for member in (lead, *joined)])

    def living(self, unit_id: str) -> Squad:
        if not self.troop(unit_id).living:
            raise Impossible("dead_unit", f"{self.troop(unit_id).name} has been destroyed.")
        return self.squad(unit_id)

    def squads(self, unit_ids: Iterable[str] | None = None) -> list[Squad]:
        """Each living squad once, in roster order: of these units, or of all."""
        wanted = self.pins if unit_ids is None else set(unit_ids)
        leads = {self._states[key].host or key for key in wanted if self.state(key).models_left}
        return [self.squad(key) for key in self.pins if key in leads]

    def figure(self, model: str) -> Figure:
        unit_id, _, position = model.partition(".")
        figures = self.troop(unit_id).figures
        if not (position.isascii() and position.isdigit() and int(position) < len(figures)):
            span = f"{unit_id}.0 to {unit_id}.{len(figures) - 1}"
            raise Impossible("unknown_model", f'There is no model "{model}": that unit has {span}.')
        return figures[int(position)]

    def living_figure(self, model: str, among: Sequence[Squad] | None = None) -> Figure:
        figure = self.figure(model)
        if not figure.wounds:
            raise Impossible("dead_model", f"{figure.name} ({model}) is already a casualty.")
        if among is not None and not any(figure.troop in squad.troops for squad in among):
            names = " or ".join(squad.name for squad in among)
            raise Impossible("wrong_model", f"{figure.name} ({model}) is not part of {names}.")
        return figure

    def nearest_first(self, squad: Squad, order: Sequence[str]) -> Squad:
        named = [self.living_figure(model, [squad]) for model in order]
        return squad.only(list(dict.fromkeys([*named, *squad.figures])))

    def passengers(self, vehicle: Figure) -> list[Squad]:
        return self.squads(state.id for state in self._states.values() if state.inside == model_id(vehicle))

    def enemies_engaged(self, squad: Squad) -> list[Squad]:
        return self.squads(self.place_of(squad).engaged)

    def is_locked(self, squad: Squad) -> bool:
        return locks(squad.lead) and any(locks(enemy.lead) for enemy in self.enemies_engaged(squad))

    def engage(self, one: Squad, other: Squad) -> None:
        for ours, theirs in ((one, other), (other, one)):
            engaged = (*self.place_of(ours).engaged, *(troop.id for troop in theirs.troops))
            self.put(ours.troops, engaged=tuple(dict.fromkeys(engaged)))

    def disengage(self, troops: Sequence[Troop]) -> None:
        leaving = {troop.id for troop in troops}
        for key, state in self._states.items():
            staying = (
                () if key in leaving else tuple(enemy for enemy in state.engaged if enemy not in leaving)
            )
            if staying != state.engaged:
                self._states[key] = replace(state, engaged=staying)

    def tidy(self) -> None:
        """Cut the ties of whatever has been destroyed."""
        self.disengage([troop for troop in self._troops.values() if not troop.living])
        for key, state in list(self._states.items()):
            if state.host and not (self.state(state.host).models_left and self.state(key).models_left):
                self.put([self.troop(key)], host=None)
            if state.inside and not (self.figure(state.inside).wounds and self.state(key).models_left):
                self.put([self.troop(key)], inside=None)
        duelling = [key for key in self.pins if any(e.name == "duelling" for e in self.state(key).effects)]
        for troop in map(self.troop, duelling):
            mine = any(figure.has("duelling") for figure in troop.living)
            rivals = (f for enemy in self._states[troop.id].engaged for f in self.troop(enemy).living)
            if not (mine and any(figure.has("duelling") for figure in rivals)):
                troop.lose("duelling")

    def board(self) -> Board:
        units = {key: self.state(key) for key in self._states}
        return Board(units=units, tick=self.clock.tick, night=self.night, outcome=self.outcome)

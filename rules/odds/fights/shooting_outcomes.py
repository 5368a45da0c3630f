"""One unit's shooting in a firefight, as exact chances of what it leaves of both units."""

from collections import defaultdict
from functools import cache
from typing import NamedTuple

import numpy as np

from ...attack.impact import impact
from ...attack.needs import to_save
from ...attack.resolve import VEHICLE_STAYS_COOL_FROM
from ...attack.volley import Engagement, Exposure, Volley, Wound
from ...core.dice import FACES, Need
from ...scenario import Attack
from ...system.squads import Squad
from ...system.table_units import Figure
from ...system.vehicles import VehicleCondition, glance_result
from ..chain import CALL, Chances, TooLarge
from ..hulls import Hulls, HullState
from ..one_hit import wound_odds
from ..ranks import Ranks
from ..rolls import NONE, add, either, pool_hits, volley_hits
from ..target import aim_at, needs_in
from .firefight import open_fire
from .unit_states import Line, ModelState, Standing, UnitStates, lost_weapons

UNLIKELY = 1e-13
"""Far below anything that a draw can land on."""


class Struck(NamedTuple):
    """The target between two volleys."""

    models: int
    evaded: bool = False


class Outcome(NamedTuple):
    firers: int
    """Their line, with the dead still in their places."""
    target: Struck
    pins: bool = False


class Plan(NamedTuple):
    volleys: tuple[Volley, ...]
    firers: int
    """Their line, with one-use weapons spent."""
    places: dict[Figure, int]


class Fire:
    """One volley with its hits settled, and what it does to each state of the target that it has met."""

    def __init__(self, volley: Volley, hits: Chances, exposure: Exposure, target: UnitStates) -> None:
        self.volley, self.hits, self.exposure, self.target = volley, hits, exposure, target
        self._known: dict[Struck, dict[Struck, float]] = {}

    def at(self, struck: Struck) -> dict[Struck, float]:
        if struck not in self._known:
            engagement = Engagement((self.volley,), self.target.view(Standing(struck.models)), self.exposure)
            line = self.target.lines[struck.models]
            (self._at_vehicles if engagement.target.is_vehicle else self._at_troops)(engagement, line)
        return self._known[struck]

    def _at_troops(self, engagement: Engagement, line: Line) -> None:
        """Records what the volley does to this line, and to every later state, which the same sums give."""
        ranks = Ranks(engagement, self.target.rulebook, self.target.budget, whole=True)
        self.target.budget.spend(ranks.size * (CALL + 200 * ranks.size))
        states = []
        for state, place in enumerate(ranks.nearest.tolist()):
            lost, evaded = divmod(state, ranks.width)
            left = line[place:] if place < len(ranks.exposed) else ()
            if left:
                left = (left[0]._replace(wounds=ranks.first[place + 1] - lost), *left[1:])
            states.append(Struck(self.target.number(left), bool(evaded)))
        rows = ranks.play(np.eye(ranks.size), self.volley, self.hits).mass
        for struck, row in zip(states, rows.tolist(), strict=True):
            ends = {end: chance for end, chance in zip(states, row, strict=True) if chance > UNLIKELY}
            self._known[struck] = ends
            if ranks.width == 1:
                self._known[struck._replace(evaded=True)] = ends

    def _at_vehicles(self, engagement: Engagement, line: Line) -> None:
        hulls = Hulls(engagement, self.target.rulebook, self.target.budget, lasting=True)
        row = hulls.play(hulls.start(), self.volley, self.hits).mass[0]
        ends: dict[Struck, float] = defaultdict(float)
        for hull, chance in zip(hulls.states, row.tolist(), strict=True):
            left = line[hull.place :]
            if chance > UNLIKELY:
                nearest = [_damaged(left[0], hulls.living[hull.place], hull, turns=1)] if left else []
                ends[Struck(self.target.number((*nearest, *left[1:])))] += chance
        self._known[Struck(self.target.number(line))] = ends


def _damaged(model: ModelState, vehicle: Figure, hull: HullState, *, turns: int) -> ModelState:
    """Returns its state after this damage. Weapon Damaged lasts for `turns` of its own turns."""
    mounts = {vehicle.mount(position) for position in hull.weapons}
    compromised = model.crew_compromised or hull.crew_compromised
    return ModelState(
        model.entry,
        hull.hull_points,
        tuple(n for n in range(len(vehicle.model.weapons)) if vehicle.mount(n) not in mounts),
        0 if compromised else max(model.snap_turns, turns * hull.weapon_damaged),
        compromised,
        hull.immobilised and _immobility_matters(vehicle),
    )


def _immobility_matters(vehicle: Figure) -> bool:
    """Whether it matters in a firefight: only for Jink, or if losing the drive again costs more."""
    system, rulebook = vehicle.unit.system, vehicle.unit.rulebook
    first, second = (
        system.harm_of(system.immobilises, vehicle.traits, VehicleCondition(True, False, lost), rulebook)
        for lost in (False, True)
    )
    return vehicle.traits.jink or first != second


class ShootingOutcomes:
    def __init__(self, attack: Attack, firer: UnitStates, target: UnitStates) -> None:
        self.attack, self.firer, self.target, self.budget = attack, firer, target, firer.budget
        self._fires: dict[tuple[Volley, bytes, Exposure], Fire] = {}
        self._plan = cache(self._make_plan)
        self._cases = cache(self._make_cases)
        self.outcomes = cache(self._outcomes)

    def _outcomes(self, firers: Standing, models: int, exposure: Exposure) -> dict[Outcome, float]:
        plan = self._plan(firers, exposure)
        outcomes = {Outcome(plan.firers, Struck(models)): 1.0}
        for number, volley in enumerate(plan.volleys):
            after: dict[Outcome, float] = defaultdict(float)
            pinning, last = volley.traits.pinning, number == len(plan.volleys) - 1
            for outcome, chance in outcomes.items():
                line, struck, pins = outcome
                if not self.target.lines[struck.models]:
                    after[outcome] += chance
                    continue
                for burnt, fire, share in self._cases(firers, exposure, number, line):
                    ends = fire.at(struck)
                    self.budget.spend(2000 + 900 * len(ends))
                    for end, p in ends.items():
                        hurt = pinning and end.models != struck.models
                        # Evasion is back by the time that this unit is next shot at.
                        kept = Struck(end.models) if last and end.evaded else end
                        after[Outcome(burnt, kept, pins or hurt)] += chance * share * p
            outcomes = {outcome: chance for outcome, chance in after.items() if chance > UNLIKELY}
        return outcomes

    def _make_plan(self, firers: Standing, exposure: Exposure) -> Plan:
        squad = self.firer.squad(firers)
        self.budget.spend(sum(CALL * (8 + 2 * len(figure.model.weapons)) for figure in squad.living))
        volleys = open_fire(self.attack, squad, self.target.view(self.target.fresh), exposure).volleys
        pairs = zip(self.firer.lines[firers.models], squad.living, strict=True)
        line = self.firer.number(t._replace(lost_weapons=lost_weapons(figure)) for t, figure in pairs)
        return Plan(volleys, line, {figure: place for place, figure in enumerate(squad.living)})

    def _make_cases(
        self, firers: Standing, exposure: Exposure, number: int, line: int
    ) -> list[tuple[int, Fire, float]]:
        """Each line that a volley can leave its own firers in, the fire that goes with it, and its chance."""
        plan = self._plan(firers, exposure)
        volley = plan.volleys[number]
        needs = needs_in(aim_at(volley, self.target.view(self.target.fresh)))
        if volley.traits.gets_hot:
            cases = self._hot_hits(plan, volley, needs, line)
        else:
            cases = {line: volley_hits(volley, needs, self.budget)}
        fires = []
        for burnt, hits in cases.items():
            if (share := float(hits.sum())) > UNLIKELY:
                key = (volley._replace(shots=()), (hits / share).round(14).tobytes(), exposure)
                fire = self._fires.setdefault(key, Fire(volley, hits / share, exposure, self.target))
                fires.append((burnt, fire, share))
        return fires

    def _hot_hits(
        self, plan: Plan, volley: Volley, needs: list[Need | None], line: int
    ) -> dict[int, Chances]:
        """A roll of 1 both misses and burns, so hits are worked out for each way in which the firers end."""
        cases = {line: NONE}
        for shots, need in zip(volley.shots, needs, strict=True):
            if need and shots.each.dice and len(shots.bearers) > 1:
                raise TooLarge("attack", "shares a rolled number of Gets Hot shots among several firers")
            per_one = shots.each.most * max(1 + shots.extra_hits_on_six, volley.under_marker or 1) + 1
            self.budget.spend(CALL * (30 + per_one * shots.each.most**2))
            rolled = pool_hits(shots._replace(bearers=shots.bearers[:1]), need, volley, per_one)
            for bearer in shots.bearers:
                parts: dict[int, list[Chances]] = defaultdict(list)
                for before, hits in cases.items():
                    lines = {before: 1.0}
                    for start in range(0, len(rolled), per_one):
                        self.budget.spend(CALL * (3 + 2 * len(lines)))
                        more = add(hits, rolled[start : start + per_one])
                        for burnt, chance in lines.items():
                            parts[burnt].append(more * chance)
                        lines = self._after_a_roll_of_one(plan, bearer, before, lines)
                cases = {burnt: either(ways) for burnt, ways in parts.items()}
        return cases

    def _after_a_roll_of_one(
        self, plan: Plan, bearer: Figure, before: int, lines: dict[int, float]
    ) -> dict[int, float]:
        """One more roll of 1 by this firer."""
        place, planned, began = plan.places[bearer], self.firer.lines[plan.firers], self.firer.lines[before]
        if bearer.wounds == 1 and bearer.weapons_fired == 1:
            # It does not matter which of several like models dies. Taking the first lets cases merge.
            while place and planned[place - 1] == planned[place]:
                place -= 1
            while not began[place].wounds:
                place += 1
        after: dict[int, float] = defaultdict(float)
        for number, chance in lines.items():
            line = self.firer.lines[number]
            for model, p in self._after_gets_hot(bearer, line[place]):
                after[self.firer.number((*line[:place], model, *line[place + 1 :]))] += chance * p
        return after

    def _after_gets_hot(self, bearer: Figure, model: ModelState) -> list[tuple[ModelState, float]]:
        if not model.wounds:
            return [(model, 1.0)]
        self.budget.spend(CALL * (30 if bearer.is_vehicle else 6))
        heat = impact("Gets Hot", bearer, 0, 0)
        if not bearer.is_vehicle:
            unsaved = wound_odds(bearer, heat, Wound(0), Exposure()).unsaved
            return [(model, 1 - unsaved), (model._replace(wounds=model.wounds - 1), unsaved)]
        unsaved = 1 - to_save(bearer, heat, Wound(0), Exposure()).need.chance
        unsaved *= 1 - Need(VEHICLE_STAYS_COOL_FROM).chance
        alone = Engagement((), Squad([bearer.unit], [bearer]))
        hulls = Hulls(alone, self.firer.rulebook, self.budget, lasting=True)
        hull = hulls.states[0]._replace(hull_points=model.wounds)
        moves = [move for face in FACES for move in hulls.suffer(hull, glance_result(face))]
        glances = [(_damaged(model, bearer, move.end, turns=2), unsaved * move.chance / 6) for move in moves]
        return [(model, 1 - unsaved), *glances]

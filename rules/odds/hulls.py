"""Vehicles as a target. A state is the nearest vehicle and the damage on it, found as hits can reach them."""

from copy import copy
from typing import NamedTuple

import numpy as np

from ..attack.needs import to_save, to_wound
from ..attack.volley import Engagement, Volley, Wound, ordinary_wound, wound_on_a_six
from ..core.effects import EffectName
from ..rulebook import Rulebook
from ..system.squads import Squad
from ..system.table_units import Figure
from ..system.vehicles import CRASHES_UP_TO, VehicleCondition
from .chain import CALL, Budget, Chain, Chances, Places, after_hits
from .one_hit import damage_odds
from .rolls import mean, passes_on_six, totals
from .target import Aim, Played, Target, aim_at


class HullState(NamedTuple):
    place: int
    """Of the nearest vehicle left. One past the last is a unit destroyed."""
    hull_points: int = 0
    weapons: tuple[int, ...] = ()
    """One position for each weapon that it still has."""
    immobilised: bool = False
    weapon_damaged: bool = False
    crew_compromised: bool = False
    final_result: int = 0
    """The worst result that destroys, on a lone vehicle."""


class Move(NamedTuple):
    end: HullState
    chance: float
    result: int = 0


class HitOdds(NamedTuple):
    """What one hit does to one vehicle, whatever state it is in."""

    harms: float
    """The chance of a glance or a penetration, before any save."""
    results: dict[int, float]
    hull_points: dict[int, float]
    """A Destroyer's, which rolls no result."""


class Hulls(Target):
    """Row 0 of the mass is the whole of it. Row r, if followed, is the part in which result r never came."""

    def __init__(
        self, engagement: Engagement, rulebook: Rulebook, budget: Budget, *, lasting: bool = False
    ) -> None:
        """`lasting` tells apart damage that only matters when the vehicle fires back."""
        super().__init__(engagement, rulebook, budget)
        self.lasting = lasting
        self.system = self.squad.lead.system
        self.lone = len(self.living) == 1
        self.zooming = self.squad.zooming
        self.fresh: dict[int, HullState] = {len(self.living): HullState(len(self.living))}
        self.states = [self._next(-1)]
        self.numbers = {self.states[0]: 0}

    def start(self) -> Chances:
        return np.ones((1 if self.lasting else 1 + max(self.system.damage_table), 1))

    def standing(self, mass: Chances) -> float:
        return float(sum(p for p, hull in zip(mass[0], self.states, strict=False) if hull.hull_points))

    def losses(self) -> tuple[Places, Places]:
        through = np.cumsum([*(figure.wounds for figure in self.living), 0])
        models = np.array([hull.place for hull in self.states])
        return models, through[models] - [hull.hull_points for hull in self.states]

    def results(self, mass: Chances) -> dict[int, float]:
        """The chance of each result at least once. Of those that end a lone vehicle, the worst counts."""
        chances = {
            result: max(0.0, float((mass[0] - mass[result]).sum())) for result in self.system.damage_table
        }
        for final_result in (
            result
            for result in self.system.damage_table
            if self.lone and result >= self.system.destroys_from and not self.living[0].traits.super_heavy
        ):
            chances[final_result] = float(
                mass[0] @ [hull.final_result == final_result for hull in self.states]
            )
        return chances

    def _next(self, place: int) -> HullState:
        place += 1
        if place not in self.fresh:
            figure = self.living[place]
            self.budget.spend(CALL * (2 + len(figure.model.weapons)))
            mounts = {figure.mount(position): position for position, _ in figure.weapons()}
            self.fresh[place] = HullState(
                place, figure.wounds, tuple(mounts.values()), figure.has("immobilised")
            )
        return self.fresh[place]

    def _lose(self, hull: HullState, hull_points: int) -> HullState:
        left = hull.hull_points - hull_points
        return hull._replace(hull_points=left) if left > 0 else self._next(hull.place)

    def suffer(self, hull: HullState, result: int) -> list[Move]:
        traits = self.living[min(hull.place, len(self.living) - 1)].traits
        condition = VehicleCondition(bool(hull.weapons), self.zooming, hull.immobilised)
        harm = self.system.harm_of(result, traits, condition, self.rulebook)
        if harm.destroys and self.lone and not self.lasting:
            return [Move(HullState(1, final_result=max(result, hull.final_result)), 1, result)]
        if not hull.hull_points:
            return [Move(hull, 1)]
        if harm.destroys:
            return [Move(self._next(hull.place), 1, result)]
        ends = self._gaining(hull, harm.effect)
        if harm.may_crash:
            ends = [(ends[0][0], 1 - CRASHES_UP_TO / 6), (hull._replace(hull_points=0), CRASHES_UP_TO / 6)]
        return [Move(self._lose(end, harm.hull_points), chance, harm.result) for end, chance in ends]

    def _gaining(self, hull: HullState, effect: EffectName | None) -> list[tuple[HullState, float]]:
        """The states that the effect can leave, as far as these odds tell states apart."""
        if effect == "weapon_destroyed":
            picks = range(len(hull.weapons) if self.lasting else 1)
            left = [hull.weapons[:pick] + hull.weapons[pick + 1 :] for pick in picks]
            return [(hull._replace(weapons=weapons), 1 / len(left)) for weapons in left]
        if effect == "immobilised":
            hull = hull._replace(immobilised=True)
        elif effect == "weapon_damaged" and self.lasting:
            hull = hull._replace(weapon_damaged=True)
        elif effect == "crew_compromised" and self.lasting:
            hull = hull._replace(crew_compromised=True)
        return [(hull, 1.0)]

    def _hit_odds(self, vehicle: Figure, volley: Volley, wound: Wound) -> HitOdds:
        self.budget.spend(100 * CALL)
        unsaved = 1 - to_save(vehicle, volley, wound, self.exposure).need.chance
        if volley.traits.destroyer:
            return HitOdds(1, {}, {lost: chance * unsaved for lost, chance in totals(wound.damage)})
        chances = damage_odds(vehicle, volley, self.exposure)
        results: dict[int, float] = {}
        for (result, _), chance in chances.items():
            results[result] = results.get(result, 0) + chance * unsaved
        return HitOdds(sum(chances.values()), results, {})

    def _moves(self, hull: HullState, hit: HitOdds) -> list[Move]:
        """Every way in which an unsaved hit goes."""
        if not hull.hull_points and not self.lone:
            return []
        moves = [
            Move(self._lose(hull, lost) if hull.hull_points else hull, chance)
            for lost, chance in hit.hull_points.items()
        ]
        for result, chance in hit.results.items():
            moves += [Move(end, chance * p, rolled) for end, p, rolled in self.suffer(hull, result)]
        self.budget.spend(CALL * (2 + 2 * len(moves)))
        return moves

    def _explore(
        self, starts: list[int], volley: Volley, wounds: list[Wound], depth: int
    ) -> tuple[list[dict[int, list[Move]]], float]:
        """For each kind of wound, the moves from all states in reach; and the nearest's chance of harm."""
        moves: list[dict[int, list[Move]]] = [{} for _ in wounds]
        hit_odds: dict[int, list[HitOdds]] = {}
        for _ in range(max(1, depth)):
            found: dict[int, None] = {}
            for state in starts:
                hull = self.states[state]
                vehicle = self.living[min(hull.place, len(self.living) - 1)]
                if id(vehicle.model) not in hit_odds:
                    hit_odds[id(vehicle.model)] = [self._hit_odds(vehicle, volley, wound) for wound in wounds]
                for known, hit in zip(moves, hit_odds[id(vehicle.model)], strict=True):
                    known[state] = self._moves(hull, hit)
                    for move in known[state]:
                        if move.end not in self.numbers:
                            self.numbers[move.end] = len(self.states)
                            self.states.append(move.end)
                        found[self.numbers[move.end]] = None
            starts = [state for state in found if state not in moves[0]]
            if not starts:
                break
        return moves, next(iter(hit_odds.values()))[0].harms

    def _chains(self, moves: dict[int, list[Move]], rows: int) -> list[Chain]:
        size = len(self.states)
        edges = [(state, state, 1.0, 0) for state in range(size) if state not in moves]
        for state, ways in moves.items():
            unsaved = sum(move.chance for move in ways)
            edges += [(state, state, max(0, 1 - unsaved), 0), (state, size, unsaved, 0)]
            edges += [(state, self.numbers[move.end], move.chance, move.result) for move in ways]
        self.budget.spend(rows * (5 * CALL + 300 * len(edges)))
        source, end, chance, result = map(np.array, zip(*edges, strict=True))
        return [Chain(source, end, chance * (result != (row or -1)), size) for row in range(rows)]

    def _aim(self, volley: Volley, hull: HullState) -> Aim:
        """Returns the rolls to hit. Only blows depend on damage: they always hit an immobilised vehicle."""
        if all(shots.aim != "ws" for shots in volley.shots):
            return aim_at(volley, self.squad)
        left = self.living[hull.place :]
        self.budget.spend(5 * CALL + 1000 * len(left))
        if hull.immobilised:
            left[0] = copy(left[0])
            left[0].unit = copy(left[0].unit)
            left[0].unit.effects = list(left[0].unit.effects)
            left[0].gain("immobilised")
        return aim_at(volley, Squad(self.squad.units, left, self.squad.champion))

    def _play(self, mass: Chances, volley: Volley, hits: Chances | None) -> Played:
        live = [int(state) for state in np.flatnonzero(mass[0]) if self.states[state].hull_points]
        if not live:
            return Played(mass, 0, 0, 0)
        cases: dict[Aim, list[int]] = {}
        for state in live:
            self.budget.spend(CALL * (2 + len(volley.shots)))
            cases.setdefault(self._aim(volley, self.states[state]), []).append(state)
        scored = [self._hits(volley, aim) if hits is None else hits for aim in cases]
        wounds, lands, sixes = [ordinary_wound(volley)], 1.0, 0.0
        if volley.traits.destroyer:
            need = to_wound(volley, self.squad).need
            wounds, lands, sixes = [*wounds, wound_on_a_six(volley)], need.chance, passes_on_six(need)
        moves, harms = self._explore(live, volley, wounds, max(map(len, scored)) - 1)
        chains = [self._chains(known, len(mass)) for known in moves]
        after = np.zeros((len(mass), len(self.states) + 1))
        after[:, : mass.shape[1]] = mass
        after[:, live] = 0
        mean_hits = 0.0
        for states, chances in zip(cases.values(), scored, strict=True):
            part = np.zeros_like(after)
            part[:, states] = mass[:, states]
            for row in range(len(mass)):
                steps = (chains[0][row], lands - sixes), (chains[1][row], sixes) if sixes else None
                after[row] += after_hits(part[row : row + 1], chances, *steps, self.budget)[0]
            mean_hits += float(part[0].sum()) * mean(chances)
        return Played(after[:, :-1], mean_hits, mean_hits * lands * harms, float(after[0, -1]))

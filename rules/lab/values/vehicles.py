"""How many hits a vehicle lasts, where a crippled one counts only for the fire that it has left."""

from functools import cache, lru_cache
from typing import NamedTuple

from ...attack.firing import guns_of
from ...attack.melee import can_strike
from ...attack.needs import to_save
from ...attack.volley import Exposure, Volley, ordinary_wound, wound_on_a_six
from ...core.dice import FACES, Need, ladder
from ...odds.one_hit import damage_odds
from ...odds.rolls import totals
from ...system.table_units import Figure
from ...system.vehicles import CRASHES_UP_TO, Harm, VehicleCondition
from .encounters import MELEE_SHARE

MOST_GUNS = 8
"""A vehicle with more loses an eighth of its fire with each."""


class _State(NamedTuple):
    hull_points: int
    guns: int
    snap_fires: bool = False
    """For the rest of the game."""
    immobilised: bool = False


class VehicleLife:
    """One vehicle's life in unsaved hits, each counted for the share of its fire that it had until then."""

    def __init__(self, vehicle: Figure) -> None:
        self.vehicle = vehicle
        self.guns = min(MOST_GUNS, len({vehicle.mount(gun.position) for gun in guns_of(vehicle)}))
        self.blows = (MELEE_SHARE if self.guns else 1.0) * can_strike(vehicle)
        aimed = ladder(vehicle.model.bs or 1).chance
        self.snap = min(1.0, ladder(max(1, vehicle.traits.snap_bs)).chance / aimed)
        self._harm, self._life = cache(self._harm_of), lru_cache(maxsize=512)(self._life_of)

    def against(self, volley: Volley, exposure: Exposure, sixes: float) -> tuple[float, float, float]:
        """Returns the chance of a glance or penetration, then how many it lasts before and after saves.

        A Destroyer has rolled to wound already, and `sixes` is the share of those rolls that are a 6.
        """
        vehicle, results = self.vehicle, dict[int | Harm, float]()
        if volley.traits.destroyer:
            harming = 1.0
            for wound, share in ((ordinary_wound(volley), 1 - sixes), (wound_on_a_six(volley), sixes)):
                unsaved = share * (1 - to_save(vehicle, volley, wound, exposure).need.chance)
                for lost, chance in totals(wound.damage):
                    harm = Harm(0, lost, None)
                    results[harm] = results.get(harm, 0.0) + unsaved * chance
            unsaved = sum(results.values())
        else:
            rows = damage_odds(vehicle, volley, exposure)
            if not (harming := sum(rows.values())):
                return 0.0, 1.0, 0.0
            unsaved = 1 - to_save(vehicle, volley, ordinary_wound(volley), exposure).need.chance
            for (row, _), chance in rows.items():
                results[row] = results.get(row, 0.0) + chance
        total = sum(results.values())
        life = self._life(tuple((result, chance / total) for result, chance in results.items()))
        return harming, life / unsaved, life

    def _harm_of(self, result: int | Harm, armed: bool, immobilised: bool) -> Harm:
        if isinstance(result, Harm):
            return result
        vehicle, unit = self.vehicle, self.vehicle.unit
        condition = VehicleCondition(armed, vehicle.is_zooming, immobilised)
        return unit.system.harm_of(result, vehicle.traits, condition, unit.rulebook)

    def _fire(self, state: _State, shaken: bool = False) -> float:
        """Returns the share of its attacks that it has left. A walker must move to strike."""
        if not (self.guns or self.blows):
            return 1.0
        shots = state.guns / (self.guns or 1) * (self.snap if shaken or state.snap_fires else 1.0)
        return (1 - self.blows) * shots + self.blows * (not state.immobilised)

    def _life_of(self, results: tuple[tuple[int | Harm, float], ...]) -> float:
        """Returns the unsaved hits that it lasts. A result that wears off counts until the next hit."""
        steady = Need(self.vehicle.traits.steady_on).chance

        @cache
        def yet_to_fire(state: _State) -> float:
            fire = stays = 0.0
            for result, chance in results:
                harm = self._harm(result, state.guns > 0, state.immobilised)
                if harm.destroys or harm.hull_points >= state.hull_points:
                    continue
                chance *= 1 - harm.may_crash * CRASHES_UP_TO / len(FACES)
                after = _State(
                    state.hull_points - harm.hull_points,
                    state.guns - (harm.effect == "weapon_destroyed"),
                    state.snap_fires or harm.effect == "crew_compromised",
                    state.immobilised or harm.effect == "immobilised",
                )
                shaken = (1 - steady) * (harm.effect == "weapon_damaged")
                fire += chance * (shaken * self._fire(after, True) + (1 - shaken) * self._fire(after))
                if after == state:
                    stays += chance
                else:
                    fire += chance * yet_to_fire(after)
            return fire / max(1 - stays, 1e-6)

        return 1 + yet_to_fire(_State(self.vehicle.full, self.guns))

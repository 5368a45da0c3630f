"""Applying a result of the damage table, or a loss of hull points, to a vehicle."""

from ..core.dice import FACES, Need
from ..system import vehicles
from ..system.table_units import Figure, TableUnit
from ..system.vehicles import WRECKED, Harm, VehicleCondition
from .referee import Referee, Wreck


def harm_to(vehicle: Figure, result: int) -> Harm:
    """Returns what that row of the damage table would do to it now."""
    condition = VehicleCondition(bool(vehicle.weapons()), vehicle.is_zooming, vehicle.has("immobilised"))
    return vehicle.unit.system.harm_of(result, vehicle.traits, condition, vehicle.unit.rulebook)


def apply_result(referee: Referee, vehicle: Figure, result: int, roller: TableUnit, weapon: str = "") -> int:
    """Applies one row of the damage table, and returns the row that it turned out to be."""
    unit = vehicle.unit
    mounts = {vehicle.mount(position): (position, w) for position, w in reversed(vehicle.weapons())}
    harm = harm_to(vehicle, result)
    result = harm.result
    if row := unit.system.damage_table.get(result):
        referee.note(unit, f"{vehicle.name}: result {result}, {row.name}", "result", weapon)
    if harm.destroys:
        wreck(referee, vehicle, result)
    elif vehicle.wounds:
        lose_hull_points(referee, vehicle, harm.hull_points)
    if harm.effect is None or not vehicle.wounds:
        return result
    if harm.effect == "weapon_destroyed":
        carried = sorted(mounts.values(), key=lambda pair: pair[0])
        names = [w.profile_of or w.name for _, w in carried]
        pick = referee.at_random(
            roller, len(names), f"Which weapon is lost, in order: {', '.join(names)}", weapon
        )
        vehicle.gain("weapon_destroyed", value=carried[pick][0])
        referee.note(unit, f"{vehicle.name} loses its {names[pick]}", weapon=weapon)
    elif harm.may_crash and _crashes(referee, unit, weapon):
        wreck(referee, vehicle, WRECKED)
    elif not (harm.wears_off and not harm.may_crash and _shrugs_off(referee, vehicle, weapon)):
        vehicle.gain(harm.effect, referee.clock.end_of_next_turn(unit.side) if harm.wears_off else None)
    return result


def _shrugs_off(referee: Referee, vehicle: Figure, weapon: str) -> bool:
    need, why = vehicle.traits.steady_on, f"{vehicle.name} may shrug off the result"
    return need <= max(FACES) and bool(
        referee.test("steady", vehicle.unit, 1, Need(need), why, weapon).passed
    )


def _crashes(referee: Referee, flyer: TableUnit, weapon: str) -> bool:
    return (
        referee.faces("crash", flyer, 1, "A zooming flyer crashes on 1-2", weapon)[0]
        <= vehicles.CRASHES_UP_TO
    )


def lose_hull_points(referee: Referee, vehicle: Figure, points: int) -> None:
    if points >= vehicle.wounds:
        referee.note(vehicle.unit, f"{vehicle.name} has no hull points left, and is wrecked", "result")
        wreck(referee, vehicle, WRECKED)
    else:
        vehicle.wounds -= points


def wreck(referee: Referee, vehicle: Figure, result: int) -> None:
    """Destroys the vehicle. If it is destroyed more than once, only the worst result counts."""
    vehicle.wounds = 0
    for place, earlier in enumerate(referee.wrecks):
        if earlier.vehicle is vehicle:
            referee.wrecks[place] = earlier._replace(result=max(result, earlier.result))
            return
    referee.wrecks.append(Wreck(vehicle, result, vehicle.is_zooming))

"""Perils of the Warp."""

from msgspec.structs import replace

from ...attack import leadership
from ...attack.hull import VehicleHits
from ...attack.impact import impact
from ...attack.resolve import resolve_volley, tallied
from ...attack.vehicle_damage import lose_hull_points
from ...attack.volley import Exposure, Wound
from ...attack.wounds import Allocation
from ...core.dice import Amount, pick_evenly
from ...core.traits import AttackTraits
from ...system.psychic import PERILS, VEHICLE_LEADERSHIP, Peril
from ...system.squads import Squad
from ...system.table_units import Figure
from ...system.vehicles import GLANCE
from .. import psykers
from ..abilities import until_next_powers
from ..play import Play
from .warp_charge import STEP, take_dice

WEAPON = "Perils of the Warp"
SURGE = "Flooded with Power"
_NO_SAVES = AttackTraits(no_armour_save=True, no_invulnerable_save=True)
_RIFT_STRENGTH = 6


def suffer_perils(play: Play, psyker: Figure, casting: psykers.Power) -> None:
    referee, unit = play.referee, psyker.unit
    (row,) = referee.faces("perils", unit, 1, f"{psyker.name} suffers {WEAPON}")
    peril = PERILS[row]
    referee.tell("perils", unit, f"{peril.name}: {peril.effect}", value=row, step=STEP)
    if row == 1 and not _keeps_control(play, psyker, peril):
        _drag_into_the_warp(play, psyker)
    elif row <= 4 or not _keeps_control(play, psyker, peril):
        _wound(play, psyker)
    elif row == 6 and (surge := play.rulebook.special.find(SURGE)):
        Squad([unit]).put_in_force(surge, until_next_powers(play.clock, unit.side))
        referee.tell("surged", unit, f"{psyker.name} is flooded with power", step=STEP)
    if row == 2 and unit.living:
        _forget(play, psyker, casting)
    elif row == 3:
        lost = referee.amount("drain", unit, Amount(0, 1, 3), "Dice that each side loses")
        for side in (0, 1):
            take_dice(play, side, lost)
        referee.tell("drained", unit, f"Each side loses {lost} Warp Charge", value=lost, step=STEP)


def _keeps_control(play: Play, psyker: Figure, peril: Peril) -> bool:
    """A test on the psyker's own Leadership."""
    value = VEHICLE_LEADERSHIP if psyker.is_vehicle else psyker.model.ld or 0
    squad = play.squad(psyker.unit.id)
    return leadership.leadership_test(play.referee, "leadership", squad, value, peril.name)


def _wound(play: Play, psyker: Figure) -> None:
    volley, alone = impact(WEAPON, psyker, 0, 0)._replace(traits=_NO_SAVES), Squad([psyker.unit], [psyker])
    with tallied(play.referee, psyker.unit, alone, WEAPON) as figures:
        if psyker.is_vehicle:
            hull = VehicleHits(play.referee, volley, alone, Exposure())
            hull.suffer([GLANCE])
            figures["results"] = tuple(hull.results)
        else:
            Allocation(play.referee, volley, Wound(0), 1, alone, Exposure()).resolve()


def _drag_into_the_warp(play: Play, psyker: Figure) -> None:
    referee, unit, squad = play.referee, psyker.unit, play.squad(psyker.unit.id)
    with tallied(referee, unit, Squad([unit]), WEAPON):
        if psyker.is_vehicle:
            lose_hull_points(referee, psyker, psyker.wounds)
        psyker.wounds = 0
        unit.abandon_guns()
    if squad.living:
        hits = referee.amount("shots", unit, Amount(0, 1), f"Hits on {squad.name}", WEAPON)
        pen = play.rulebook.ruleset.pen_by_ap["1"]
        resolve_volley(referee, impact(WEAPON, psyker, _RIFT_STRENGTH, pen, hits), squad, Exposure())


def _forget(play: Play, psyker: Figure, casting: psykers.Power) -> None:
    unit, known = psyker.unit, play.warp.known_by(psyker.unit.id)
    names = list(dict.fromkeys([*(power.name for power in psykers.powers_of(play, unit)), casting.name]))
    text = f"Which of its {len(names)} powers is lost"
    # Here the last die is the highest digit.
    lost = names[pick_evenly(len(names), lambda dice: play.referee.faces("forget", unit, dice, text)[::-1])]
    play.warp = play.warp.knowing(replace(known, forgotten=(*known.forgotten, lost)))
    play.referee.tell("forgot_power", unit, f"{psyker.name} forgets {lost}", step=STEP, weapon=lost)

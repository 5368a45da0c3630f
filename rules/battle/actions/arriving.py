"""The commands that roll for reserves."""

from ...errors import BadInput, Impossible
from ...system.squads import Squad
from .. import restrictions
from ..arrivals import WAYS, way_of, ways_open
from ..commands import Arrival, Arrive, RollReserves
from ..play import Play
from . import reserves
from .moves import check_distance
from .turn import enter

_CANNOT: dict[Arrival, str] = {
    "walk": "it comes only by Deep Strike",
    "deep_strike": "every model in it needs that rule, or a jump or jet pack",
    "outflank": "a model in it needs Outflank, Scout or Infiltrate",
}


def check_way(play: Play, squad: Squad, way: Arrival) -> None:
    allowed = ways_open(play, squad)
    cause = _CANNOT[way if "walk" in allowed else "walk"]
    verb = "walk on" if way == "walk" else WAYS[way]
    play.forbid(way not in allowed, f"cannot_{way}", f"{squad.name} cannot {verb}: {cause}.")


def _waiting(play: Play, unit_id: str) -> Squad:
    """Returns the squad that is rolled for, which for a passenger is its transport."""
    squad = play.own(unit_id)
    if not play.place_of(squad).reserve:
        raise Impossible("not_in_reserve", f"{squad.name} is not in reserve.")
    inside = play.place_of(squad).inside
    return play.squad(play.figure(inside).unit.id) if inside else squad


def arrive(play: Play, action: Arrive) -> None:
    squad = _waiting(play, action.unit)
    enter(play, "movement", squad)
    play.forbid_all(restrictions.on_arriving(play, squad))
    way, declared = action.arrival or way_of(play, squad), play.place_of(squad).arrival
    if action.distance and way == "deep_strike":
        raise BadInput("distance", f"{squad.name} comes by Deep Strike, and moves no further")
    if action.scatter_dice is not None and way != "deep_strike":
        raise BadInput("scatter_dice", f"is for a Deep Strike, and {squad.name} is not making one")
    if action.distance:
        check_distance(play, squad, action.distance, pack=True)
    certain = bool(play.breaches)
    if way != way_of(play, squad):
        play.forbid(
            declared, "arrival_declared", f"{squad.name} was put in reserve to arrive in a different way."
        )
        check_way(play, squad, way)
        play.put(squad.units, arrival=way)
    if reserves.comes(play, squad, certain=certain):
        reserves.bring_on(play, squad, action.distance, action.scatter_dice)


def roll_reserves(play: Play, action: RollReserves) -> None:
    due = reserves.within_first_wave(play, reserves.may_arrive(play))
    keys = action.units or [squad.lead.id for squad in due if play.seat.runs_unit(squad.lead)]
    if not keys:
        raise Impossible("none_due", "You have no reserves to roll for now.")
    squads = list({squad.lead.id: squad for squad in (_waiting(play, key) for key in keys)}.values())
    for squad in squads:
        enter(play, "movement", squad)
        play.forbid_all(restrictions.on_arriving(play, squad))
    too_many = len(reserves.within_first_wave(play, squads)) < len(squads)
    play.forbid(
        too_many, "too_early", "Only half of an army's Drop Pods, rounded up, come in the first turn."
    )
    reserves.roll_for_all(play, squads, certain=bool(play.breaches) and play.clock.game_turn == 1)

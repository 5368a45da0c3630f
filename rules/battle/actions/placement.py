"""Where units are: in transports, with characters, or in reserve."""

from msgspec.structs import replace

from ...errors import BadInput, Impossible
from ...revisions import Fix
from ...system.squads import Squad
from ...system.table_units import Figure, TableUnit
from .. import restrictions
from ..arrivals import ways_open
from ..commands import Deploy, Disembark, Embark, Join, Leave
from ..play import Play
from ..splitting import is_deploying, on_forming_up
from ..table import model_id
from .arriving import check_way
from .reserves import with_passengers
from .turn import enter


def _board(play: Play, squad: Squad, transport: str) -> Figure:
    """`transport` is a unit, or one model of a squadron."""
    carrier = play.own(transport.partition(".")[0])
    # Some transports carry a walker, so that is left to the players.
    walks_in = squad.lead.profile.type == "walker" and carrier.lead.profile.type != "walker"
    if not carrier.is_vehicle or (squad.is_vehicle and not walks_in):
        raise Impossible("not_a_transport", f"{squad.name} cannot ride in {carrier.name}.")
    if carrier.lead.side != squad.lead.side:
        raise Impossible("enemy_transport", f"{carrier.name} is on the other side.")
    free = [vehicle for vehicle in carrier.living if not play.passengers(vehicle)]
    vehicle = play.living_figure(transport) if "." in transport else (free or carrier.living)[0]
    play.forbid_all(restrictions.on_riding_in(play, squad, vehicle))
    reserve = play.place_of(carrier).reserve
    play.put(squad.units, inside=model_id(vehicle), reserve=reserve, visual_cover=0, protective_cover=0)
    return vehicle


def embark(play: Play, action: Embark) -> None:
    squad = play.own(action.unit)
    enter(play, "movement", squad)
    play.forbid_all(restrictions.on_embarking(play, squad))
    carrier = Squad([_board(play, squad, action.transport).unit])
    play.must_be_on_table(carrier)
    play.forbid(carrier.zooming, "zooming", f"{carrier.name} is zooming.")
    play.disengage(squad.units)
    squad.gain("embarked", play.clock.end_of_turn)
    squad.gain("moved", play.clock.end_of_turn, 1)


def disembark(play: Play, action: Disembark) -> None:
    squad = play.own(action.unit)
    if play.place_of(squad).inside:
        enter(play, "movement", squad)
    _get_out(play, squad)


def _get_out(play: Play, squad: Squad) -> None:
    place = play.place_of(squad)
    if place.inside is None:
        raise Impossible("not_embarked", f"{squad.name} is not in a transport.")
    vehicle = play.figure(place.inside)
    play.forbid_all(restrictions.on_getting_out(play, squad, vehicle))
    set_down(play, squad, vehicle)


def set_down(play: Play, squad: Squad, vehicle: Figure) -> None:
    """Takes a squad out of a transport, or out of its wreck."""
    play.put(squad.units, inside=None, reserve=False)
    squad.gain("disembarked", play.clock.end_of_turn)
    waits = squad.lead.side != play.clock.side and play.rulebook.has(Fix.WRECKED_PASSENGERS)
    until = play.clock.end_of_next_turn(squad.lead.side) if waits else play.clock.end_of_turn
    if not (vehicle.traits.open_topped or vehicle.traits.assault_vehicle):
        squad.gain("cannot_charge", until)
    if not vehicle.wounds and play.rulebook.has(Fix.CORRECTIONS_FOLLOW):
        for unit in squad.units:
            vehicle.gain("carried", until, play.position_of(unit))


def _attach(play: Play, character: TableUnit, host_id: str) -> Squad:
    host = play.own(host_id)
    leads_others = len(play.squad(character.id).units) > 1 and play.state(character.id).host is None
    if host.lead is character or host.lead.side != character.side or leads_others:
        raise Impossible("cannot_join", f"{character.name} cannot join {host.name}.")
    if host.is_vehicle or character.profile.is_vehicle:
        raise Impossible("cannot_join", "A vehicle cannot join a unit, and no model can join a vehicle.")
    independent = any(figure.traits.independent for figure in character.living)
    play.forbid(not independent, "not_independent", f"{character.name} is not an Independent Character.")
    play.forbid(
        host.lead.type.monster, "cannot_join", f"A character cannot join a monster such as {host.name}."
    )
    take_in(play, character, host)
    return host


def take_in(play: Play, character: TableUnit, host: Squad) -> None:
    """Makes a unit part of that squad, sharing its place and its combat."""
    place = play.place_of(host)
    shared = {
        field: getattr(place, field) for field in ("visual_cover", "protective_cover", "reserve", "inside")
    }
    play.disengage([character])
    play.put([character], host=host.lead.id, **shared)
    squad = play.squad(host.lead.id)
    for enemy in play.enemies_engaged(squad):
        play.engage(squad, enemy)
    check_room(play, squad)


def check_room(play: Play, squad: Squad) -> None:
    """Refuses a squad that has outgrown its transport."""
    inside = play.place_of(squad).inside
    if inside and (capacity := play.figure(inside).model.capacity):
        riders = (squad, *restrictions.parts_aboard(play, squad, play.figure(inside)))
        full = sum(one.seats for one in riders) > capacity
        play.forbid(full, "transport_full", f"The transport has room for only {capacity}.")


def join(play: Play, action: Join) -> None:
    squad = play.own(action.unit)
    enter(play, "movement", squad)
    play.must_be_free(squad, "join a unit")
    play.must_be_free(_attach(play, play.unit(action.unit), action.host), "be joined")


def leave(play: Play, action: Leave) -> None:
    squad = play.own(action.unit)
    if play.state(action.unit).host is None:
        raise Impossible("not_joined", f"{play.unit(action.unit).name} has not joined a unit.")
    if play.state(action.unit).combined:
        play.forbid_all(on_forming_up(play, squad, "be broken up"))
        if is_deploying(play, squad):
            play.put([play.unit(action.unit)], host=None)
            return
    enter(play, "movement", squad)
    character = play.unit(action.unit)
    if play.place_of(squad).inside:
        _get_out(play, Squad([character]))
    else:
        play.must_be_free(squad, "let a character leave")
    play.disengage([character])
    play.put([character], host=None)


def deploy(play: Play, action: Deploy) -> None:
    play.own(action.unit)
    action = replace(action, reserve=action.reserve or action.arrival is not None)
    if action.reserve + (action.transport is not None) + (action.host is not None) > 1:
        raise BadInput("reserve", "give only one of reserve, transport and host")
    if not play.state(action.unit).combined:
        play.put([play.unit(action.unit)], host=None)
    squad = play.squad(action.unit)
    begun = restrictions.deployment_is_over(play)
    # A zooming flyer that leaves the table goes back into reserve.
    play.forbid(begun and not (squad.zooming and action.reserve), "deployment_over", "Deployment is over.")
    if action.reserve and (mission := play.battle.setup.mission) and not mission.reserves:
        must = squad.lead.profile.type == "flyer" or "walk" not in ways_open(play, squad)
        play.forbid(not must, "mission", "This mission allows reserves only for units that must start there.")
    if begun and squad.zooming and action.reserve:
        enter(play, "movement", squad)
        play.forbid_all(restrictions.on_moving_again(squad))
    play.disengage(squad.units)
    play.put(squad.units, inside=None)
    play.put(with_passengers(play, squad), reserve=action.reserve, arrival=None, ongoing=False)
    if action.arrival:
        check_way(play, squad, action.arrival)
        play.put(squad.units, arrival=action.arrival)
    if begun and action.reserve:
        squad.gain("delayed", play.clock.end_of_turn)
    if action.transport is not None:
        _board(play, squad, action.transport)
    elif action.host is not None:
        host = _attach(play, squad.lead, action.host)
        if play.place_of(host).arrival == "deep_strike" and "deep_strike" in ways_open(play, host):
            check_way(play, play.squad(action.host), "deep_strike")

"""Where units are: in transports, with characters, or in reserve."""

from ..attack.shooting import COMBAT_SPEED
from ..dice import Need
from ..errors import BadInput, Impossible
from ..movement import allowance
from ..squad import Figure, Squad, Troop
from .commands import Arrive, Deploy, Disembark, Embark, Join, Leave
from .moves import check_distance, check_unmoved, record_move
from .play import Play
from .table import model_id
from .turn import enter

RESERVES_FROM_TURN = 2
RESERVES_ARRIVE_ON = 3
RESERVES_ARRIVE_BY_TURN = 4


def _board(play: Play, squad: Squad, transport: str) -> Figure:
    """`transport` is a unit, or one model of a squadron."""
    carrier = play.own(transport.partition(".")[0])
    # Some transports carry a walker, so that is left to the table's word.
    walks_in = squad.lead.unit.type == "walker" and carrier.lead.unit.type != "walker"
    if not carrier.is_vehicle or (squad.is_vehicle and not walks_in):
        raise Impossible("not_a_transport", f"{squad.name} cannot ride in {carrier.name}.")
    if carrier.lead.side != squad.lead.side:
        raise Impossible("enemy_transport", f"{carrier.name} is on the other side.")
    free = [vehicle for vehicle in carrier.living if not play.passengers(vehicle)]
    vehicle = play.living_figure(transport) if "." in transport else (free or carrier.living)[0]
    capacity, size = vehicle.model.capacity, len(squad.living)
    play.forbid(
        not (capacity or vehicle.traits.transport), "not_a_transport", f"{vehicle.name} is not a transport."
    )
    play.forbid(vehicle not in free, "transport_full", f"{vehicle.name} is already carrying a unit.")
    play.forbid(
        capacity and size > capacity, "transport_full", f"{vehicle.name} carries {capacity}, not {size}."
    )
    afoot = all(troop.unit.type == "infantry" for troop in squad.troops)
    play.forbid(not afoot, "not_infantry", f"Only infantry may embark, and {squad.name} is not all infantry.")
    reserve = play.place_of(carrier).reserve
    play.put(squad.troops, inside=model_id(vehicle), reserve=reserve, visual_cover=0, protective_cover=0)
    return vehicle


def embark(play: Play, action: Embark) -> None:
    squad = play.own(action.unit)
    enter(play, "movement", squad)
    play.must_be_free(squad, "embark")
    play.forbid(squad.has("disembarked"), "disembarked", f"{squad.name} got out this turn.")
    carrier = Squad([_board(play, squad, action.transport).troop])
    play.must_be_on_table(carrier)
    play.forbid(carrier.zooming, "zooming", f"{carrier.name} is zooming.")
    play.disengage(squad.troops)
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
    carrier = Squad([vehicle.troop])
    play.forbid(place.reserve, "in_reserve", f"{carrier.name} is still in reserve.")
    play.forbid(squad.has("embarked"), "embarked", f"{squad.name} embarked this turn.")
    play.forbid(carrier.zooming, "zooming", f"{carrier.name} is zooming.")
    too_fast = carrier.lead.value("moved") > COMBAT_SPEED
    play.forbid(too_fast, "too_fast", f'{carrier.name} has moved more than {COMBAT_SPEED}" this turn.')
    set_down(play, squad, vehicle)


def set_down(play: Play, squad: Squad, vehicle: Figure) -> None:
    """Out of a transport, by choice or from its wreck."""
    play.put(squad.troops, inside=None, reserve=False)
    squad.gain("disembarked", play.clock.end_of_turn)
    if not (vehicle.traits.open_topped or vehicle.traits.assault_vehicle):
        squad.gain("cannot_charge", play.clock.end_of_turn)


def _attach(play: Play, character: Troop, host_id: str) -> Squad:
    host = play.own(host_id)
    leads_others = len(play.squad(character.id).troops) > 1 and play.state(character.id).host is None
    if host.lead is character or host.lead.side != character.side or leads_others:
        raise Impossible("cannot_join", f"{character.name} cannot join {host.name}.")
    if host.is_vehicle or character.unit.is_vehicle:
        raise Impossible("cannot_join", "A vehicle neither joins a unit nor is joined.")
    independent = any(figure.traits.independent for figure in character.living)
    play.forbid(not independent, "not_independent", f"{character.name} is not an Independent Character.")
    play.forbid(
        host.lead.type.monster, "cannot_join", f"A character cannot join a monster such as {host.name}."
    )
    place = play.place_of(host)
    shared = {
        field: getattr(place, field) for field in ("visual_cover", "protective_cover", "reserve", "inside")
    }
    play.disengage([character])
    play.put([character], host=host.lead.id, **shared)
    squad = play.squad(host.lead.id)
    for enemy in play.enemies_engaged(squad):
        play.engage(squad, enemy)
    if place.inside and (capacity := play.figure(place.inside).model.capacity):
        play.forbid(len(squad.living) > capacity, "transport_full", f"The transport carries only {capacity}.")
    return host


def join(play: Play, action: Join) -> None:
    squad = play.own(action.unit)
    enter(play, "movement", squad)
    play.must_be_free(squad, "join a unit")
    play.must_be_free(_attach(play, play.troop(action.unit), action.host), "be joined")


def leave(play: Play, action: Leave) -> None:
    squad = play.own(action.unit)
    if play.state(action.unit).host is None:
        raise Impossible("not_joined", f"{play.troop(action.unit).name} has not joined a unit.")
    enter(play, "movement", squad)
    character = play.troop(action.unit)
    if play.place_of(squad).inside:
        _get_out(play, Squad([character]))
    else:
        play.must_be_free(squad, "be left")
    play.disengage([character])
    play.put([character], host=None)


def _with_passengers(play: Play, squad: Squad) -> list[Troop]:
    return squad.troops + [
        t for vehicle in squad.living for riders in play.passengers(vehicle) for t in riders.troops
    ]


def deploy(play: Play, action: Deploy) -> None:
    play.own(action.unit)
    if action.reserve + (action.transport is not None) + (action.host is not None) > 1:
        raise BadInput("reserve", "give only one of reserve, transport and host")
    play.put([play.troop(action.unit)], host=None)
    squad = play.squad(action.unit)
    begun = play.clock.tick > 0 or any(
        e.name == "moved" for key in play.pins for e in play.state(key).effects
    )
    # A zooming flyer that leaves the table goes back into reserve.
    play.forbid(begun and not (squad.zooming and action.reserve), "deployment_over", "Deployment is over.")
    if begun and squad.zooming and action.reserve:
        enter(play, "movement", squad)
        check_unmoved(play, squad)
    play.disengage(squad.troops)
    play.put(squad.troops, inside=None)
    play.put(_with_passengers(play, squad), reserve=action.reserve)
    if begun and action.reserve:
        squad.gain("delayed", play.clock.end_of_turn)
    if action.transport is not None:
        _board(play, squad, action.transport)
    elif action.host is not None:
        _attach(play, squad.lead, action.host)


def arrive(play: Play, action: Arrive) -> None:
    squad = play.own(action.unit)
    if not play.place_of(squad).reserve:
        raise Impossible("not_in_reserve", f"{squad.name} is not in reserve.")
    if inside := play.place_of(squad).inside:
        squad = play.squad(play.figure(inside).troop.id)
    enter(play, "movement", squad)
    turn, referee, until = play.clock.game_turn, play.referee, play.clock.end_of_turn
    play.forbid(
        turn < RESERVES_FROM_TURN, "too_early", f"Reserves arrive from game turn {RESERVES_FROM_TURN}."
    )
    play.forbid(
        squad.has("delayed"), "already_rolled", f"{squad.name} has had its chance to arrive this turn."
    )
    pace = allowance(squad, play.ruleset)
    inches = action.distance or max(1, pace.least, min(COMBAT_SPEED, pace.inches))
    if action.distance:
        check_distance(play, squad, inches, pack=True)
    on_time = turn >= RESERVES_ARRIVE_BY_TURN or play.breaches
    if (
        not on_time
        and not referee.test("reserves", squad.lead, 1, Need(RESERVES_ARRIVE_ON), "Reserves").passed
    ):
        squad.gain("delayed", until)
        referee.tell("stayed_in_reserve", squad.lead, f"{squad.name} stays in reserve")
        return
    arriving = _with_passengers(play, squad)
    play.put(arriving, reserve=False)
    Squad(arriving).gain("arrived", until)
    record_move(play, squad, inches)
    referee.tell("arrived", squad.lead, f"{squad.name} arrives")

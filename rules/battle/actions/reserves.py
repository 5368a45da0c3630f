"""Arriving from reserve."""

from collections import Counter

from ...attack.shooting import COMBAT_SPEED
from ...core.dice import Need
from ...revisions import Fix
from ...system.movement import allowance, pack_of
from ...system.squads import Squad
from ...system.table_units import TableUnit
from .. import restrictions
from ..arrivals import first_wave_left, is_drop_pod, way_of
from ..play import Play
from ..table import Table, model_id
from .landing import deep_strike, outflank

RESERVES_ARRIVE_ON = 3
RESERVES_ARRIVE_BY_TURN = 4


def record_move(play: Play, squad: Squad, inches: int) -> None:
    """Records a move given as part of another action. A long one must have used packs, or zoomed."""
    squad.gain("moved", play.clock.end_of_turn, inches)
    if pack_of(squad) and inches > allowance(squad, play.rulebook).inches:
        squad.gain("pack_move", play.clock.end_of_turn)
    if inches > allowance(squad, play.rulebook, hover=True).inches:
        squad.lose("hovering")


def with_passengers(table: Table, squad: Squad) -> list[TableUnit]:
    return squad.units + [unit for riders in table.carried_by(squad) for unit in riders.units]


def may_arrive(table: Table) -> list[Squad]:
    """The reserves that could be rolled for now. Passengers come with their transport."""
    if table.clock.phase != "movement":
        return []
    waiting = [state.id for state in table.places() if state.reserve and not state.inside]
    ours = table.squads(key for key in waiting if table.pins[key].side == table.clock.side)
    return [squad for squad in ours if not any(restrictions.on_arriving(table, squad))]


def within_first_wave(table: Table, squads: list[Squad]) -> list[Squad]:
    """Returns these, without the Drop Pods that are past their army's half for the first turn."""
    taken: Counter[tuple[int, int]] = Counter()
    kept = []
    for squad in squads:
        army, room = table.army_of(squad.lead.id), first_wave_left(table, squad)
        if not room or taken[army] < room:
            kept.append(squad)
        taken[army] += bool(room)
    return kept


def unrolled(table: Table) -> list[Squad]:
    """The reserves that must be rolled for before this phase ends."""
    return within_first_wave(table, may_arrive(table)) if table.rulebook.has(Fix.RESERVES_ARE_ROLLED) else []


def needs_no_roll(table: Table, squad: Squad) -> bool:
    late = table.clock.game_turn >= RESERVES_ARRIVE_BY_TURN
    return late or table.place_of(squad).ongoing or bool(first_wave_left(table, squad))


def roll_for_all(play: Play, squads: list[Squad], *, certain: bool = False) -> None:
    """Every roll comes before any unit is placed, so that its player knows who else is coming."""
    for squad in [squad for squad in squads if comes(play, squad, certain=certain)]:
        bring_on(play, squad)


def comes(play: Play, squad: Squad, *, certain: bool = False) -> bool:
    """Makes its reserve roll, if it needs one."""
    if certain or needs_no_roll(play, squad):
        return True
    referee = play.referee
    need = referee.change_to("reserves", squad).of(Need(RESERVES_ARRIVE_ON))
    if referee.test("reserves", squad.lead, 1, need, "Reserves").passed:
        return True
    squad.gain("delayed", play.clock.end_of_turn)
    referee.tell("stayed_in_reserve", squad.lead, f"{squad.name} stays in reserve")
    return False


def bring_on(play: Play, squad: Squad, inches: int | None = None, scatter_dice: int | None = None) -> None:
    way = way_of(play, squad)
    if way == "deep_strike":
        _deep_strike(play, squad, scatter_dice)
        return
    if way == "outflank":
        outflank(play, squad)
    _set_on_table(play, squad, inches)
    if way == "walk":
        play.referee.tell("arrived", squad.lead, f"{squad.name} arrives")


def _set_on_table(play: Play, squad: Squad, inches: int | None = None) -> None:
    pace, arriving = allowance(squad, play.rulebook), with_passengers(play, squad)
    play.put(arriving, reserve=False, arrival=None, ongoing=False)
    Squad(arriving).gain("arrived", play.clock.end_of_turn)
    record_move(play, squad, inches or max(1, pace.least, min(COMBAT_SPEED, pace.inches)))


def _deep_strike(play: Play, squad: Squad, scatter_dice: int | None) -> None:
    referee, lead, until = play.referee, squad.lead, play.clock.end_of_turn
    landing, everyone = deep_strike(play, squad, scatter_dice), with_passengers(play, squad)
    if landing == "delayed":
        play.put(everyone, ongoing=True)
        squad.gain("delayed", until)
        referee.tell("delayed_by_mishap", lead, f"{squad.name} goes back into reserve until its next turn")
        return
    _set_on_table(play, squad)
    if landing == "destroyed":
        lost = [unit.id for unit in everyone if unit.living]
        for figure in Squad(everyone).living:
            figure.wounds = 0
        referee.tell("lost_in_mishap", lead, f"{squad.name} is destroyed", *lost)
        return
    Squad(everyone).gain("deep_struck", until)
    if landing == "misplaced":
        referee.tell("misplaced", lead, f"The opponent places {squad.name}, with no scatter")
    else:
        referee.tell("deep_struck", lead, f"{squad.name} arrives by Deep Strike")
    if is_drop_pod(lead) and lead.profile.type != "flyer":
        _open_pods(play, squad)


def _open_pods(play: Play, squad: Squad) -> None:
    for pod in squad.living:
        pod.gain("immobilised")
        for riders in play.passengers(pod):
            play.put(riders.units, inside=None)
            riders.gain("disembarked", play.clock.end_of_turn)
            riders.gain("moved", play.clock.end_of_turn, 1)
            play.referee.tell("got_out", riders.lead, f"{riders.name} gets out of {pod.name}", model_id(pod))

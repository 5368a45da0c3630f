"""Keeps a charge or a Hit & Run open to a player whose opponent fought, or ended the turn, too soon."""

from ...revisions import Fix
from ...system.squads import Squad
from .. import restrictions
from ..play import Play
from ..state import Seat
from ..table import Table


def fights_early(table: Table, seat: Seat) -> bool:
    """Whether a fight that this seat calls for comes while its opponent has a unit that could charge."""
    side = table.clock.side
    if side not in seat.faces or not table.rulebook.has(Fix.CHANCES_STAY_OPEN):
        return False
    return any(s.lead.side == side and not any(restrictions.on_charging(table, s)) for s in table.squads())


def leave_room_for_chargers(play: Play, squads: list[Squad]) -> None:
    """Marks a combat that is fought early, so that others may charge in and strike, but nobody twice."""
    early = fights_early(Table(play.battle), play.seat)
    for squad in squads:
        squad.lose("fought_early")
        if early:
            squad.gain("fought_early", play.clock.end_of_turn)
            squad.gain("struck", play.clock.end_of_turn)


def done_fighting(squads: list[Squad]) -> list[Squad]:
    """Returns the squads of a combat that have fought this turn, and so prevent another round."""
    joined = not all(squad.has("fought") for squad in squads)
    return [squad for squad in squads if squad.has("fought") and not (joined and squad.has("fought_early"))]


def yet_to_break_away(table: Table, seat: Seat) -> list[Squad]:
    """The squads of the seat's opponent that could still Hit & Run this turn."""
    if seat.speaks_for_both or not table.rulebook.has(Fix.CHANCES_STAY_OPEN):
        return []
    engaged = table.squads(key for key in table.pins if table.state(key).engaged)
    return [
        squad
        for squad in engaged
        if squad.lead.side in seat.faces and squad.lead.side != table.clock.side
        if table.is_locked(squad) and not any(restrictions.on_hit_and_run(squad))
    ]


def leave_time_to_break_away(play: Play) -> None:
    """Lets the opponent's units Hit & Run in the phase after the turn that is ending."""
    for squad in yet_to_break_away(play, play.seat):
        squad.gain("may_hit_and_run", play.clock.tick + 1)

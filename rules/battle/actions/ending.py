"""Finishing a battle, or abandoning it."""

from msgspec.structs import replace

from ...errors import NotYours
from ..commands import Abandon, Finish
from ..play import Play
from ..state import Outcome
from ..victory.awards import note_ending, score_the_end


def finish(play: Play, action: Finish) -> None:
    """A side that concedes or is wiped out loses. Otherwise victory points decide."""
    score_the_end(play)
    points = action.points or play.outcome.points
    if action.conceded_by is not None and not play.seat.runs(action.conceded_by):
        raise NotYours("not_your_side", "Only your opponent can concede for their side.")
    standing = {pin.side for pin in play.pins.values() if play.state(pin.id).models_left}
    winner: int | None
    on_points = not play.outcome.empty_table and action.conceded_by is None and len(standing) != 1
    note_ending(play, on_points=on_points, agreed=points != play.outcome.points)
    if play.outcome.empty_table:
        winner = play.outcome.winner
    elif action.conceded_by is not None:
        winner = 1 - action.conceded_by
    elif len(standing) == 1:
        winner = standing.pop()
    else:
        winner = Outcome(points=points).leader
    play.outcome = Outcome(status="finished", points=points, winner=winner)


def abandon(play: Play, action: Abandon) -> None:
    play.outcome = replace(play.outcome, status="abandoned")

"""Phases and turns, and the tests that fall due between them."""

from ...attack import leadership
from ...core.clock import Phase
from ...core.effects import EffectName
from ...revisions import Fix
from ...system import morale
from ...system.squads import Squad
from .. import restrictions
from ..commands import NextPhase, NextTurn
from ..play import Play
from ..state import Outcome
from ..table import Table
from ..victory.awards import note_ending, score_the_end
from ..victory.downfalls import note_downfalls
from . import timed_rules
from .game_length import end_game_turn, stands_at_the_end
from .missed_chances import leave_time_to_break_away
from .pregame import end_first_night
from .reserves import roll_for_all, unrolled


def _having(table: Table, name: EffectName) -> list[Squad]:
    return table.squads(key for key in table.pins if any(e.name == name for e in table.state(key).effects))


def shaken(table: Table) -> list[Squad]:
    return [
        squad
        for squad in _having(table, "lost_models")
        if morale.owes_test(squad, squad.lead.value("lost_models"))
        and not (table.is_locked(squad) or table.place_of(squad).inside)
    ]


def count_losses(play: Play) -> None:
    """Counts casualties towards the Morale test at the end of this phase. Combat has its own test."""
    if play.clock.phase == "assault":
        return
    for tally in play.referee.tallies[play.earlier_tallies :]:
        if tally.casualties:
            for unit in play.squad(tally.target).units:
                if unit.living:
                    unit.tally("lost_models", tally.casualties, play.clock.tick)


def advance(play: Play, tick: int, *, tests: bool = True) -> None:
    referee = play.referee
    while play.clock.tick < tick:
        if not stands_at_the_end(play) and _stops_as_the_phase_ends(play, tests=tests):
            return
        play.earlier_tallies = len(referee.tallies)
        referee.clock = play.clock = play.clock.moved_to(play.clock.tick + 1)
        _expire(play)
        end_first_night(play)
        if play.clock.phase == "movement" and tests:
            timed_rules.start_turn(play)
            for squad in _having(play, "falling_back"):
                if squad.lead.side == play.clock.side and not play.is_locked(squad):
                    leadership.try_to_regroup(referee, squad)


def _stops_as_the_phase_ends(play: Play, *, tests: bool) -> bool:
    """Plays the end of this phase, and returns whether the battle or its mission ended with it."""
    if tests:
        roll_for_all(play, unrolled(play))
    for squad in shaken(play) if tests else ():
        leadership.check_losses(play.referee, squad, squad.lead.value("lost_models"))
    if tests:
        timed_rules.end_phase(play)
    if play.clock.phase == "assault":
        leave_time_to_break_away(play)
        engaged = play.squads(key for key in play.pins if play.state(key).engaged)
        for squad in [squad for squad in engaged if not play.is_locked(squad)]:
            play.disengage(squad.units)
    note_downfalls(play)
    if play.clock.tick != play.clock.end_of_game_turn:
        return False
    if tests and _ends_on_an_empty_table(play):
        return True
    return end_game_turn(play, prompted=tests and bool(play.action.ask))


def _ends_on_an_empty_table(play: Play) -> bool:
    """Ends the battle if a side has nothing on the table. If neither has, victory points decide."""
    present = {play.pins[s.id].side for s in play.places() if not s.reserve and play.state(s.id).models_left}
    if len(present) == 2 or not play.rulebook.has(Fix.EMPTY_TABLE):
        return False
    score_the_end(play)
    note_ending(play, on_points=not present)
    winner = present.pop() if present else play.outcome.leader
    play.outcome = Outcome(status="finished", points=play.outcome.points, winner=winner, empty_table=True)
    return True


def _expire(table: Table) -> None:
    for key in table.pins:
        if not all(effect.holds_at(table.clock.tick) for effect in table.state(key).effects):
            table.unit(key).expire(table.clock.tick)


def enter(play: Play, phase: Phase, squad: Squad | None) -> None:
    """Brings the turn forward to this phase. With no `squad`, it is either side's to take."""
    play.forbid_all(restrictions.on_timing(play, squad, phase))
    if (squad is None or squad.lead.side == play.clock.side) and play.clock.tick < play.clock.at(phase):
        if play.rehearse and (shaken(play) or unrolled(play) or timed_rules.may_roll(play)):
            play.rehearse()
        advance(play, play.clock.at(phase), tests=play.rehearse is not None)


def unfought(table: Table) -> Squad | None:
    """A unit whose combat has not been fought this turn."""
    engaged = table.squads(key for key in table.pins if table.state(key).engaged)
    return next((squad for squad in engaged if table.is_locked(squad) and not squad.has("fought")), None)


def _end(play: Play, tick: int) -> None:
    play.forbid(
        not play.seat.runs(play.clock.side),
        "wrong_turn",
        "It is your opponent's turn, so only they can end it.",
    )
    over = play.action.ask and stands_at_the_end(play)
    play.forbid(over, "game_over", "That was the mission's last turn. Tick the objectives, and finish.")
    if tick > play.clock.end_of_turn and (idle := unfought(play)):
        text = f"{idle.name} is in a combat that has not been fought this turn"
        # A player who runs both sides has no opponent to lose by it, so is stopped only with `ask`.
        if play.seat.speaks_for_both and not (play.action.ask or play.action.override):
            play.referee.note(idle.lead, f"{text}, and stays locked")
        else:
            play.forbid(True, "unfought_combat", f"{text}.")
    advance(play, tick)


def next_phase(play: Play, action: NextPhase) -> None:
    _end(play, play.clock.tick + 1)


def next_turn(play: Play, action: NextTurn) -> None:
    _end(play, play.clock.end_of_turn + 1)

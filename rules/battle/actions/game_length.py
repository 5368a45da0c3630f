"""The end of a mission's game turn: its objectives score, and the game may run out."""

from msgspec.structs import replace

from ...attack.questions import NeedRoll
from ...attack.working import step_of
from ...errors import Impossible
from ..commands import EndRoll
from ..play import Play
from ..table import Table
from ..victory.awards import score_game_turn
from ..victory.length import DueRoll, overdue_roll, roll_after


def stands_at_the_end(table: Table) -> bool:
    """Returns whether the clock was stopped here, as the mission's last turn ended."""
    clock = table.clock
    return table.scoring.last_turn == clock.game_turn and clock.tick == clock.end_of_game_turn


def end_game_turn(play: Play, *, prompted: bool) -> bool:
    """Returns whether the clock stops here. Unless `prompted`, it never does, and any roll is left due."""
    mission, turn = play.battle.setup.mission, play.clock.game_turn
    if mission is None:
        return False
    score_game_turn(play, turn)
    if prompted and (due := roll_after(mission, play.scoring, turn)):
        _roll(play, due)
    elif turn == mission.turns + mission.extra_turns and not play.scoring.last_turn:
        play.scoring = replace(play.scoring, last_turn=turn)
    return prompted and play.scoring.last_turn == turn


def end_roll(play: Play, action: EndRoll) -> None:
    if (due := overdue_roll(play.battle)) is None:
        raise Impossible("no_end_roll", "No end-of-game roll is due.")
    _roll(play, due)


def _roll(play: Play, due: DueRoll) -> None:
    side = play.seat.sides[0] if len(play.seat.sides) == 1 else play.clock.side
    text = f"After turn {due.after_turn} the game goes on with a {due.needs}+"
    question = NeedRoll(step="end_of_game", side=side, unit="", text=text, dice=1, need=f"{due.needs}+")
    answer = play.referee.roll(question)
    goes_on = answer.faces[0] >= due.needs
    step = step_of(question, answer, passed=int(goes_on), need=due.needs)
    play.referee.working.append(replace(step, side=side, value=due.after_turn))
    last = None if goes_on else due.after_turn
    play.scoring = replace(play.scoring, rolled_after=due.after_turn, last_turn=last)

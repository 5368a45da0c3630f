"""Rolls for rules that the engine does not play. They are logged, and change nothing."""

from msgspec.structs import replace

from ...attack.questions import NeedRoll
from ...attack.scatter import HITS_FROM, SCATTERED, roll_hour
from ...attack.working import Step, step_of
from ...core.dice import Amount
from ...errors import BadInput, NotYours
from ..commands import RollDice
from ..play import Play


def _side(play: Play, action: RollDice) -> int:
    if action.side is None:
        return play.clock.side if play.seat.runs(play.clock.side) else 1 - play.clock.side
    if not play.seat.runs(action.side):
        raise NotYours("not_your_side", "You can roll only for your own side.")
    return action.side


def roll_dice(play: Play, action: RollDice) -> None:
    if action.need and (action.d3 or action.scatter):
        raise BadInput("need", "is only for D6s, because D3s and scatter dice are added up")
    referee, side = play.referee, _side(play, action)
    amount = Amount(0, action.count, 3 if action.d3 else 6)
    need = f"{action.need}+" if action.need else ""
    question = NeedRoll(
        step="roll",
        side=side,
        unit="",
        text=f"{amount}, needing {need}" if need else str(amount),
        dice=action.count,
        need=need,
        counted="passed" if need else "",
    )
    answer, first = referee.roll(question), len(referee.working)
    if action.need:
        passed = answer.count if answer.by == "counts" else sum(face >= action.need for face in answer.faces)
        referee.working.append(step_of(question, answer, passed=passed, need=action.need))
    else:
        referee.working.append(replace(step_of(question, answer), value=amount.total(answer.faces)))
    if action.scatter and answer.by == "server":
        _scatter_die(play, side, amount.total(answer.faces))
    referee.working[first:] = [replace(step, side=side) for step in referee.working[first:]]


def _scatter_die(play: Play, side: int, inches: int) -> None:
    """A hit has a direction too, as some rules scatter even then."""
    referee = play.referee
    question = NeedRoll(step="scatter", side=side, unit="", text=f"A direct hit on {HITS_FROM}+", dice=1)
    answer = referee.roll(question, by_server=True)
    hit = answer.faces[0] >= HITS_FROM
    referee.working.append(step_of(question, answer, passed=int(hit), need=HITS_FROM))
    hour = roll_hour(referee, side, "")
    text = "A direct hit, with its arrow" if hit else f'It scatters {inches}"'
    text += f" towards {hour} o'clock"
    referee.working.append(Step(step=SCATTERED, unit="", text=text, value=0 if hit else inches, hour=hour))

"""Rolls and tests for rules that the engine does not play. They are logged, and change nothing."""

from collections.abc import Callable

from msgspec.structs import replace

from ...attack.leadership import leadership_test
from ...attack.questions import NeedRoll
from ...attack.scatter import HITS_FROM, SCATTERED, roll_hour
from ...attack.working import Step, step_of
from ...core.dice import Amount, parse_amount
from ...errors import BadInput, Impossible, NotYours
from ...system.squads import Squad
from ...system.table_units import Figure
from ..commands import RollDice, TakeTest
from ..play import Play

_CHARACTERISTICS: dict[str, Callable[[Figure], int | None]] = {
    "weapon_skill": lambda figure: figure.model.ws,
    "ballistic_skill": lambda figure: figure.model.bs,
    "strength": lambda figure: figure.model.s,
    "toughness": lambda figure: figure.model.t,
    "wounds": lambda figure: None if figure.is_vehicle else figure.wounds,
    "initiative": lambda figure: figure.model.i and figure.initiative,
    "attacks": lambda figure: None if figure.model.a is None else parse_amount(figure.model.a).most,
    "leadership": lambda figure: figure.model.ld,
}
BEST_PASS = 5
"""A 6 always fails a characteristic test."""


def _side(play: Play, action: RollDice) -> int:
    if action.side is None:
        return play.clock.side if play.seat.runs(play.clock.side) else 1 - play.clock.side
    if not play.seat.runs(action.side):
        raise NotYours("not_your_side", "Those would be your opponent's dice.")
    return action.side


def roll_dice(play: Play, action: RollDice) -> None:
    if action.need and (action.d3 or action.scatter):
        raise BadInput("need", "is for plain D6s: a D3 or a scatter is added up")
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


def plain_test(play: Play, squad: Squad, action: TakeTest) -> None:
    """Leadership on 2D6, or another characteristic on one die, where a 1 passes unless it is 0."""
    if action.model:
        squad = squad.only([play.living_figure(action.model, [squad])])
    values = [value for value in map(_CHARACTERISTICS[action.test], squad.living) if value is not None]
    if not values:
        raise Impossible("no_characteristic", f"{squad.name} has no {action.title} to test.")
    referee, unit = play.referee, squad.lead
    best = squad.leadership if action.test == "leadership" else max(values)
    why = f"{action.title} {best}{f' {action.modifier:+}' * bool(action.modifier)}"
    why += f" of {squad.living[0].name if action.model else squad.name}"
    if action.test == "leadership":
        leadership_test(referee, "leadership", squad, min(10, best + action.modifier), why)
        return
    if not best:
        referee.working.append(Step(step="test", unit=unit.id, text=f"{why} always fails", passed=0))
        return
    most = max(1, min(BEST_PASS, best + action.modifier))
    text = f"{why}: D6 at or under {most}"
    question = NeedRoll(step="test", side=unit.side, unit=unit.id, text=text, dice=1, counted="test")
    answer = referee.roll(question)
    passed = answer.count if answer.by == "counts" else int(answer.faces[0] <= most)
    referee.working.append(step_of(question, answer, passed=passed))

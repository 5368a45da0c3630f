"""Plays one action from its start, as far as the answers so far allow."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any

from ..attack.questions import NeedChoice
from ..attack.referee import Paused, Referee
from ..ruleset import Ruleset
from . import charge, fight, last_word, moves, placement, ramming, shoot, turn
from . import commands as c
from .play import Play
from .state import Battle, Seat
from .wrecks import clear_wrecks

_PLAYS: dict[type[c.Action], Callable[[Play, Any], None]] = {
    c.Shoot: shoot.shoot,
    c.GoToGround: shoot.go_to_ground,
    c.Jink: shoot.jink,
    c.TakeCover: shoot.take_cover,
    c.Charge: charge.charge,
    c.HitAndRun: charge.hit_and_run,
    c.Strike: fight.strike,
    c.Fight: fight.fight,
    c.Ram: ramming.ram,
    c.Move: moves.move,
    c.Run: moves.run,
    c.Embark: placement.embark,
    c.Disembark: placement.disembark,
    c.Join: placement.join,
    c.Leave: placement.leave,
    c.Deploy: placement.deploy,
    c.Arrive: placement.arrive,
    c.NextPhase: turn.next_phase,
    c.NextTurn: turn.next_turn,
    c.Adjust: last_word.adjust,
    c.CatchUp: last_word.catch_up,
    c.TakeTest: last_word.take_test,
    c.AddPoints: last_word.add_points,
    c.NightFighting: last_word.night_fighting,
    c.Finish: last_word.finish,
    c.Abandon: last_word.abandon,
}


def asks(battle: Battle, seat: Seat, action: c.Action) -> Callable[[NeedChoice], bool]:
    """Whether a choice is put to a player, or takes its default."""
    wanted = not seat.speaks_for_both if action.ask is None else action.ask
    choices = battle.progress.choices
    return lambda question: wanted and getattr(choices[question.side], question.step, "ask") == "ask"


def _no_dice() -> int:
    raise AssertionError("a rehearsal stops at its first roll")


def scratch(battle: Battle, seat: Seat, action: c.Action, ruleset: Ruleset | None = None) -> Play:
    """A table on which the action stops at its first roll."""
    referee = Referee(ruleset or battle.setup.ruleset, battle.board.clock, dice=_no_dice, typed=True)
    return Play(battle, seat, action, referee, ruleset)


def rehearse(battle: Battle, seat: Seat, action: c.Action) -> Play:
    """Raises whatever the action would be refused for."""
    play = scratch(battle, seat, action)
    with suppress(Paused):
        _PLAYS[type(action)](play, action)
    return play


def perform(play: Play) -> None:
    def check() -> None:
        rehearse(play.battle, play.seat, play.action)

    play.rehearse = check
    _PLAYS[type(play.action)](play, play.action)
    clear_wrecks(play)
    if isinstance(play.action, c.Shoot | c.Ram):
        turn.count_losses(play)

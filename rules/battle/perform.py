"""Plays one action from its start, as far as the answers so far allow."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any

from ..attack.questions import NeedChoice
from ..attack.referee import Paused, Referee
from ..attack.timed import inflict
from ..revisions import Fix
from ..rulebook import Rulebook
from . import commands as c
from .actions import (
    abilities,
    arriving,
    by_hand,
    cast,
    charge,
    corrections,
    ending,
    fight,
    game_length,
    moves,
    objectives,
    placement,
    pregame,
    ramming,
    rolls,
    shoot,
    splitting,
    strike,
    taking_tests,
    turn,
    warp_charge,
)
from .actions.wrecks import clear_wrecks
from .ownership import ASK, standing_choice
from .play import Play
from .state import Battle, Seat

_PLAYS: dict[type[c.Action], Callable[[Play, Any], None]] = {
    c.Shoot: shoot.shoot,
    c.GoToGround: shoot.go_to_ground,
    c.Jink: shoot.jink,
    c.TakeCover: shoot.take_cover,
    c.UseAbility: abilities.use_ability,
    c.SetSwitches: abilities.set_switches,
    c.Cast: cast.cast,
    c.RollWarpCharge: warp_charge.roll_warp_charge,
    c.GivePowers: warp_charge.give_powers,
    c.Charge: charge.charge,
    c.HitAndRun: charge.hit_and_run,
    c.Strike: strike.strike,
    c.Fight: fight.fight,
    c.Ram: ramming.ram,
    c.Move: moves.move,
    c.Run: moves.run,
    c.Embark: placement.embark,
    c.Disembark: placement.disembark,
    c.Join: placement.join,
    c.Leave: placement.leave,
    c.Split: splitting.split,
    c.Merge: splitting.merge,
    c.Assign: splitting.assign,
    c.Deploy: placement.deploy,
    c.Arrive: arriving.arrive,
    c.RollReserves: arriving.roll_reserves,
    c.NextPhase: turn.next_phase,
    c.NextTurn: turn.next_turn,
    c.Adjust: corrections.adjust,
    c.CatchUp: by_hand.catch_up,
    c.TakeTest: taking_tests.take_test,
    c.RollDice: rolls.roll_dice,
    c.AddPoints: by_hand.add_points,
    c.TickObjectives: objectives.tick_objectives,
    c.EndRoll: game_length.end_roll,
    c.NightFighting: by_hand.night_fighting,
    c.SettleStep: pregame.settle_step,
    c.NameWarlord: pregame.name_warlord,
    c.Teach: by_hand.teach,
    c.Finish: ending.finish,
    c.Abandon: ending.abandon,
}


def asks(battle: Battle, seat: Seat, action: c.Action) -> Callable[[NeedChoice], bool]:
    """Whether a choice is put to a player, or takes its default."""
    wanted = not seat.speaks_for_both if action.ask is None else action.ask
    return lambda question: wanted and standing_choice(battle, question.side, question.step) == ASK


def _no_dice() -> int:
    raise AssertionError("a rehearsal stops at its first roll")


def scratch(battle: Battle, seat: Seat, action: c.Action, rulebook: Rulebook | None = None) -> Play:
    """Returns a copy of the battle on which the action stops at its first roll."""
    referee = Referee(rulebook or battle.rulebook, battle.board.clock, dice=_no_dice, typed=True)
    return Play(battle, seat, action, referee, rulebook)


def rehearse(battle: Battle, seat: Seat, action: c.Action) -> Play:
    """Returns the action played as far as its first roll, or raises whatever it would be refused for."""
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
    inflict(play.referee)
    if isinstance(play.action, c.Shoot | c.Ram | c.Cast):
        turn.count_losses(play)
    if isinstance(play.action, c.Adjust) and play.rulebook.has(Fix.CORRECTIONS_FOLLOW):
        corrections.follow_up(play, play.action)

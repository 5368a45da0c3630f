"""Phases and turns, and the tests that fall due between them."""

from .. import morale
from ..clock import Clock, Phase
from ..effects import EffectName
from ..squad import Squad
from .commands import NextPhase, NextTurn
from .play import Play
from .table import Table


def _having(table: Table, name: EffectName) -> list[Squad]:
    return table.squads(key for key in table.pins if any(e.name == name for e in table.state(key).effects))


def shaken(table: Table) -> list[Squad]:
    return [
        squad
        for squad in _having(table, "lost_models")
        if morale.is_heavy_loss(squad.lead.value("lost_models"), len(squad.living))
        and not (morale.is_unshakeable(squad) or squad.has("falling_back"))
        and not (table.is_locked(squad) or table.place_of(squad).inside)
    ]


def count_losses(play: Play) -> None:
    """Towards the Morale test at the end of this phase. The Assault phase has its own."""
    if play.clock.phase == "assault":
        return
    for tally in play.referee.tallies:
        if tally.casualties:
            for troop in play.squad(tally.target).troops:
                if troop.living:
                    troop.tally("lost_models", tally.casualties, play.clock.tick)


def advance(play: Play, tick: int, *, tests: bool = True) -> None:
    referee = play.referee
    while play.clock.tick < tick:
        for squad in shaken(play) if tests else ():
            if not morale.holds(referee, squad, f"Morale of {squad.name}, for losing a quarter"):
                morale.fall_back(referee, squad)
        if play.clock.phase == "assault":
            engaged = play.squads(key for key in play.pins if play.state(key).engaged)
            for squad in [squad for squad in engaged if not play.is_locked(squad)]:
                play.disengage(squad.troops)
        referee.clock = play.clock = Clock(play.clock.tick + 1)
        _expire(play)
        if play.clock.phase == "movement" and tests:
            for squad in _having(play, "falling_back"):
                if squad.lead.side == play.clock.side and not play.is_locked(squad):
                    morale.try_to_regroup(referee, squad)


def _expire(table: Table) -> None:
    for key in table.pins:
        effects = table.state(key).effects
        lasting = [effect for effect in effects if effect.until is None or effect.until >= table.clock.tick]
        if len(lasting) < len(effects):
            table.troop(key).effects = lasting


def enter(play: Play, phase: Phase, squad: Squad | None) -> None:
    """Brings the turn forward to this phase. With no `squad`, it is either side's to take."""
    if squad is not None and squad.lead.side != play.clock.side:
        play.forbid(True, "wrong_turn", f"It is the other side's turn, so {squad.name} must wait.")
        return
    late = play.clock.tick > play.clock.at(phase)
    play.forbid(
        late,
        "wrong_phase",
        f"The {phase.title()} phase is over: this is the {play.clock.phase.title()} phase.",
    )
    if play.clock.tick < play.clock.at(phase):
        if play.rehearse and shaken(play):
            play.rehearse()
        advance(play, play.clock.at(phase), tests=play.rehearse is not None)


def unfought(table: Table) -> Squad | None:
    """A unit whose combat has not been fought this turn."""
    engaged = table.squads(key for key in table.pins if table.state(key).engaged)
    return next((squad for squad in engaged if table.is_locked(squad) and not squad.has("fought")), None)


def _end(play: Play, tick: int) -> None:
    play.forbid(not play.seat.runs(play.clock.side), "wrong_turn", "It is your opponent's turn to end.")
    if tick > play.clock.end_of_turn and (idle := unfought(play)):
        text = f"{idle.name} is in a combat that has not been fought this turn"
        # Whoever runs both sides wrongs nobody, and is stopped only if they want to be asked.
        if play.seat.speaks_for_both and not (play.action.ask or play.action.override):
            play.referee.note(idle.lead, f"{text}, and stays locked")
        else:
            play.forbid(True, "unfought_combat", f"{text}.")
    advance(play, tick)


def next_phase(play: Play, action: NextPhase) -> None:
    _end(play, play.clock.tick + 1)


def next_turn(play: Play, action: NextTurn) -> None:
    _end(play, play.clock.end_of_turn + 1)

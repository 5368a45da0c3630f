"""Moving, packs, Run and Flat Out."""

from ...system.movement import allowance, goes_flat_out, run_dice
from ...system.squads import Squad
from .. import restrictions
from ..commands import Move, Run
from ..play import Play
from .turn import enter


def check_distance(play: Play, squad: Squad, inches: int, *, pack: bool = False, hover: bool = False) -> None:
    most = allowance(squad, play.rulebook, pack=pack, hover=hover)
    message = f'{squad.name} may move {most.inches}" ({most.why}), not {inches}".'
    play.forbid(inches > most.inches, "too_far", message)
    play.forbid(
        inches < most.least, "too_slow", f'{squad.name} must fly at least {most.least}" ({most.why}).'
    )


def move(play: Play, action: Move) -> None:
    squad = play.own(action.unit)
    phase = action.phase or (play.clock.phase if action.pack else "movement")
    pack = action.pack or phase != "movement"
    enter(play, phase, squad)
    play.forbid_all(restrictions.on_moving(play, squad, phase, pack=pack))
    if pack:
        squad.gain(restrictions.PACK_USED[phase], play.clock.end_of_turn)
    play.forbid(action.hover and not squad.everyone("hover"), "cannot_hover", f"{squad.name} cannot hover.")
    check_distance(play, squad, action.distance, pack=pack, hover=action.hover)
    straight = allowance(squad, play.rulebook, pack=pack, hover=action.hover).straight_from
    if action.turned and straight is not None:
        play.forbid(
            action.distance >= straight, "no_turning", f'From {straight}" on, {squad.name} may not turn.'
        )
    if action.hover:
        squad.gain("hovering")
    elif action.distance:
        squad.lose("hovering")
    if phase == "movement":
        squad.gain("moved", play.clock.end_of_turn, action.distance)


def run(play: Play, action: Run) -> None:
    squad = play.own(action.unit)
    enter(play, "shooting", squad)
    play.forbid_all(restrictions.on_running(play, squad))
    change, text = play.referee.change_to("run", squad), "Flat Out" if goes_flat_out(squad) else "Run"
    rolled = play.referee.changed("run", squad.lead, run_dice(squad, play.rulebook), change, text)
    inches = max(0, rolled + change.add)
    squad.gain("ran", play.clock.end_of_turn, inches)
    play.referee.tell("ran", squad.lead, f'{squad.name} may move a further {inches}"', value=inches)

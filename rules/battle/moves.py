"""Moving, packs, Run and Flat Out."""

from ..clock import Phase
from ..dice import Amount
from ..effects import EffectName
from ..movement import allowance, drive_is_damaged, pack_of
from ..squad import Squad
from .commands import Move, Run
from .play import Play
from .turn import enter

_PACK_USED: dict[Phase, EffectName] = {
    "movement": "pack_move",
    "shooting": "pack_shooting",
    "assault": "pack_assault",
}


def check_distance(play: Play, squad: Squad, inches: int, *, pack: bool = False, hover: bool = False) -> None:
    most = allowance(squad, play.ruleset, pack=pack, hover=hover)
    message = f'{squad.name} may move {most.inches}" ({most.why}), not {inches}".'
    play.forbid(inches > most.inches, "too_far", message)
    play.forbid(
        inches < most.least, "too_slow", f'{squad.name} must fly at least {most.least}" ({most.why}).'
    )


def use_pack(play: Play, squad: Squad, phase: Phase) -> None:
    """A jump pack works in two consecutive phases; Movement and Assault count if it skips Shooting."""
    name, pack = squad.name, pack_of(squad)
    play.forbid(not pack, "no_pack", f"Not every model in {name} has a jump pack, or a jet pack.")
    play.forbid(
        squad.has(_PACK_USED[phase]), "pack_used", f"{name} has already used its packs in this phase."
    )
    if pack == "jump" and phase == "assault" and squad.has("pack_move"):
        twice = squad.has("pack_shooting")
        play.forbid(twice, "pack_phases", f"{name} has already used its jump packs in two phases.")
        message = (
            f"{name} used its jump packs to move, and may only use them again if it skips its Shooting phase."
        )
        play.forbid(squad.has("fired") or squad.has("ran"), "pack_phases", message)
    squad.gain(_PACK_USED[phase], play.clock.end_of_turn)


def record_move(play: Play, squad: Squad, inches: int) -> None:
    """For a move given as part of another action. Its length shows if the unit used packs, or zoomed."""
    squad.gain("moved", play.clock.end_of_turn, inches)
    if pack_of(squad) and inches > allowance(squad, play.ruleset).inches:
        squad.gain("pack_move", play.clock.end_of_turn)
    if inches > allowance(squad, play.ruleset, hover=True).inches:
        squad.lose("hovering")


def _in_place_of_shooting(play: Play, squad: Squad) -> None:
    play.forbid(squad.has("fired"), "already_fired", f"{squad.name} has fired this turn.")
    moved = squad.has("ran") or squad.has("pack_shooting")
    play.forbid(moved, "already_moved", f"{squad.name} has already moved in this Shooting phase.")


def check_unmoved(play: Play, squad: Squad) -> None:
    play.forbid(squad.has("moved"), "already_moved", f"{squad.name} has already moved this turn.")


def move(play: Play, action: Move) -> None:
    squad = play.own(action.unit)
    phase = action.phase or (play.clock.phase if action.pack else "movement")
    pack = action.pack or phase != "movement"
    enter(play, phase, squad)
    play.must_be_free(squad, "move")
    if phase == "movement":
        check_unmoved(play, squad)
    elif phase == "shooting":
        _in_place_of_shooting(play, squad)
    else:
        message = (
            f"In the Assault phase a jump pack re-rolls a charge; it does not move {squad.name} by itself."
        )
        play.forbid(pack_of(squad) == "jump", "pack_phases", message)
        busy = squad.has("declared_charge") or squad.has("fought")
        play.forbid(busy, "already_charged", f"{squad.name} has charged or fought this turn.")
    if pack:
        use_pack(play, squad, phase)
    play.forbid(action.hover and not squad.everyone("hover"), "cannot_hover", f"{squad.name} cannot hover.")
    check_distance(play, squad, action.distance, pack=pack, hover=action.hover)
    straight = allowance(squad, play.ruleset, pack=pack, hover=action.hover).straight_from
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
    squad, distances = play.own(action.unit), play.ruleset.distances
    flat_out = squad.lead.unit.type in ("vehicle", "flyer")
    enter(play, "shooting", squad)
    play.must_be_free(squad, "go Flat Out" if flat_out else "run")
    _in_place_of_shooting(play, squad)
    stuck = not allowance(squad, play.ruleset).inches or (
        squad.zooming and any(map(drive_is_damaged, squad.living))
    )
    play.forbid(stuck, "cannot_move", f"{squad.name} cannot move any further.")
    shot = any(riders.has("fired") for vehicle in squad.living for riders in play.passengers(vehicle))
    play.forbid(shot, "already_fired", f"The passengers of {squad.name} have fired this turn.")
    dice = Amount(0, distances.flat_out_dice if flat_out else distances.run_dice)
    inches = play.referee.amount("run", squad.lead, dice, "Flat Out" if flat_out else "Run")
    squad.gain("ran", play.clock.end_of_turn, inches)
    play.referee.tell("ran", squad.lead, f'{squad.name} may move a further {inches}"', value=inches)

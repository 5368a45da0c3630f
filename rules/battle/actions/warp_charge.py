"""The pools of Warp Charge, and the powers that a psyker is given."""

from msgspec.structs import replace

from ...errors import BadInput, Impossible
from ...revisions import Fix
from ...system.squads import Squad
from ...system.table_units import TableUnit
from .. import psykers
from ..board.warp import Pool
from ..commands import GivePowers, RollWarpCharge
from ..play import Play
from .turn import enter

STEP = "psychic"
"""The `step` of the lines of working that tell how a cast went."""


def check_revision(play: Play) -> None:
    if not play.rulebook.has(Fix.PSYCHIC_POWERS):
        raise Impossible(
            "old_revision", "This battle began under older rules, so play psychic powers by hand."
        )


def enter_psychic_phase(play: Play, squad: Squad) -> None:
    """Moves on to the Psychic phase, which is the Shooting phase until the side first fires or runs."""
    enter(play, "shooting", squad)
    if squad.lead.side == play.clock.side and play.clock.phase == "shooting":
        play.forbid_all(psykers.after_shooting(play))


def roll_pool(play: Play, unit: TableUnit) -> Pool:
    (face,) = play.referee.faces("warp_charge", unit, 1, "Warp Charge: a D6 for both sides")
    dice = face + psykers.levels(play, 0), face + psykers.levels(play, 1)
    pool = Pool(until=play.clock.end_of_turn, rolled=face, dice=dice)
    play.warp = replace(play.warp, pool=pool)
    ours, theirs = dice[unit.side], dice[1 - unit.side]
    play.referee.tell("dice_to_cast", unit, f"{ours} dice to cast with", value=ours, step=STEP)
    play.referee.tell("dice_to_deny", unit, f"{theirs} to deny with", value=theirs, step=STEP)
    return pool


def take_dice(play: Play, side: int, dice: int) -> None:
    pool = play.warp.pool
    assert pool
    left = [max(0, has - dice * (side == owner)) for owner, has in enumerate(pool.dice)]
    play.warp = replace(play.warp, pool=replace(pool, dice=(left[0], left[1])))


def roll_warp_charge(play: Play, action: RollWarpCharge) -> None:
    check_revision(play)
    side = play.clock.side
    ours = [unit for unit in psykers.psykers(play) if unit.side == side]
    if not ours:
        raise Impossible("no_psykers", "The side whose turn it is has no psyker.")
    play.forbid(not play.seat.runs(side), "wrong_turn", "Your opponent rolls for Warp Charge in their turn.")
    rolled = play.warp.pool_at(play.clock.tick)
    play.forbid(rolled, "already_rolled", "This turn's Warp Charge has already been rolled.")
    enter_psychic_phase(play, play.squad(ours[0].id))
    roll_pool(play, ours[0])


def give_powers(play: Play, action: GivePowers) -> None:
    check_revision(play)
    play.own(action.unit)
    unit, known = play.unit(action.unit), play.warp.known_by(action.unit)
    if action.mastery_level is None and not psykers.mastery_level(play, unit):
        raise BadInput("mastery_level", f"is required, as {unit.name} is not a psyker")
    for position, name in enumerate(action.powers):
        if not any(map(str.isalnum, name)):
            raise BadInput(f"powers[{position}]", "a power's name needs a letter or a digit")
    if action.mastery_level not in (None, psykers.mastery_level(play, unit)):
        known = replace(known, mastery_level=action.mastery_level)
    play.warp = play.warp.knowing(replace(known, powers=tuple(dict.fromkeys(action.powers))))

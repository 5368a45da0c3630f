"""Casting a power: the psychic test, Deny the Witch, and what the power then does."""

from typing import NamedTuple

from ...attack.questions import NeedChoice
from ...errors import BadInput
from ...system.psychic import HARNESS, PERILS_SIXES, denies_on, usual_denial, usual_spend
from ...system.squads import Squad
from ...system.table_units import Figure, TableUnit
from .. import psykers
from ..abilities import uses_made
from ..commands import Cast
from ..play import Play
from ..psykers import Power
from ..table import Table
from .abilities import take_effect
from .perils import suffer_perils
from .warp_charge import STEP, check_revision, enter_psychic_phase, roll_pool, take_dice
from .witchfire import aim_witchfire, fire_witchfire


class Attempt(NamedTuple):
    """A cast that is ready for dice."""

    psyker: Figure
    power: Power
    target: Squad
    cost: int
    dice: int


def declare(play: Play, action: Cast) -> Attempt:
    """Returns the cast that is ready to roll, after making every check. It rolls no dice."""
    check_revision(play)
    caster, unit = play.own(action.unit), play.unit(action.unit)
    if not any(map(str.isalnum, action.power)):
        raise BadInput("power", "a power's name needs a letter or a digit")
    power = psykers.find_power(play, unit, action.power)
    cost = action.warp_charge or power.cost
    if cost is None:
        raise BadInput("warp_charge", f'is required, as "{power.name}" is not a power that the server knows')
    if action.spend is not None and action.spend < cost:
        raise BadInput("spend", f"{power.name} needs {cost} Warp Charge, so it takes at least {cost} dice")
    if action.target is None and power.target == "enemy":
        raise BadInput("target", f"is required for {power.name}")
    target = play.living(action.target or action.unit)
    enter_psychic_phase(play, caster)
    play.living(action.unit)
    play.forbid_all(psykers.on_casting(play, unit, power))
    play.forbid_all(psykers.on_targeting(play, caster, target, power))
    play.forbid(cost < (power.cost or 0), "power_cost", f"{power.name} costs {power.cost} Warp Charge.")
    ours, theirs = (psykers.most_dice(play, side) for side in (unit.side, 1 - unit.side))
    dice = action.spend or usual_spend(cost, ours)
    play.forbid(dice > ours, "warp_charge", f"That needs {dice} dice, and the pool has at most {ours}.")
    if (action.deny or 0) > theirs:
        raise BadInput("deny", f"is more than the other side's pool, which has at most {theirs}")
    psyker = psykers.caster_in(unit, power)
    if power.weapon:
        aim_witchfire(play, action, psyker, power, target)
    return Attempt(psyker, power, target, cost, dice)


def cast(play: Play, action: Cast) -> None:
    psyker, power, target, cost, dice = declare(play, action)
    referee, unit = play.referee, psyker.unit
    if play.warp.pool_at(play.clock.tick) is None:
        held = roll_pool(play, unit).dice[unit.side]
        # The dice were picked before anyone knew the pool, so asking for too many breaks no rule.
        if not any(breach.rule == "warp_charge" for breach in play.breaches):
            dice = min(dice, held)
    if dice < cost:
        referee.tell(
            "too_few_dice", unit, f"The pool has too few dice for {power.name}", step=STEP, weapon=power.name
        )
        return
    take_dice(play, unit.side, dice)
    _count_use(play, unit, power)
    level, caster = psykers.highest_level(play, unit), play.squad(unit.id)
    need, why = referee.change_to("manifest", caster).of(HARNESS), f"Psychic test, needing {cost}"
    test = referee.test("manifest", unit, dice, need, why, power.name, also=("sixes",))
    works = test.passed >= cost
    text = f"{power.name} is {'' if works else 'not '}manifested"
    referee.tell("manifested" if works else "not_manifested", unit, text, value=dice, step=STEP)
    if len(test.sixes) >= PERILS_SIXES:
        suffer_perils(play, psyker, power)
    if not works or _denies(play, action, target, power, level, test.passed) or not target.living:
        return
    if power.weapon:
        fire_witchfire(play, action, psyker, power, target)
    if power.rule and power.ability:
        if target.living and (power.rule.effects or power.rule.timed or not power.weapon):
            take_effect(play, caster, unit, target, power.rule, power.ability)
    elif not power.weapon:
        referee.tell("by_hand", unit, f"Play {power.name} by hand", step=STEP, weapon=power.name)


def _count_use(play: Play, unit: TableUnit, power: Power) -> None:
    unit.gain("tried_power", play.clock.end_of_turn, rule=power.name)
    if power.rule and (use := power.ability) and use.per == "battle":
        unit.gain("used", None, uses_made(unit, power.rule, use) + 1, rule=use.pool or power.name)


def denier(table: Table, action: Cast) -> Squad | None:
    """Returns the unit that speaks for the other side: the target, or else a psyker, or else any."""
    side = 1 - table.unit(action.unit).side
    if action.target and table.unit(action.target).side == side:
        return table.squad(action.target)
    found = [table.squad(unit.id) for unit in psykers.on_the_table(table, side)]
    return next(iter(found or (squad for squad in table.squads() if squad.lead.side == side)), None)


def _denies(play: Play, action: Cast, target: Squad, power: Power, level: int, harnessed: int) -> bool:
    """Returns whether the power is denied. A side with too few dice to succeed is not asked."""
    referee, squad = play.referee, denier(play, action)
    if squad is None or (pool := psykers.most_dice(play, squad.lead.side)) < harnessed or action.deny == 0:
        return False
    lead, standing = squad.lead, play.standing(squad).deny
    need = denies_on(level, 0)
    if lead is target.lead:
        wants = action.deny or standing != "no"
        guard = _guard(play, squad, level) if wants else 0
        need = referee.change_to("deny_the_witch", squad).of(denies_on(level, guard))
    dice = action.deny
    if dice is None:
        text = (
            f"Deny {power.name}? You need {need} on {harnessed} of the dice that you spend. "
            f"You have {pool}. How many do you spend?"
        )
        usual = 0 if standing == "no" else usual_denial(harnessed, need, pool)
        question = NeedChoice(
            step="deny", side=lead.side, unit=lead.id, text=text, most=pool, default_count=usual
        )
        dice = referee.choose(question).count
    if not (dice := min(dice, pool)):
        return False
    take_dice(play, lead.side, dice)
    why = f"Deny the Witch, needing {harnessed}"
    denied = referee.test("deny_the_witch", lead, dice, need, why, power.name).passed >= harnessed
    text = f"{power.name} is {'' if denied else 'not '}denied"
    referee.tell("denied" if denied else "not_denied", lead, text, value=dice, step=STEP)
    return denied


def _guard(play: Play, target: Squad, casters_level: int) -> int:
    """Returns the Mastery Level that protects the target: its own, or that of a Psychic Hood in reach."""
    own = max(psykers.highest_level(play, unit) for unit in target.units)
    hoods = [u for u in psykers.on_the_table(play, target.lead.side) if Squad([u]).anyone("psychic_hood")]
    if not hoods:
        return own
    hood = max(hoods, key=lambda unit: psykers.highest_level(play, unit))
    level = psykers.highest_level(play, hood)
    helps = denies_on(casters_level, level).first < denies_on(casters_level, own).first
    text = f'Is {target.name} within 12" of the Psychic Hood of {hood.name}?'
    return level if helps and play.referee.agrees("psychic_hood", target.lead, text) else own

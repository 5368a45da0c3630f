"""One unit's blows: any charge, then the round of combat as far as that unit's last step."""

from ...attack.melee import HAMMER_STEP, grenades_misused, plan_strike, weapons_lacked
from ...attack.resolve import resolve
from ...attack.volley import Engagement, Exposure
from ...errors import Impossible
from ...revisions import Fix
from ...system.movement import MAX_CHARGE, charge_roll
from ...system.squads import Squad
from .. import restrictions
from ..commands import Charge, Fight, Loss, Orders, Strike
from ..play import Play
from .blows import Melee
from .charge import charge, check_charge, facing_touched, make_contact
from .combat import Combat, combat_of, round_of
from .combat_score import CombatScore
from .fight import end_round, enter_assault
from .losses import check_loss, check_within_reach, take_loss
from .shoot import enemy_of, weapon_names
from .turn import enter

CHARGES_FROM = 6
"""The inches at which Overwatch meets a strike's charge, which gives no distance of its own."""


def charge_in(play: Play, action: Strike) -> Charge:
    """Returns the charge that a strike stands for."""
    roll = charge_roll(play.squad(action.attacker), difficult_terrain=False, pack=False)
    return Charge(
        attacker=action.attacker,
        target=action.target,
        facing=action.facing,
        distance=min(CHARGES_FROM, roll.reach(MAX_CHARGE)),
        succeeded=True,
    )


def _declare(play: Play, action: Strike) -> tuple[Squad, Squad, bool]:
    """Returns the striker, its target, and whether it has still to charge."""
    attacker = play.own(action.attacker)
    target = enemy_of(play, attacker, action.target, action.order)
    if target.lead.side == attacker.lead.side:
        raise Impossible("friendly_target", "A unit cannot charge or fight a unit on its own side.")
    engaged = target.lead.id in play.place_of(attacker).engaged
    charges = action.charged and not (engaged and attacker.has("charged"))
    if engaged and not charges:
        enter_assault(play)
    else:
        enter(play, "assault", attacker)
    done = attacker.has("struck") or attacker.has("fought")
    play.forbid(done, "already_fought", f"{attacker.name} has already struck this turn.")
    play.forbid(target.zooming, "zooming", f"{target.name} is zooming, and cannot be charged.")
    duel = any(figure.has("duelling") for figure in (*attacker.living, *target.living))
    play.forbid(duel, "duel", "There is a duel in this combat, so log the whole fight.")
    play.check_chris_save(action.chris_save)
    if not (engaged or charges):
        play.forbid(True, "not_in_combat", f"{attacker.name} is not fighting {target.name}: charge first.")
        play.engage(attacker, target)
    return attacker, target, charges


def _weapons(action: Strike) -> tuple[str, ...]:
    return tuple(choice.name for choice in action.weapons or ())


def check_strike(play: Play, action: Strike) -> tuple[Squad, Engagement]:
    """Returns the striker and its blows, as if nobody fell first. It makes every check, and rolls no dice."""
    attacker, target, charges = _declare(play, action)
    in_order = play.rulebook.has(Fix.STRIKE_IN_ORDER)
    if charges:
        if in_order:
            check_charge(play, charge_in(play, action), attacker, [target])
        else:
            play.forbid_all(restrictions.on_charging(play, attacker))
        make_contact(play, attacker, target, action.facing)
    this_round = round_of(attacker, _weapons(action))
    if complaint := grenades_misused(attacker, this_round.weapons, target):
        raise Impossible("grenade_target", complaint)
    facing = facing_touched(attacker) if action.facing == "front" else action.facing
    engagement = plan_strike(attacker, target, this_round, play.rulebook, Exposure(facing=facing))
    if not engagement.volleys:
        raise Impossible("no_weapons", f"{attacker.name} has no model that can strike.")
    if in_order:
        left = Melee(combat_for(play, action), ()).planned(attacker)
        engagement = engagement._replace(volleys=tuple(blows.volley for blows in left))
    return attacker, engagement


def combat_for(play: Play, action: Strike) -> Combat:
    """Returns the strike's combat, with its fields as orders. Overwatch may have slain whom they name."""
    attacker = play.squad(action.attacker)
    weapons = tuple(name for name in _weapons(action) if not weapons_lacked(attacker, (name,)))
    order = tuple(model for model in action.order if play.figure(model).wounds)
    orders = (
        Orders(unit=action.attacker, target=action.target, weapons=weapons),
        Orders(unit=action.target, order=order, look_out=action.look_out, chris_save=action.chris_save),
    )
    return Combat(play, Fight(unit=action.attacker, orders=orders), combat_of(play, attacker))


def strike(play: Play, action: Strike) -> None:
    if not play.rulebook.has(Fix.STRIKE_IN_ORDER):
        _strike_alone(play, action)
        return
    if play.rehearse:
        # The rehearsal raises any refusal now, before Overwatch has shown a die.
        play.rehearse()
        attacker, target, charges = _declare(play, action)
        if charges:
            charge(play, charge_in(play, action))
    else:
        attacker, engagement = check_strike(play, action)
        target = engagement.target
    if attacker.living and target.living and target.lead.id in play.place_of(attacker).engaged:
        _strike_in_order(play, action, combat_for(play, action))


def _strike_in_order(play: Play, action: Strike, combat: Combat) -> None:
    if not action.loss:
        combat.ask_who_is_nearest()
    attacker, target = (
        combat.squad_of(play.unit(key).figures[0]) for key in (action.attacker, action.target)
    )
    score, melee = CombatScore(combat), Melee(combat, () if action.loss else [target])
    if action.loss:
        _take_entered(melee, attacker, target.crew(), action.loss)
    else:
        if not melee.planned(attacker):
            play.referee.note(attacker.lead, f"{attacker.name} has struck all its blows already")
        combat.test_for_fear()
        melee.strike(attacker)
    attacker.gain("struck", play.clock.end_of_turn)
    won = not any(squad.living for squad in combat.squads if squad.lead.side != attacker.lead.side)
    if won and attacker.lead.side == play.clock.side:
        end_round(play, combat, score)
    else:
        score.carry_over(attacker)


def _take_entered(melee: Melee, attacker: Squad, target: Squad, loss: Loss) -> None:
    play = melee.play
    engagement = Engagement(tuple(blows.volley for blows in melee.planned(attacker)), target)
    steps = [melee.step_of(figure) for figure in melee.waiting if figure.unit in attacker.units]
    check_loss(target, loss)
    check_within_reach(play, engagement, loss)
    # A player who runs both sides may log casualties in any order, as no opponent loses by it.
    for enemy in () if play.seat.speaks_for_both else melee.combat.enemies_of(attacker):
        quicker = any(blows.volley.step > min(steps, default=HAMMER_STEP) for blows in melee.planned(enemy))
        message = (
            f"{enemy.name} strikes before {attacker.name} has finished: log its blows, or the whole fight."
        )
        play.forbid(quicker, "strikes_first", message)
    with melee.keeping_blows(max(steps, default=HAMMER_STEP), attacker):
        take_loss(play, attacker.lead, target, loss, weapon_names(engagement))


def _strike_alone(play: Play, action: Strike) -> None:
    """Plays a strike as revision 1 did, with no Overwatch and no Initiative order."""
    attacker, engagement = check_strike(play, action)
    target = engagement.target
    play.not_automated |= dict.fromkeys(engagement.not_automated)
    if loss := action.loss:
        check_loss(target, loss)
        check_within_reach(play, engagement, loss)
        take_loss(play, attacker.lead, target, loss, weapon_names(engagement))
    else:
        exposure = play.defended(target, engagement.exposure, action.look_out, action.chris_save)
        resolve(play.referee, engagement._replace(exposure=exposure))
    attacker.gain("struck", play.clock.end_of_turn)
    attacker.lead.tally(
        "combat_score", sum(tally.score for tally in play.referee.tallies), play.clock.end_of_turn
    )

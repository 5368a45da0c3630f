"""Charges, Overwatch, and Hit & Run."""

from typing import get_args

from msgspec.structs import replace

from ...attack import leadership
from ...attack.firing import first_guns
from ...attack.resolve import resolve, tallied
from ...attack.shooting import Situation, plan_shooting
from ...core.dice import Amount
from ...core.profiles import Facing
from ...errors import Impossible
from ...revisions import Fix
from ...system.movement import (
    DIFFICULT_TERRAIN,
    MAX_CHARGE,
    ChargeRoll,
    charge_roll,
    initiative_test_up_to,
    pack_of,
)
from ...system.squads import Squad
from .. import restrictions
from ..commands import Charge, HitAndRun
from ..play import Play
from ..table import locks
from .shoot import enemy_of, exposure_in, spend
from .turn import enter

FACINGS: tuple[Facing, ...] = get_args(Facing)


def facing_touched(charger: Squad) -> Facing:
    return FACINGS[charger.lead.value("charged") % len(FACINGS)]


def check_charge(play: Play, action: Charge, attacker: Squad, targets: list[Squad]) -> None:
    name = attacker.name
    play.forbid_all(restrictions.on_charging(play, attacker))
    play.forbid(action.distance > MAX_CHARGE, "too_far", f'A charge reaches {MAX_CHARGE}" at most.')
    if action.succeeded and play.rulebook.has(Fix.LOSSES_WITHIN_REACH):
        furthest = charge_roll(
            attacker, difficult_terrain=action.difficult_terrain, pack=False, target=targets[0]
        ).reach(MAX_CHARGE)
        message = f'{name} can charge at most {furthest}" here, even with the best roll.'
        play.forbid(furthest < action.distance <= MAX_CHARGE, "too_far", message)
    blind = action.unseen and pack_of(attacker) != "jump"
    play.forbid(blind, "unseen", "Only jump units may charge a unit that they cannot see.")
    play.check_chris_save(action.chris_save)
    if action.pack:
        play.forbid(pack_of(attacker) == "jet", "pack_phases", "A jet pack does not re-roll a charge.")
        play.forbid_all(restrictions.on_packs(attacker, "assault"))
        attacker.gain("pack_assault", play.clock.end_of_turn)
    else:
        play.forbid(
            attacker.has("pack_assault"), "pack_used", f"{name} made a pack move in place of charging."
        )
    for target in targets:
        play.forbid_all(restrictions.on_charging_at(play, attacker, target))
        play.forbid(target.zooming, "zooming", f"{target.name} is zooming, and cannot be charged.")
        done = target.has("fought") and not target.has("fought_early")
        play.forbid(done, "already_fought", f"{target.name} has already fought this turn.")


def _overwatch(play: Play, action: Charge, defender: Squad, charger: Squad) -> None:
    if not locks(defender.lead) or play.is_locked(defender) or not charger.living:
        return
    if defender.has("gone_to_ground") or defender.has("overwatched") or defender.anyone("slow"):
        return
    guns = first_guns(defender, within=action.distance, overwatch=True)
    situation = Situation(action.distance, overwatch=True)
    engagement, fired = plan_shooting(defender, guns, charger, situation, exposure_in(play, charger))
    text = f"{charger.name} charges {defender.name}. Fire Overwatch?"
    if fired and play.wants("overwatch", defender, action.overwatch, text):
        defender.gain("overwatched", play.clock.end_of_turn)
        play.referee.tell(
            "fired_overwatch", defender.lead, f"{defender.name} fires Overwatch", step="overwatch"
        )
        spend(play, engagement, fired)
        exposure = play.defended(charger, engagement.exposure, action.look_out, action.chris_save)
        if resolve(play.referee, engagement._replace(exposure=exposure)):
            leadership.pinning_test(play.referee, charger)


def _supporters(play: Play, attacker: Squad, targets: list[Squad]) -> list[Squad]:
    """The units that their player says are near enough to join in the Overwatch."""
    special, side, charged = play.rulebook.special, targets[0].lead.side, {squad.lead.id for squad in targets}
    able = play.squads(
        pin.id
        for pin in play.pins.values()
        if pin.side == side
        and any(
            special.traits_of(play.listed(pin.id).rules + m.rules).supporting_fire for m in pin.unit.models
        )
    )
    free = {
        squad.lead.id: squad
        for squad in able
        if squad.lead.id not in charged
        and not (squad.has("overwatched") or any(restrictions.held(play, squad, "fire")))
    }
    if not (free and attacker.living):
        return []
    text = f'{attacker.name} charges {targets[0].name}. Which units within 6" give Supporting Fire?'
    picked = play.pick(
        "support", targets[0], text, {key: squad.name for key, squad in free.items()}, many=True
    )
    return [free[key] for key in picked]


def _reaches(play: Play, action: Charge, attacker: Squad, roll: ChargeRoll) -> bool:
    if action.succeeded is not None:
        return action.succeeded
    needed = f'needing {action.distance}"' + f", less {DIFFICULT_TERRAIN} for difficult terrain" * roll.slowed
    needed += ", at a third of the roll" * roll.drive_damaged
    play.referee.change_to("charge", attacker, play.squad(action.target))
    if roll.rerolls_lower:
        faces = play.referee.faces("charge", attacker.lead, 2 + roll.change.extra_dice, f"Charge, {needed}")
        if roll.reach(sum(sorted(faces)[-2:])) >= action.distance:
            return True
        again = play.referee.faces("charge", attacker.lead, 1, f"Charge, the lower die re-rolled, {needed}")
        return roll.reach(max(faces) + again[0]) >= action.distance
    return any(
        roll.reach(play.referee.changed("charge", attacker.lead, 2, roll.change, f"{attempt}, {needed}"))
        >= action.distance
        for attempt in ("Charge", "Charge, re-rolled")[: 1 + roll.rerolls]
    )


def cut_down(play: Play, victor: Squad, fleeing: Squad) -> None:
    with tallied(play.referee, victor.lead, fleeing, "Pursuit"):
        for figure in fleeing.living:
            figure.wounds = 0
    fleeing.lose("fallen")
    play.referee.tell(
        "cut_down", fleeing.lead, f"{fleeing.name} is caught by {victor.name}, and destroyed", victor.lead.id
    )


def make_contact(play: Play, attacker: Squad, target: Squad, facing: Facing) -> None:
    until = play.clock.end_of_turn
    attacker.gain("declared_charge", until)
    attacker.gain("charged", until, FACINGS.index(facing))
    if not (play.is_locked(target) and play.rulebook.has(Fix.ALREADY_LOCKED)):
        target.gain("was_charged", until)
    target.lose("gone_to_ground", "falling_back")
    play.engage(attacker, target)


def charge(play: Play, action: Charge) -> None:
    attacker = play.nearest_first(play.own(action.attacker), action.order)
    named = [enemy_of(play, attacker, key) for key in (action.target, *action.also)]
    targets = list({target.lead.id: target for target in named}.values())
    if any(target.lead.side == attacker.lead.side for target in targets):
        raise Impossible("friendly_target", "A unit cannot charge or fight a unit on its own side.")
    enter(play, "assault", attacker)
    check_charge(play, action, attacker, targets)
    referee, until = play.referee, play.clock.end_of_turn
    attacker.gain("declared_charge", until)
    was_down = attacker.has("gone_to_ground")
    for target in targets:
        _overwatch(play, action, target, attacker)
    for supporter in _supporters(play, attacker, targets):
        _overwatch(play, replace(action, overwatch=True), supporter, attacker)
    roll = charge_roll(
        attacker, difficult_terrain=action.difficult_terrain, pack=action.pack, target=targets[0]
    )
    pinned = attacker.has("gone_to_ground") and not was_down
    if not attacker.living or pinned or not _reaches(play, action, attacker, roll):
        referee.tell("charge_failed", attacker.lead, f"The charge of {attacker.name} fails")
        return
    for target in targets:
        if target.has("falling_back") and target.living and not leadership.regroups(referee, target):
            cut_down(play, attacker, target)
        elif target.living:
            make_contact(play, attacker, target, action.facing)
            referee.tell("reached", attacker.lead, f"{attacker.name} reaches {target.name}", target.lead.id)
    if not attacker.has("charged"):
        return
    if roll.slowed:
        attacker.gain("slowed", until)
    if len(targets) > 1:
        attacker.gain("disordered", until)


def hit_and_run(play: Play, action: HitAndRun) -> None:
    squad, referee = play.own(action.unit), play.referee
    if not play.place_of(squad).engaged:
        raise Impossible("not_in_combat", f"{squad.name} is not in a combat.")
    play.forbid_all(restrictions.on_hit_and_run(squad))
    if squad.has("may_hit_and_run"):
        # This is last turn's attempt, so it keeps this turn's.
        squad.lose("may_hit_and_run")
    else:
        squad.gain("tried_hit_and_run", play.clock.end_of_turn)
    most = initiative_test_up_to(squad)
    if referee.faces("hit_and_run", squad.lead, 1, f"Initiative test: D6 at or under {most}")[0] > most:
        referee.tell("failed_to_break_away", squad.lead, f"{squad.name} fails to break away")
        return
    inches = referee.amount("hit_and_run_move", squad.lead, Amount(0, 3), "Hit & Run")
    play.disengage(squad.units)
    referee.tell(
        "broke_away", squad.lead, f'{squad.name} leaves the combat, and moves {inches}"', value=inches
    )

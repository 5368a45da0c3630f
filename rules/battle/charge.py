"""Charges, Overwatch, and Hit & Run."""

from typing import get_args

from .. import morale
from ..attack.firing import first_guns
from ..attack.resolve import resolve, tallied
from ..attack.shooting import Situation, plan_shooting
from ..dice import Amount
from ..errors import Impossible
from ..movement import MAX_CHARGE, pack_of
from ..profiles import Facing
from ..squad import Squad
from .commands import Charge, HitAndRun
from .moves import use_pack
from .play import Play
from .shoot import enemy_of, exposure_in, spend
from .table import locks
from .turn import enter

DIFFICULT_TERRAIN = 2
FACINGS: tuple[Facing, ...] = get_args(Facing)


def facing_touched(charger: Squad) -> Facing:
    return FACINGS[charger.lead.value("charged") % len(FACINGS)]


def check_may_charge(play: Play, attacker: Squad) -> None:
    name = attacker.name
    play.must_be_free(attacker, "charge")
    unable = not locks(attacker.lead) or attacker.lead.unit.type == "artillery"
    play.forbid(unable, "cannot_charge", f"{name} cannot charge: vehicles and artillery never do.")
    stuck = all(figure.has("immobilised") for figure in attacker.living)
    play.forbid(stuck, "cannot_move", f"{name} is immobilised.")
    play.forbid(attacker.has("declared_charge"), "already_charged", f"{name} has already charged this turn.")
    fought = attacker.has("fought") or attacker.has("struck")
    play.forbid(fought, "already_fought", f"{name} has already fought this turn.")
    play.forbid(attacker.has("ran"), "ran", f"{name} ran this turn, and cannot charge.")
    play.forbid(
        attacker.has("arrived"), "arrived", f"{name} arrived from reserve this turn, and cannot charge."
    )
    message = f"{name} fired a weapon that bars a charge, or got out of a closed transport, this turn."
    play.forbid(attacker.has("cannot_charge"), "cannot_charge", message)


def _check(play: Play, action: Charge, attacker: Squad, targets: list[Squad]) -> None:
    name = attacker.name
    check_may_charge(play, attacker)
    play.forbid(action.distance > MAX_CHARGE, "too_far", f'A charge reaches {MAX_CHARGE}" at most.')
    blind = action.unseen and pack_of(attacker) != "jump"
    play.forbid(blind, "unseen", "Only jump units may charge a unit that they cannot see.")
    play.check_chris_save(action.chris_save)
    if action.pack:
        play.forbid(pack_of(attacker) == "jet", "pack_phases", "A jet pack does not re-roll a charge.")
        use_pack(play, attacker, "assault")
    else:
        play.forbid(
            attacker.has("pack_assault"), "pack_used", f"{name} made a pack move in place of charging."
        )
    for target in targets:
        play.forbid(target.zooming, "zooming", f"{target.name} is zooming, and cannot be charged.")
        play.forbid(target.has("fought"), "already_fought", f"{target.name} has already fought this turn.")


def _overwatch(play: Play, action: Charge, defender: Squad, charger: Squad) -> None:
    if not locks(defender.lead) or play.is_locked(defender) or not charger.living:
        return
    if defender.has("gone_to_ground") or defender.has("overwatched"):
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
            morale.pinning_test(play.referee, charger)


def _reaches(play: Play, action: Charge, attacker: Squad, slowed: bool) -> bool:
    if action.succeeded is not None:
        return action.succeeded
    penalty = DIFFICULT_TERRAIN if slowed else 0
    needed = f'needing {action.distance}"{f", less {penalty} for difficult terrain" if slowed else ""}'
    rerolls = action.pack or attacker.everyone("fleet")
    return any(
        play.referee.amount("charge", attacker.lead, Amount(0, 2), f"{attempt}, {needed}") - penalty
        >= action.distance
        for attempt in ("Charge", "Charge, re-rolled")[: 1 + rerolls]
    )


def cut_down(play: Play, victor: Squad, fleeing: Squad) -> None:
    with tallied(play.referee, victor.lead, fleeing, "Pursuit"):
        for figure in fleeing.living:
            figure.wounds = 0
    play.referee.tell(
        "cut_down", fleeing.lead, f"{fleeing.name} is caught by {victor.name}, and destroyed", victor.lead.id
    )


def make_contact(play: Play, attacker: Squad, target: Squad, facing: Facing) -> None:
    until = play.clock.end_of_turn
    attacker.gain("declared_charge", until)
    attacker.gain("charged", until, FACINGS.index(facing))
    target.gain("was_charged", until)
    target.lose("gone_to_ground", "falling_back")
    play.engage(attacker, target)


def charge(play: Play, action: Charge) -> None:
    attacker = play.nearest_first(play.own(action.attacker), action.order)
    named = [enemy_of(play, attacker, key) for key in (action.target, *action.also)]
    targets = list({target.lead.id: target for target in named}.values())
    if any(target.lead.side == attacker.lead.side for target in targets):
        raise Impossible("friendly_target", "A combat is fought between the two sides.")
    enter(play, "assault", attacker)
    _check(play, action, attacker, targets)
    referee, until = play.referee, play.clock.end_of_turn
    attacker.gain("declared_charge", until)
    was_down = attacker.has("gone_to_ground")
    for target in targets:
        _overwatch(play, action, target, attacker)
    slowed = action.difficult_terrain and not attacker.anyone("move_through_cover")
    pinned = attacker.has("gone_to_ground") and not was_down
    if not attacker.living or pinned or not _reaches(play, action, attacker, slowed):
        referee.tell("charge_failed", attacker.lead, f"The charge of {attacker.name} fails")
        return
    for target in targets:
        if target.has("falling_back") and target.living and not morale.regroups(referee, target):
            cut_down(play, attacker, target)
        elif target.living:
            make_contact(play, attacker, target, action.facing)
            referee.tell("reached", attacker.lead, f"{attacker.name} reaches {target.name}", target.lead.id)
    if not attacker.has("charged"):
        return
    if slowed:
        attacker.gain("slowed", until)
    if len(targets) > 1:
        attacker.gain("disordered", until)


def hit_and_run(play: Play, action: HitAndRun) -> None:
    squad, referee = play.own(action.unit), play.referee
    if not play.place_of(squad).engaged:
        raise Impossible("not_in_combat", f"{squad.name} is not in a combat.")
    play.forbid(not squad.anyone("hit_and_run"), "no_hit_and_run", f"{squad.name} does not have Hit & Run.")
    play.forbid(
        not squad.has("fought"), "unfought_combat", "Hit & Run comes after the combat has been fought."
    )
    play.forbid(
        squad.has("tried_hit_and_run"), "already_rolled", f"{squad.name} has already tried this turn."
    )
    squad.gain("tried_hit_and_run", play.clock.end_of_turn)
    most = min(5, squad.initiative)
    if referee.faces("hit_and_run", squad.lead, 1, f"Initiative test: D6 at or under {most}")[0] > most:
        referee.tell("failed_to_break_away", squad.lead, f"{squad.name} fails to break away")
        return
    inches = referee.amount("hit_and_run_move", squad.lead, Amount(0, 3), "Hit & Run")
    play.disengage(squad.troops)
    referee.tell(
        "broke_away", squad.lead, f'{squad.name} leaves the combat, and moves {inches}"', value=inches
    )

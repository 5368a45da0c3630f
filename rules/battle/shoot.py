"""Shooting in a battle, and the target's ways of reacting to it."""

from collections.abc import Sequence

from .. import morale
from ..attack.firing import Gun, chosen_guns, first_guns
from ..attack.resolve import resolve
from ..attack.shooting import COMBAT_SPEED, Situation, bars_charge, exposure_of, plan_shooting
from ..attack.volley import Engagement, Exposure, ignores_cover
from ..errors import BadInput, Impossible
from ..movement import allowance
from ..profiles import Facing
from ..squad import Squad
from .commands import GoToGround, Jink, Shoot, TakeCover
from .losses import check_loss, check_within_reach, take_loss
from .moves import record_move
from .play import Play
from .table import Table
from .turn import enter


def exposure_in(table: Table, target: Squad, facing: Facing = "front") -> Exposure:
    place = table.place_of(target)
    return exposure_of(target, place.visual_cover, place.protective_cover, facing, night=table.night)


def inches_moved(table: Table, squad: Squad) -> int:
    """This turn. Passengers move with their transport, and getting out is a move."""
    inside = table.place_of(squad).inside
    carried = table.figure(inside).troop.value("moved") if inside else 0
    return max(carried, *(troop.value("moved") for troop in squad.troops), int(squad.has("disembarked")))


def _stood_still(table: Table, squad: Squad) -> tuple[str, ...]:
    """A character who walks up and joins a unit has moved; the unit has not."""
    return tuple(troop.id for troop in squad.troops if not inches_moved(table, Squad([troop])))


def enemy_of(play: Play, attacker: Squad, unit_id: str, order: Sequence[str] = ()) -> Squad:
    target = play.living(unit_id)
    if target.lead is attacker.lead:
        raise Impossible("own_unit", f"{attacker.name} cannot attack itself.")
    play.forbid(
        target.lead.side == attacker.lead.side, "friendly_target", f"{target.name} is on the same side."
    )
    play.must_be_on_table(target)
    return play.nearest_first(target, order)


def _check_firer(play: Play, attacker: Squad) -> None:
    name = attacker.name
    play.forbid(play.place_of(attacker).reserve, "in_reserve", f"{name} is still in reserve.")
    play.forbid(attacker.has("fired"), "already_fired", f"{name} has already fired this turn.")
    play.forbid(attacker.has("ran"), "ran", f"{name} ran this turn, in place of shooting.")
    play.forbid(attacker.has("pack_shooting"), "pack_move", f"{name} made a pack move in place of shooting.")
    play.forbid(play.is_locked(attacker), "locked_in_combat", f"{name} is in a combat, and cannot shoot.")
    if inside := play.place_of(attacker).inside:
        flat_out = play.figure(inside).troop.has("ran")
        play.forbid(flat_out, "ran", f"{name} is in a transport that went Flat Out this turn.")


def _declare_move(play: Play, attacker: Squad, action: Shoot) -> None:
    """A move that was not logged by itself can be declared with the shot."""
    known = inches_moved(play, attacker)
    if not action.distance and (known or not action.moved):
        return
    most = max(allowance(attacker, play.ruleset, pack=pack).inches for pack in (False, True))
    inches = action.distance or max(1, min(COMBAT_SPEED, most))
    if inches > known:
        play.forbid(inches > most, "too_far", f'{attacker.name} may move {most}" at most, not {inches}".')
        down = attacker.has("gone_to_ground")
        play.forbid(down, "gone_to_ground", f"{attacker.name} is gone to ground: it cannot have moved.")
        record_move(play, attacker, inches)


def _ground(play: Play, squad: Squad) -> None:
    if not squad.has("gone_to_ground"):
        message = f"{squad.name} cannot go to ground: no vehicle, bike, monster or Fearless unit can."
        play.forbid(not squad.may_go_to_ground, "cannot_go_to_ground", message)
        morale.go_to_ground(play.referee, squad)
        play.referee.tell("went_to_ground", squad.lead, f"{squad.name} goes to ground")


def _jink(play: Play, squad: Squad) -> None:
    if not squad.has("jinking"):
        play.forbid(not squad.may_jink, "cannot_jink", f"{squad.name} cannot Jink.")
        squad.gain("jinking", play.clock.end_of_next_turn(squad.lead.side))
        play.referee.tell("jinked", squad.lead, f"{squad.name} jinks")


def _plan(play: Play, action: Shoot, attacker: Squad, target: Squad) -> tuple[Engagement, list[Gun]]:
    guns, complaint = (
        (first_guns(attacker), "") if action.weapons is None else chosen_guns(attacker, action.weapons)
    )
    if not guns:
        raise Impossible("no_weapons", f"{attacker.name} has nothing to fire.")
    play.forbid(complaint, "too_many_weapons", complaint)
    moved = inches_moved(play, attacker)
    jolted = play.place_of(attacker).inside is not None and moved > COMBAT_SPEED
    still = () if action.moved or action.distance else _stood_still(play, attacker)
    situation = Situation(action.range, moved, under_marker=action.under_marker, jolted=jolted, still=still)
    exposure = exposure_in(play, target, action.facing)
    engagement, fired = plan_shooting(attacker, guns, target, situation, exposure)
    if not fired:
        play.forbid(True, "cannot_fire", f"Nothing in {attacker.name} can fire. {' '.join(engagement.notes)}")
        return plan_shooting(attacker, guns, target, situation._replace(regardless=True), exposure)
    return engagement, fired


def aim(play: Play, action: Shoot) -> tuple[Squad, Engagement, list[Gun]]:
    """Every check, and the reactions that the action itself declares. No dice."""
    attacker = play.own(action.attacker)
    target = enemy_of(play, attacker, action.target, action.order)
    enter(play, "shooting", attacker)
    _check_firer(play, attacker)
    play.forbid(
        play.is_locked(target), "target_in_combat", f"{target.name} is in a combat, and cannot be shot."
    )
    play.check_chris_save(action.chris_save)
    _declare_move(play, attacker, action)
    for field in ("visual_cover", "protective_cover"):
        if (value := getattr(action, field)) is not None:
            play.put(target.troops, **{field: value})
    if action.gone_to_ground:
        _ground(play, target)
    if action.jink:
        _jink(play, target)
    return attacker, *_plan(play, action, attacker, target)


def _reacts(play: Play, action: Shoot, attacker: Squad, engagement: Engagement) -> bool:
    """On being targeted, before any dice."""
    target, lead = engagement.target, f"{attacker.name} takes aim at {engagement.target.name}."
    if all(ignores_cover(volley.traits) for volley in engagement.volleys):
        return False
    if (
        target.may_jink
        and not target.has("jinking")
        and play.wants("jink", target, action.jink, f"{lead} Jink?")
    ):
        _jink(play, target)
        return True
    able = morale.can_be_pinned(target) and not target.has("falling_back")
    if able and play.wants("go_to_ground", target, action.gone_to_ground, f"{lead} Go to ground?"):
        _ground(play, target)
        return True
    return False


def spend(play: Play, engagement: Engagement, fired: Sequence[Gun]) -> None:
    play.not_automated |= dict.fromkeys(engagement.not_automated)
    for note in engagement.notes:
        play.referee.note(fired[0].bearer.troop, note)
    for gun in fired:
        if gun.traits.one_use:
            gun.bearer.gain("weapon_spent", value=gun.position)


def weapon_names(engagement: Engagement) -> str:
    return ", ".join(dict.fromkeys(volley.weapon for volley in engagement.volleys))


def shoot(play: Play, action: Shoot) -> None:
    attacker, engagement, fired = aim(play, action)
    target = engagement.target
    if loss := action.loss:
        check_loss(target, loss)
        check_within_reach(play, engagement, loss)
    elif _reacts(play, action, attacker, engagement):
        engagement, fired = _plan(play, action, attacker, target)
    attacker.gain("fired", play.clock.end_of_turn)
    if any(map(bars_charge, fired)):
        attacker.gain("cannot_charge", play.clock.end_of_turn)
    spend(play, engagement, fired)
    if loss:
        take_loss(play, attacker.lead, target, loss, weapon_names(engagement))
        pins = any(volley.traits.pinning for volley in engagement.volleys) and play.referee.tallies[-1].lost
    else:
        target = target if action.order else play.as_defender_orders(target)
        exposure = play.defended(target, engagement.exposure, action.look_out, action.chris_save)
        pins = resolve(play.referee, engagement._replace(target=target, exposure=exposure))
    if pins:
        morale.pinning_test(play.referee, target)


def go_to_ground(play: Play, action: GoToGround) -> None:
    squad = play.own(action.unit)
    play.must_be_free(squad, "go to ground")
    _ground(play, squad)


def jink(play: Play, action: Jink) -> None:
    squad = play.own(action.unit)
    play.must_be_free(squad, "Jink")
    _jink(play, squad)


def take_cover(play: Play, action: TakeCover) -> None:
    """Either player may say where a unit stands."""
    visual, protective = action.visual_cover, action.protective_cover
    if action.terrain is not None:
        presets = play.ruleset.terrain
        terrain = next(
            (presets[name] for name in presets if name.casefold() == action.terrain.casefold()), None
        )
        if terrain is None:
            raise BadInput("terrain", f"must be one of: {', '.join(presets)}")
        visual, protective = terrain.visual, terrain.protective
    play.put(play.living(action.unit).troops, visual_cover=visual, protective_cover=protective)

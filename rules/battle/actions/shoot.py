"""Shooting in a battle, and the target's ways of reacting to it."""

from collections.abc import Sequence

from ...attack import leadership
from ...attack.firing import Gun, chosen_guns, first_guns, through_fire_points
from ...attack.resolve import resolve
from ...attack.shooting import COMBAT_SPEED, Situation, bars_charge, exposure_of, plan_shooting
from ...attack.volley import Engagement, Exposure, ignores_cover
from ...core.profiles import Facing
from ...errors import BadInput, Impossible
from ...revisions import Fix
from ...system import morale
from ...system.movement import ZOOMING_MINIMUM, allowance
from ...system.squads import Squad
from ...system.table_units import Figure
from .. import restrictions, split_fire
from ..commands import Cast, GoToGround, Jink, Shoot, TakeCover
from ..play import Play
from ..table import Table, locks
from .losses import check_loss, check_within_reach, take_loss
from .reserves import record_move
from .turn import enter


def exposure_in(table: Table, target: Squad, facing: Facing = "front") -> Exposure:
    place = table.place_of(target)
    return exposure_of(target, place.visual_cover, place.protective_cover, facing, night=table.night)


def inches_moved(table: Table, squad: Squad) -> int:
    """This turn. Passengers move with their transport, and getting out is a move."""
    inside = table.place_of(squad).inside
    mover = Squad([table.figure(inside).unit]) if inside else squad
    carried = mover.lead.value("moved") if inside else 0
    if mover.zooming and table.rulebook.has(Fix.ZOOMING_SPEED):
        carried = max(carried, ZOOMING_MINIMUM)
    return max(
        carried,
        *(unit.value("moved") for unit in squad.units),
        int(squad.has("disembarked") or (squad.has("ran") and squad.everyone("shoots_after_running"))),
    )


def fire_points(table: Table, squad: Squad) -> int:
    """How many of it may fire from its transport. 0 is no limit, as for a list that does not say."""
    inside = table.place_of(squad).inside
    return (
        0
        if inside is None or table.figure(inside).traits.open_topped
        else table.figure(inside).traits.fire_points
    )


def _stood_still(table: Table, squad: Squad) -> tuple[str, ...]:
    """A character who walks up and joins a unit has moved; the unit has not."""
    return tuple(unit.id for unit in squad.units if not inches_moved(table, Squad([unit])))


def enemy_of(play: Play, attacker: Squad, unit_id: str, order: Sequence[str] = ()) -> Squad:
    target = play.living(unit_id)
    if target.lead is attacker.lead:
        raise Impossible("own_unit", f"{attacker.name} cannot attack itself.")
    play.forbid(
        target.lead.side == attacker.lead.side, "friendly_target", f"{target.name} is on the same side."
    )
    play.must_be_on_table(target)
    return play.nearest_first(target, order)


def _declare_move(play: Play, attacker: Squad, action: Shoot) -> None:
    """A move that was not logged by itself can be declared with the shot."""
    known = inches_moved(play, attacker)
    if not action.distance and (known or not action.moved):
        return
    most = max(allowance(attacker, play.rulebook, pack=pack).inches for pack in (False, True))
    inches = action.distance or max(1, min(COMBAT_SPEED, most))
    if inches > known:
        play.forbid(inches > most, "too_far", f'{attacker.name} may move {most}" at most, not {inches}".')
        down = attacker.has("gone_to_ground")
        play.forbid(down, "gone_to_ground", f"{attacker.name} has gone to ground, so it cannot have moved.")
        record_move(play, attacker, inches)


def set_cover(play: Play, target: Squad, action: Shoot | Cast) -> None:
    """Gives the target whatever cover the action names."""
    for field in ("visual_cover", "protective_cover"):
        if (value := getattr(action, field)) is not None:
            play.put(target.units, **{field: value})


def _ground(play: Play, squad: Squad) -> None:
    if not squad.has("gone_to_ground"):
        message = f"{squad.name} cannot go to ground: no vehicle, bike, monster or Fearless unit can."
        play.forbid(not squad.may_go_to_ground, "cannot_go_to_ground", message)
        leadership.go_to_ground(play.referee, squad)
        play.referee.tell("went_to_ground", squad.lead, f"{squad.name} goes to ground")


def _jink(play: Play, squad: Squad) -> None:
    if not squad.has("jinking"):
        play.forbid(not squad.may_jink, "cannot_jink", f"{squad.name} cannot Jink.")
        squad.gain("jinking", play.clock.end_of_next_turn(squad.lead.side))
        play.referee.tell("jinked", squad.lead, f"{squad.name} jinks")


def _apart(play: Play, action: Shoot, attacker: Squad) -> Figure | None:
    return play.living_figure(action.split_fire, [attacker]) if action.split_fire else None


def _plan(play: Play, action: Shoot, attacker: Squad, target: Squad) -> tuple[Engagement, list[Gun]]:
    moved = inches_moved(play, attacker)
    firing = split_fire.firers(attacker, _apart(play, action, attacker))
    guns, complaint = (
        (first_guns(firing, moved=bool(moved)) or first_guns(firing), "")
        if action.weapons is None
        else chosen_guns(firing, action.weapons)
    )
    if not guns:
        raise Impossible("no_weapons", f"{attacker.name} has nothing to fire.")
    play.forbid(complaint, "too_many_weapons", complaint)
    if room := fire_points(play, attacker):
        guns = guns if action.weapons else through_fire_points(guns, room)
        firers = len({gun.bearer for gun in guns})
        play.forbid(
            firers > room,
            "fire_points",
            f"Only {room} of {attacker.name} can fire from its transport, not {firers}.",
        )
    from_fast_transport = play.place_of(attacker).inside is not None and moved > COMBAT_SPEED
    still = () if action.moved or action.distance else _stood_still(play, attacker)
    situation = Situation(
        action.range,
        moved,
        under_marker=action.under_marker,
        from_fast_transport=from_fast_transport,
        still=still,
    )
    exposure = exposure_in(play, target, action.facing)
    engagement, fired = plan_shooting(attacker, guns, target, situation, exposure)
    if not fired:
        play.forbid(True, "cannot_fire", f"Nothing in {attacker.name} can fire. {' '.join(engagement.notes)}")
        return plan_shooting(attacker, guns, target, situation._replace(regardless=True), exposure)
    return engagement, fired


def aim(play: Play, action: Shoot) -> tuple[Squad, Engagement, list[Gun]]:
    """Returns the firer, its shots and its guns, after every check and stated reaction. It rolls no dice."""
    attacker = play.own(action.attacker)
    target = enemy_of(play, attacker, action.target, action.order)
    enter(play, "shooting", attacker)
    play.forbid_all(restrictions.on_shooting(play, attacker))
    play.forbid_all(split_fire.on_firing(play, attacker, _apart(play, action, attacker), target))
    play.forbid(
        play.is_locked(target), "target_in_combat", f"{target.name} is in a combat, and cannot be shot."
    )
    play.check_chris_save(action.chris_save)
    _declare_move(play, attacker, action)
    set_cover(play, target, action)
    if action.gone_to_ground:
        _ground(play, target)
    if action.jink:
        _jink(play, target)
    return attacker, *_plan(play, action, attacker, target)


def reacts(play: Play, action: Shoot, attacker: Squad, engagement: Engagement) -> bool:
    """Asks whether the target jinks or goes to ground, and returns whether it did."""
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
        play.referee.note(fired[0].bearer.unit, note)
    for gun in fired:
        if gun.traits.one_use:
            gun.bearer.gain("weapon_spent", value=gun.position)


def weapon_names(engagement: Engagement) -> str:
    return ", ".join(dict.fromkeys(volley.weapon for volley in engagement.volleys))


def _mark_as_shot(play: Play, attacker: Squad, target: Squad) -> None:
    """Marks the units that it may still charge: the target, and any passengers who may have to get out."""
    if play.rulebook.has(Fix.CHARGE_WHAT_WAS_SHOT) and locks(attacker.lead):
        for unit in (unit for squad in (target, *play.carried_by(target)) for unit in squad.units):
            attacker.gain("shot_at", play.clock.end_of_turn, play.position_of(unit))


def shoot(play: Play, action: Shoot) -> None:
    attacker, engagement, fired = aim(play, action)
    target = engagement.target
    if loss := action.loss:
        check_loss(target, loss)
        check_within_reach(play, engagement, loss)
    elif reacts(play, action, attacker, engagement):
        engagement, fired = _plan(play, action, attacker, target)
    attacker.gain("fired", play.clock.end_of_turn)
    split_fire.record(play, attacker, _apart(play, action, attacker), target)
    _mark_as_shot(play, attacker, target)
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
        leadership.pinning_test(play.referee, target)


def go_to_ground(play: Play, action: GoToGround) -> None:
    squad = play.own(action.unit)
    play.must_be_free(squad, "go to ground")
    _ground(play, squad)


def jink(play: Play, action: Jink) -> None:
    squad = play.own(action.unit)
    play.must_be_free(squad, "Jink")
    _jink(play, squad)


def cover_given(table: Table, action: TakeCover) -> tuple[int, int]:
    """The visual and protective cover that the action names."""
    if action.terrain is None:
        return action.visual_cover, action.protective_cover
    presets = table.rulebook.ruleset.terrain
    terrain = next((presets[name] for name in presets if name.casefold() == action.terrain.casefold()), None)
    if terrain is None:
        raise BadInput("terrain", f"must be one of: {', '.join(presets)}")
    return terrain.visual, terrain.protective


def take_cover(play: Play, action: TakeCover) -> None:
    """Either player may say where a unit stands."""
    visual, protective = cover_given(play, action)
    play.put(play.living(action.unit).units, visual_cover=visual, protective_cover=protective)

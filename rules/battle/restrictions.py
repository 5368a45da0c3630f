"""What stops a unit acting as the table stands. Each function gives the rules that the act would break.

An action is refused for these, and `legal.legal_actions` offers whatever has none.
"""

from collections.abc import Iterator

from ..attack.shooting import COMBAT_SPEED
from ..core.clock import Phase
from ..core.effects import EffectName
from ..system.movement import REGROUP_MOVE, allowance, goes_flat_out, is_slowed_by_damage, pack_of
from ..system.squads import Squad
from ..system.table_units import Figure
from .arrivals import first_wave_left, is_drop_pod
from .parts import listed_id
from .table import Table, locks

RESERVES_FROM_TURN = 2
PACK_USED: dict[Phase, EffectName] = {
    "movement": "pack_move",
    "shooting": "pack_shooting",
    "assault": "pack_assault",
}

Broken = Iterator[tuple[str, str]]
"""Each rule's stable code, and a sentence for the player."""


def on_timing(table: Table, squad: Squad | None, phase: Phase) -> Broken:
    """With no `squad`, the act is either side's."""
    clock = table.clock
    if squad is not None and squad.lead.side != clock.side:
        yield "wrong_turn", f"It is the other side's turn, so {squad.name} must wait."
    elif clock.tick > clock.at(phase):
        yield "wrong_phase", f"The {phase.title()} phase is over: this is the {clock.phase.title()} phase."


def off_the_table(table: Table, squad: Squad) -> Broken:
    place = table.place_of(squad)
    if place.reserve:
        yield "in_reserve", f"{squad.name} is still in reserve."
    if place.inside:
        yield "embarked", f"{squad.name} is inside a transport."


def held(table: Table, squad: Squad, verb: str) -> Broken:
    """Yields what stops a squad acting freely: its place, a combat, going to ground or falling back."""
    yield from off_the_table(table, squad)
    if table.is_locked(squad):
        yield "locked_in_combat", f"{squad.name} is in a combat, and cannot {verb}."
    if squad.has("gone_to_ground"):
        yield "gone_to_ground", f"{squad.name} has gone to ground, and cannot {verb}."
    if squad.has("falling_back"):
        yield "falling_back", f"{squad.name} is falling back, and cannot {verb}."


def on_moving_again(squad: Squad) -> Broken:
    if squad.has("moved") or squad.has("deep_struck"):
        yield "already_moved", f"{squad.name} has already moved this turn."


def _after_regrouping(squad: Squad) -> Broken:
    if squad.has("regrouped"):
        yield "regrouped", f'{squad.name} regrouped this turn, so it moves {REGROUP_MOVE}" and no further.'


def _in_place_of_shooting(squad: Squad, *, or_after: bool = False) -> Broken:
    yield from _after_regrouping(squad)
    if squad.has("fired") and not or_after:
        yield "already_fired", f"{squad.name} has fired this turn."
    if squad.has("ran") or squad.has("pack_shooting"):
        yield "already_moved", f"{squad.name} has already moved in this Shooting phase."


def on_packs(squad: Squad, phase: Phase) -> Broken:
    """A jump pack works in two consecutive phases; Movement and Assault count if it skips Shooting."""
    name, pack = squad.name, pack_of(squad)
    if not pack:
        yield "no_pack", f"Not every model in {name} has a jump pack, or a jet pack."
    if squad.has(PACK_USED[phase]):
        yield "pack_used", f"{name} has already used its packs in this phase."
    if pack == "jump" and phase == "assault" and squad.has("pack_move"):
        if squad.has("pack_shooting"):
            yield "pack_phases", f"{name} has already used its jump packs in two phases."
        if squad.has("fired") or squad.has("ran"):
            again = "may only use them again if it skips its Shooting phase"
            yield "pack_phases", f"{name} used its jump packs to move, and {again}."


def on_moving(table: Table, squad: Squad, phase: Phase, *, pack: bool) -> Broken:
    yield from held(table, squad, "move")
    if phase == "movement":
        yield from on_moving_again(squad)
    elif phase == "shooting":
        yield from _in_place_of_shooting(squad)
    else:
        yield from _after_regrouping(squad)
        if pack_of(squad) == "jump":
            only = "In the Assault phase a jump pack re-rolls a charge"
            yield "pack_phases", f"{only}; it does not move {squad.name} by itself."
        if squad.has("declared_charge") or squad.has("fought"):
            yield "already_charged", f"{squad.name} has charged or fought this turn."
    if pack:
        yield from on_packs(squad, phase)


def on_running(table: Table, squad: Squad) -> Broken:
    yield from held(table, squad, "go Flat Out" if goes_flat_out(squad) else "run")
    yield from _in_place_of_shooting(squad, or_after=squad.everyone("runs_after_shooting"))
    if is_slowed_by_damage(squad) or squad.anyone("slow") or not allowance(squad, table.rulebook).inches:
        yield "cannot_move", f"{squad.name} cannot move any further."
    if squad.is_vehicle and any(riders.has("fired") for riders in table.carried_by(squad)):
        yield "already_fired", f"The passengers of {squad.name} have fired this turn."


def on_shooting(table: Table, squad: Squad) -> Broken:
    name, place = squad.name, table.place_of(squad)
    if place.reserve:
        yield "in_reserve", f"{name} is still in reserve."
    if squad.has("fired") and not squad.has("split_fire"):
        yield "already_fired", f"{name} has already fired this turn."
    if squad.has("ran") and not squad.everyone("shoots_after_running"):
        yield "ran", f"{name} ran this turn, in place of shooting."
    if squad.has("pack_shooting"):
        yield "pack_move", f"{name} made a pack move in place of shooting."
    if table.is_locked(squad):
        yield "locked_in_combat", f"{name} is in a combat, and cannot shoot."
    if place.inside and table.figure(place.inside).unit.has("ran"):
        yield "ran", f"{name} is in a transport that went Flat Out this turn."


def on_charging(table: Table, squad: Squad) -> Broken:
    name = squad.name
    yield from held(table, squad, "charge")
    if not locks(squad.lead) or squad.lead.profile.type == "artillery":
        yield "cannot_charge", f"{name} cannot charge: vehicles and artillery never do."
    if all(figure.has("immobilised") for figure in squad.living):
        yield "cannot_move", f"{name} is immobilised."
    if squad.has("declared_charge"):
        yield "already_charged", f"{name} has already charged this turn."
    if squad.has("fought") or squad.has("struck"):
        yield "already_fought", f"{name} has already fought this turn."
    if squad.has("ran"):
        yield "ran", f"{name} ran this turn, and cannot charge."
    if squad.has("arrived"):
        yield "arrived", f"{name} arrived from reserve this turn, and cannot charge."
    if squad.has("cannot_charge"):
        yield (
            "cannot_charge",
            f"{name} cannot charge after firing that weapon, or after leaving a closed transport.",
        )
    yield from _after_regrouping(squad)


def on_charging_at(table: Table, squad: Squad, target: Squad) -> Broken:
    shot = {effect.value for unit in squad.units for effect in unit.effects if effect.name == "shot_at"}
    if shot and not shot & {table.position_of(unit) for unit in target.units}:
        yield (
            "not_what_it_shot",
            f"{squad.name} shot at another unit this turn, so it cannot charge {target.name}.",
        )


def on_ramming(table: Table, squad: Squad) -> Broken:
    yield from held(table, squad, "ram")
    yield from on_moving_again(squad)
    if squad.lead.profile.type == "flyer":
        yield "flyer_ram", "A flyer may not ram."


def on_hit_and_run(squad: Squad) -> Broken:
    if not squad.anyone("hit_and_run"):
        yield "no_hit_and_run", f"{squad.name} does not have Hit & Run."
    if not (squad.has("fought") or squad.has("may_hit_and_run")):
        yield "unfought_combat", "Hit & Run comes after the combat has been fought."
    if squad.has("tried_hit_and_run"):
        yield "already_rolled", f"{squad.name} has already tried to Hit & Run this turn."


def on_embarking(table: Table, squad: Squad) -> Broken:
    yield from held(table, squad, "embark")
    if squad.has("disembarked"):
        yield "disembarked", f"{squad.name} got out of a transport this turn, and cannot embark."
    if squad.has("deep_struck"):
        yield "already_moved", f"{squad.name} arrived by Deep Strike this turn, and moves no further."


def parts_aboard(table: Table, squad: Squad, vehicle: Figure) -> list[Squad]:
    """Returns the other parts of its listed unit that ride there, with which it may share."""
    own = squad.lead.id
    others = (one for one in table.passengers(vehicle) if one.lead.id != own)
    return [one for one in others if listed_id(one.lead.id) == listed_id(own)]


def on_riding_in(table: Table, squad: Squad, vehicle: Figure) -> Broken:
    sharing = parts_aboard(table, squad, vehicle)
    capacity, size = vehicle.model.capacity, sum(one.seats for one in (squad, *sharing))
    if not vehicle.is_transport:
        yield "not_a_transport", f"{vehicle.name} is not a transport."
    if len(table.passengers(vehicle)) > len(sharing):
        yield "transport_full", f"{vehicle.name} is already carrying a unit."
    if capacity and size > capacity:
        yield "transport_full", f"{vehicle.name} has room for {capacity}, and these models need {size}."
    riders = ("infantry", "walker") if is_drop_pod(vehicle.unit) else ("infantry",)
    if any(unit.profile.type not in riders for unit in squad.units):
        yield "not_infantry", f"Only infantry may embark, and {squad.name} is not all infantry."


def on_getting_out(table: Table, squad: Squad, vehicle: Figure) -> Broken:
    carrier = Squad([vehicle.unit])
    if table.place_of(squad).reserve:
        yield "in_reserve", f"{carrier.name} is still in reserve."
    if squad.has("embarked"):
        yield "embarked", f"{squad.name} embarked this turn, and cannot get out."
    if carrier.zooming:
        yield "zooming", f"{carrier.name} is zooming."
    if carrier.lead.value("moved") > COMBAT_SPEED:
        yield "too_fast", f'{carrier.name} has moved more than {COMBAT_SPEED}" this turn.'


def on_arriving(table: Table, squad: Squad) -> Broken:
    if table.clock.game_turn < RESERVES_FROM_TURN and not first_wave_left(table, squad):
        but = ", except for half of an army's Drop Pods" * is_drop_pod(squad.lead)
        yield "too_early", f"Reserves arrive from game turn {RESERVES_FROM_TURN}{but}."
    if squad.has("delayed"):
        yield "already_rolled", f"{squad.name} cannot try to arrive again until its next turn."


def deployment_is_over(table: Table) -> bool:
    return table.clock.tick > 0 or any(
        e.name == "moved" for key in table.pins for e in table.state(key).effects
    )

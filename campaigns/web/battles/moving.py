"""The sheets that move a unit or change its place: on foot, by pack, in a transport, from reserve."""

from collections.abc import Callable
from typing import Any

from django.http import QueryDict

from campaigns.services.moves import Way, fire_after, gears, ways_to_move
from rules.attack.shooting import COMBAT_SPEED
from rules.battle import placement
from rules.battle.table import model_id
from rules.clock import PHASES
from rules.effects import EffectName
from rules.movement import allowance, pack_of
from rules.squad import Squad

from .scene import Piece, Scene
from .sheet import Sheet, in_play

Option = tuple[str, str]
PACK_RULES = {
    "jump": "A jump pack works in two phases running, or in Movement and Assault if the unit skips Shooting. "
    "In Assault it re-rolls the charge.",
    "jet": "A jet pack may move once in each phase, in place of shooting or charging.",
}


def _yours(scene: Scene, unit: Piece) -> bool:
    return scene.seat.runs(unit.side) and in_play(scene, unit)


def _yours_if(test: Callable[[Scene, Piece], object]) -> Callable[[Scene, Piece], bool]:
    return lambda scene, unit: _yours(scene, unit) and bool(test(scene, unit))


def _is_free(scene: Scene, unit: Piece) -> bool:
    squad = scene.table.squad(unit.id)
    held = squad.has("gone_to_ground") or squad.has("falling_back") or scene.table.is_locked(squad)
    return not held and scene.on_the_table(unit.id)


def _its_movement(scene: Scene, unit: Piece) -> bool:
    return scene.board.clock.side == unit.side and scene.board.clock.phase == "movement"


def _may_shift(scene: Scene, unit: Piece) -> bool:
    return _its_movement(scene, unit) and _is_free(scene, unit)


def _may_run(scene: Scene, unit: Piece) -> bool:
    squad, clock = scene.table.squad(unit.id), scene.board.clock
    spent = squad.has("fired") or squad.has("ran") or squad.has("pack_shooting") or clock.phase == "assault"
    able = allowance(squad, scene.table.ruleset).inches > 0
    return clock.side == unit.side and _is_free(scene, unit) and able and not spent


def _goes_flat_out(scene: Scene, unit: Piece) -> bool:
    return scene.table.troop(unit.id).unit.type in ("vehicle", "flyer")


def _is_open(scene: Scene, squad: Squad, way: Way) -> bool:
    """Whether the turn still has room for that way of moving."""
    clock = scene.board.clock
    spent = {
        "movement": squad.has("moved"),
        "shooting": squad.has("fired") or squad.has("ran") or squad.has("pack_shooting"),
        "assault": squad.has("declared_charge") or squad.has("fought") or squad.has("pack_assault"),
    }
    return clock.side == squad.lead.side and clock.tick <= clock.at(way.phase) and not spent[way.phase]


def _may_move(scene: Scene, unit: Piece) -> bool:
    squad = scene.table.squad(unit.id)
    ways = ways_to_move(squad, scene.table.ruleset)
    return _is_free(scene, unit) and any(way.inches and _is_open(scene, squad, way) for way in ways)


def _gear(squad: Squad, way: Way, inches: int) -> dict[str, Any]:
    if way.pack:
        name = f"{pack_of(squad).title()} pack, {way.phase.title()} phase"
    elif squad.lead.unit.type == "flyer":
        name = "Hover" if way.hover else "Zoom"
    elif squad.lead.unit.type == "vehicle":
        name = "Combat speed" if inches <= COMBAT_SPEED else "Full speed"
    else:
        name = "Straight ahead" if way.straight_from and inches >= way.straight_from else "Move"
    details = [way.why] if inches == way.inches else []
    if way.straight_from is not None:
        details.append("no turning" if inches >= way.straight_from else "it may turn")
    if squad.is_vehicle:
        details.append(f"then {fire_after(squad, inches)}")
    span = f'{way.least}\N{EN DASH}{inches}"' if 0 < way.least < inches else f'{inches}"'
    return {"way": way, "inches": inches, "name": name, "span": span, "detail": "; ".join(details)}


def _move(scene: Scene, typed: QueryDict, unit: Piece) -> dict[str, Any]:
    squad = scene.table.squad(unit.id)
    ways = ways_to_move(squad, scene.table.ruleset)
    offers = [_gear(squad, way, inches) for way in ways for inches in gears(way, squad)]
    return {
        "offers": offers,
        "usual": next((offer for offer in offers if _is_open(scene, squad, offer["way"])), offers[0]),
        "pack_rule": PACK_RULES.get(pack_of(squad)),
        "turning_matters": any(way.straight_from is not None for way in ways),
        "phases": PHASES,
    }


def _run(scene: Scene, typed: QueryDict, unit: Piece) -> dict[str, Any]:
    distances = scene.table.ruleset.distances
    return {"pool": distances.flat_out_dice if _goes_flat_out(scene, unit) else distances.run_dice}


def _friends(scene: Scene, unit: Piece) -> list[Squad]:
    own = scene.table.squad(unit.id).lead
    return [squad for squad in scene.friends(unit.side) if squad.lead is not own]


def _transports(scene: Scene, unit: Piece, *, likely: bool = False) -> list[Option]:
    """Those with room come first. The rest need an override."""
    squad = scene.table.squad(unit.id)
    afoot = all(troop.unit.type == "infantry" for troop in squad.troops)
    roomy: list[Option] = []
    others: list[Option] = []
    unfit: list[Option] = []
    carriers = [] if unit.is_vehicle else [one for one in _friends(scene, unit) if one.is_vehicle]
    for vehicle in (figure for carrier in carriers for figure in carrier.living):
        capacity, name = vehicle.model.capacity, scene.names.unit(vehicle.troop.id)
        name += f", no. {vehicle.index + 1}" * (len(vehicle.troop.figures) > 1)
        if not (capacity or vehicle.traits.transport):
            unfit.append((model_id(vehicle), f"{name} (not a transport)"))
        elif scene.table.passengers(vehicle):
            others.append((model_id(vehicle), f"{name} (occupied)"))
        else:
            fits = afoot and not (capacity and capacity < len(squad.living))
            label = f"{name} (carries {capacity})" if capacity else name
            (roomy if fits else others).append((model_id(vehicle), label))
    return roomy if likely else roomy + others + unfit


def _hosts(scene: Scene, unit: Piece) -> list[Option]:
    """The largest first. A unit that others have joined cannot join another."""
    if unit.is_vehicle or any(state.host == unit.id for state in scene.board.units.values()):
        return []
    squads = sorted(_friends(scene, unit), key=lambda squad: -len(squad.living))
    return [(squad.lead.id, scene.names.unit(squad.lead.id)) for squad in squads if not squad.is_vehicle]


def _is_independent(scene: Scene, unit: Piece) -> bool:
    return any(figure.traits.independent for figure in scene.table.troop(unit.id).living)


def _places(scene: Scene, typed: QueryDict, unit: Piece) -> dict[str, Any]:
    return {
        "transports": _transports(scene, unit),
        "hosts": _hosts(scene, unit),
        "independent": _is_independent(scene, unit),
        "placed": scene.board.units[unit.id].host or not scene.on_the_table(unit.id),
    }


def _disembark(scene: Scene, typed: QueryDict, unit: Piece) -> dict[str, Any]:
    vehicle = scene.table.figure(scene.place_of(unit.id).inside or "")
    return {
        "vehicle": scene.names.unit(vehicle.troop.id),
        "may_charge": vehicle.traits.open_topped or vehicle.traits.assault_vehicle,
        "combat_speed": COMBAT_SPEED,
    }


def _arrive(scene: Scene, typed: QueryDict, unit: Piece) -> dict[str, Any]:
    return {
        "first": placement.RESERVES_FROM_TURN,
        "need": placement.RESERVES_ARRIVE_ON,
        "last": placement.RESERVES_ARRIVE_BY_TURN,
    }


def _may_arrive(scene: Scene, unit: Piece) -> bool:
    due = scene.board.clock.game_turn >= placement.RESERVES_FROM_TURN
    return due and _its_movement(scene, unit) and not scene.table.squad(unit.id).has("delayed")


def _deploying(scene: Scene, unit: Piece) -> bool:
    units = scene.board.units.values()
    return not scene.board.tick and not any(e.name == "moved" for state in units for e in state.effects)


def _may_embark(scene: Scene, unit: Piece) -> bool:
    just_out = scene.table.squad(unit.id).has("disembarked")
    return _may_shift(scene, unit) and not just_out and bool(_transports(scene, unit, likely=True))


def _may_disembark(scene: Scene, unit: Piece) -> bool:
    stuck = scene.place_of(unit.id).reserve or scene.table.squad(unit.id).has("embarked")
    return _its_movement(scene, unit) and not stuck


def _may_join(scene: Scene, unit: Piece) -> bool:
    return _may_shift(scene, unit) and _is_independent(scene, unit) and not scene.board.units[unit.id].host


def _under_fire(scene: Scene, unit: Piece) -> bool:
    return scene.board.clock.side != unit.side and _is_free(scene, unit)


def _may_duck(scene: Scene, unit: Piece) -> bool:
    return _under_fire(scene, unit) and scene.table.squad(unit.id).may_go_to_ground


def _may_jink(scene: Scene, unit: Piece) -> bool:
    return _under_fire(scene, unit) and scene.table.squad(unit.id).may_jink


def _without(effect: EffectName) -> Callable[[Scene, Piece], bool]:
    return _yours_if(lambda scene, unit: not scene.table.squad(unit.id).has(effect))


_RUNS = _yours_if(lambda scene, unit: not _goes_flat_out(scene, unit))
_WAITS = _yours_if(lambda scene, unit: scene.place_of(unit.id).reserve)
_RIDES = _yours_if(lambda scene, unit: scene.place_of(unit.id).inside)
_WALKS = _yours_if(lambda scene, unit: not scene.place_of(unit.id).inside and _transports(scene, unit))
_JOINED = _yours_if(lambda scene, unit: scene.board.units[unit.id].host)

SHEETS = (
    Sheet("arrive", "Arrive", "unit", _arrive, _WAITS, _may_arrive),
    Sheet("move", "Move", "unit", _move, _yours, _may_move),
    Sheet("run", "Run", "unit", _run, _RUNS, _may_run),
    Sheet("flat_out", "Flat Out", "unit", _run, _yours_if(_goes_flat_out), _may_run),
    Sheet("deploy", "Deploy", "unit", _places, _yours, _deploying),
    Sheet("embark", "Embark", "unit", _places, _WALKS, _may_embark),
    Sheet("disembark", "Disembark", "unit", _disembark, _RIDES, _may_disembark),
    Sheet("join", "Join", "unit", _places, _yours_if(_hosts), _may_join),
    Sheet("leave", "Leave", "unit", offered=_JOINED, likely=_may_shift),
    Sheet("go_to_ground", "Go to ground", "unit", offered=_without("gone_to_ground"), likely=_may_duck),
    Sheet("jink", "Jink", "unit", offered=_without("jinking"), likely=_may_jink),
    Sheet("test", "Take a test", "unit", offered=_yours, likely=lambda scene, unit: False),
)

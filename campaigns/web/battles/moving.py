"""The sheets that move a unit or change its place: on foot, by pack, in a transport."""

from collections.abc import Callable
from typing import Any

from django.http import QueryDict

from campaigns.services.battles.moves import fire_after, gears
from rules.attack.shooting import COMBAT_SPEED
from rules.battle import restrictions
from rules.battle.arrivals import WAYS, is_drop_pod, ways_open
from rules.battle.legal import is_open
from rules.battle.table import model_id
from rules.core.clock import PHASES
from rules.core.effects import EffectName
from rules.system.movement import Way, goes_flat_out, pack_of, run_dice, ways_to_move
from rules.system.squads import Squad

from .page import BattlePage, UnitSummary
from .sheet import Sheet, legal, own_in_play

Option = tuple[str, str]
PACK_RULES = {
    "jump": "A jump pack can be used in two phases in a row, or in Movement and Assault if the unit "
    "does not shoot. In Assault it lets the unit re-roll its charge.",
    "jet": "A unit with a jet pack may move once in each phase, instead of shooting or charging.",
}


def _own_if(test: Callable[[BattlePage, UnitSummary], object]) -> Callable[[BattlePage, UnitSummary], bool]:
    return lambda page, unit: own_in_play(page, unit) and bool(test(page, unit))


def _goes_flat_out(page: BattlePage, unit: UnitSummary) -> bool:
    return goes_flat_out(page.table.squad(unit.id))


def _gear(squad: Squad, way: Way, inches: int) -> dict[str, Any]:
    if way.pack:
        name = f"{pack_of(squad).title()} pack, {way.phase.title()} phase"
    elif squad.lead.profile.type == "flyer":
        name = "Hover" if way.hover else "Zoom"
    elif squad.lead.profile.type == "vehicle":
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


def _move(page: BattlePage, typed: QueryDict, unit: UnitSummary) -> dict[str, Any]:
    squad = page.table.squad(unit.id)
    ways = ways_to_move(squad, page.table.rulebook)
    offers = [_gear(squad, way, inches) for way in ways for inches in gears(way, squad)]
    return {
        "offers": offers,
        "usual": next((offer for offer in offers if is_open(page.table, squad, offer["way"])), offers[0]),
        "pack_rule": PACK_RULES.get(pack_of(squad)),
        "turning_matters": any(way.straight_from is not None for way in ways),
        "phases": PHASES,
    }


def _run(page: BattlePage, typed: QueryDict, unit: UnitSummary) -> dict[str, Any]:
    return {"pool": run_dice(page.table.squad(unit.id), page.table.rulebook)}


def _friends(page: BattlePage, unit: UnitSummary) -> list[Squad]:
    own = page.table.squad(unit.id).lead
    return [
        squad
        for squad in page.friends(unit.side)
        if squad.lead is not own and page.seat.runs_unit(squad.lead)
    ]


def _transports(page: BattlePage, unit: UnitSummary) -> list[Option]:
    """Returns the vehicles to get into. Those with room come first, and the rest need an override."""
    squad = page.table.squad(unit.id)
    ranked: list[tuple[int, Option]] = []
    carriers = [one for one in _friends(page, unit) if one.is_vehicle]
    if unit.is_vehicle:
        carriers = [one for one in carriers if squad.lead.profile.type == "walker" and is_drop_pod(one.lead)]
    for vehicle in (figure for carrier in carriers for figure in carrier.living):
        name = page.unit(vehicle.unit.id).label + f", no. {vehicle.index + 1}" * (
            len(vehicle.unit.figures) > 1
        )
        if not vehicle.is_transport:
            name += " (not a transport)"
        elif page.table.passengers(vehicle):
            name += " (occupied)"
        elif vehicle.model.capacity:
            name += f" (carries {vehicle.model.capacity})"
        rank = any(restrictions.on_riding_in(page.table, squad, vehicle)) + (not vehicle.is_transport)
        ranked.append((rank, (model_id(vehicle), name)))
    return [option for _, option in sorted(ranked, key=lambda pair: pair[0])]


def _could_ride(page: BattlePage, unit: UnitSummary) -> bool:
    return not (unit.is_vehicle or page.place_of(unit.id).inside) and page.squad_counts[unit.side, True] > 0


def _could_join(page: BattlePage, unit: UnitSummary) -> bool:
    """Returns whether it has a squad to join. A unit that others have joined cannot join another."""
    squad = page.table.squad(unit.id)
    leads_others = squad.lead.id == unit.id and len(squad.units) > 1
    return not (unit.is_vehicle or leads_others) and page.squad_counts[unit.side, False] > 1


def _hosts(page: BattlePage, unit: UnitSummary) -> list[Option]:
    """Returns the squads that it could join, the largest first."""
    squads = (
        sorted(_friends(page, unit), key=lambda squad: -len(squad.living)) if _could_join(page, unit) else []
    )
    return [(squad.lead.id, page.unit(squad.lead.id).label) for squad in squads if not squad.is_vehicle]


def _is_independent(page: BattlePage, unit: UnitSummary) -> bool:
    return any(figure.traits.independent for figure in page.table.unit(unit.id).living)


def _places(page: BattlePage, typed: QueryDict, unit: UnitSummary) -> dict[str, Any]:
    return {
        "transports": _transports(page, unit),
        "hosts": _hosts(page, unit),
        "independent": _is_independent(page, unit),
        "placed": page.board.units[unit.id].host or not page.on_the_table(unit.id),
    }


def _deploy(page: BattlePage, typed: QueryDict, unit: UnitSummary) -> dict[str, Any]:
    squad = page.table.squad(unit.id)
    if squad.lead.id != unit.id:
        squad = Squad([page.table.unit(unit.id)])
    allowed = ways_open(page.table, squad)
    return _places(page, typed, unit) | {
        "ways": [(way, WAYS[way]) for way in allowed],
        "other_ways": [(way, name) for way, name in WAYS.items() if way not in allowed],
    }


def _disembark(page: BattlePage, typed: QueryDict, unit: UnitSummary) -> dict[str, Any]:
    vehicle = page.table.figure(page.place_of(unit.id).inside or "")
    return {
        "vehicle": page.names.unit(vehicle.unit.id),
        "may_charge": vehicle.traits.open_topped or vehicle.traits.assault_vehicle,
        "combat_speed": COMBAT_SPEED,
    }


def _under_fire(kind: str) -> Callable[[BattlePage, UnitSummary], bool]:
    return lambda page, unit: page.board.clock.side != unit.side and page.may(unit, kind)


def _without(effect: EffectName) -> Callable[[BattlePage, UnitSummary], bool]:
    return _own_if(lambda page, unit: not page.table.squad(unit.id).has(effect))


_RUNS = _own_if(lambda page, unit: not _goes_flat_out(page, unit))
_RIDES = _own_if(lambda page, unit: page.place_of(unit.id).inside)
_JOINED = _own_if(lambda page, unit: page.board.units[unit.id].host)

SHEETS = (
    Sheet("move", "Move", "unit", _move, own_in_play, legal("move")),
    Sheet("run", "Run", "unit", _run, _RUNS, legal("run")),
    Sheet("flat_out", "Flat Out", "unit", _run, _own_if(_goes_flat_out), legal("run")),
    Sheet("deploy", "Deploy", "unit", _deploy, own_in_play, legal("deploy")),
    Sheet("embark", "Embark", "unit", _places, _own_if(_could_ride), legal("embark")),
    Sheet("disembark", "Disembark", "unit", _disembark, _RIDES, legal("disembark")),
    Sheet("join", "Join", "unit", _places, _own_if(_could_join), legal("join")),
    Sheet("leave", "Leave", "unit", offered=_JOINED, likely=legal("leave")),
    Sheet(
        "go_to_ground",
        "Go to ground",
        "unit",
        offered=_without("gone_to_ground"),
        likely=_under_fire("go_to_ground"),
    ),
    Sheet("jink", "Jink", "unit", offered=_without("jinking"), likely=_under_fire("jink")),
)

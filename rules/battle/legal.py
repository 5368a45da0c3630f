"""What each unit may do now, for the sheets, the API and autoplay."""

from collections.abc import Iterator

from ..attack.firing import guns_of
from ..core.clock import Phase
from ..core.profiles import MAX_MODELS
from ..system.movement import Way, allowance, ways_to_move
from ..system.squads import Squad
from ..system.table_units import Figure
from . import restrictions as broken
from . import splitting
from .abilities import usable
from .parts import parts_of
from .psykers import ready
from .table import Table


def legal_actions(table: Table) -> dict[str, list[str]]:
    """By unit, the kinds of action that it may begin with no override. A target can still rule one out."""
    legal: dict[str, list[str]] = {key: [] for key in table.pins}
    if table.outcome.status != "playing":
        return legal
    squads, deploying = table.squads(), not broken.deployment_is_over(table)
    transport = _roomiest_transport(table, squads)
    for squad in squads:
        kinds = ["deploy"] * deploying + list(_kinds(table, squad, transport))
        for unit in squad.units:
            if unit.living:
                legal[unit.id] = (
                    kinds
                    + _character_kinds(table, squad, unit.id, kinds)
                    + splitting.legal_kinds(table, squad, unit)
                    + ["ability"] * bool(usable(table, unit))
                )
    for unit in ready(table):
        legal[unit.id].append("cast")
    return legal


def is_open(table: Table, squad: Squad, way: Way) -> bool:
    """Whether it may move in that way now."""
    restrictions = broken.on_moving(table, squad, way.phase, pack=way.pack)
    return way.inches > 0 and _in_time(table, squad, way.phase) and not any(restrictions)


def _in_time(table: Table, squad: Squad, phase: Phase) -> bool:
    return not any(broken.on_timing(table, squad, phase))


def _roomiest_transport(table: Table, squads: list[Squad]) -> Figure | None:
    """Of the empty ones whose turn it is. A unit that fits any of them fits this one."""
    ready = (
        squad
        for squad in squads
        if squad.is_vehicle and squad.lead.side == table.clock.side
        if not (squad.zooming or any(broken.off_the_table(table, squad)))
    )
    empty = (v for squad in ready for v in squad.living if v.is_transport and not table.passengers(v))
    return max(empty, key=lambda vehicle: vehicle.model.capacity or MAX_MODELS, default=None)


def _kinds(table: Table, squad: Squad, transport: Figure | None) -> Iterator[str]:
    place = table.place_of(squad)
    if not any(broken.held(table, squad, "react")):
        yield from ["go_to_ground"] * squad.may_go_to_ground
        yield from ["jink"] * (squad.may_jink and not squad.has("jinking"))
    if place.engaged:
        yield from ["fight"] * (not squad.has("fought"))
        yield from ["hit_and_run"] * (not any(broken.on_hit_and_run(squad)))
    if squad.lead.side != table.clock.side:
        return
    if any(is_open(table, squad, way) for way in ways_to_move(squad, table.rulebook)):
        yield "move"
    if _in_time(table, squad, "movement"):
        yield from _movement_kinds(table, squad, transport)
    if _in_time(table, squad, "shooting"):
        yield from ["run"] * (not any(broken.on_running(table, squad)))
        if not any(broken.on_shooting(table, squad)) and any(map(guns_of, squad.living)):
            yield "shoot"
    if not any(broken.on_charging(table, squad)):
        yield "charge"


def _movement_kinds(table: Table, squad: Squad, transport: Figure | None) -> Iterator[str]:
    place = table.place_of(squad)
    vehicle = table.figure(place.inside) if place.inside else None
    if place.reserve and not any(
        broken.on_arriving(table, table.squad(vehicle.unit.id) if vehicle else squad)
    ):
        yield "arrive"
    if vehicle and not any(broken.on_getting_out(table, squad, vehicle)):
        yield "disembark"
    if any(
        not any((*broken.on_embarking(table, squad), *broken.on_riding_in(table, squad, carrier)))
        for carrier in filter(None, (transport, *_shared_transports(table, squad)))
    ):
        yield "embark"
    if (
        squad.is_vehicle
        and not any(broken.on_ramming(table, squad))
        and allowance(squad, table.rulebook).inches
    ):
        yield "ram"


def _shared_transports(table: Table, squad: Squad) -> list[Figure]:
    """Those on the table that carry another part of its unit."""
    parts = parts_of(table.battle.board.units, squad.lead.id) if squad.lead.away else []
    return [table.figure(part.inside) for part in parts if part.inside and not part.reserve]


def _character_kinds(table: Table, squad: Squad, unit_id: str, kinds: list[str]) -> list[str]:
    """Joining and leaving, which one unit of a squad does by itself."""
    joined = unit_id != squad.lead.id
    if joined and table.state(unit_id).combined:
        return ["leave"] * splitting.is_deploying(table, squad)
    alone = len(squad.units) == 1 and not squad.is_vehicle and squad.anyone("independent")
    if not ((joined or alone) and _in_time(table, squad, "movement")):
        return []
    free = not any(broken.held(table, squad, "move"))
    if joined:
        return ["leave"] * (free or "disembark" in kinds)
    return ["join"] * free

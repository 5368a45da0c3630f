"""A battle's first event, which pins both rosters, and its rulebook."""

import math
from collections.abc import Sequence

from msgspec.structs import replace

from ..core.missions import Mission
from ..core.profiles import Army, Unit
from ..errors import Impossible
from ..rulebook import STANDARD_RULEBOOK, Rulebook
from ..system.systems import check_for_play
from ..system.table_units import fresh_wounds
from .commands import DiceMode
from .events import BattleOpened
from .state import Change, PinnedUnit, Setup, UnitState

MAX_ALLIES = 2
"""Further armies on one side."""


def unit_id(side: int, position: int) -> str:
    return f"{'ab'[side]}{position + 1}"


def check_ready(army: Army) -> None:
    """Refuses an army that cannot fight yet."""
    if not army.units:
        raise Impossible("empty_army", f"{army.name} has no units.")
    for unit in army.units:
        for position, stat in unit.missing_stats():
            model = unit.models[position].name
            message = (
                f"{model} in {unit.name} ({army.name}) has no {stat.upper()}. Complete it before it fights."
            )
            raise Impossible("incomplete_model", message)


def whole_points(unit: Unit) -> Unit:
    """Points round up, as an event holds no fractions."""
    return unit if unit.points is None else replace(unit, points=math.ceil(unit.points))


def open_battle(
    armies: tuple[Army, Army],
    rulebook: Rulebook = STANDARD_RULEBOOK,
    dice: DiceMode = "server",
    carried_over: Sequence[UnitState] = (),
    *,
    allies: tuple[Sequence[Army], Sequence[Army]] = ((), ()),
    mission: Mission | None = None,
) -> BattleOpened:
    """Units start fresh, but for any `carried_over`. Allies' units are numbered on from their side's."""
    check_for_play(rulebook.ruleset)
    units, worn = [], {state.id: state for state in carried_over}
    sides = [(army, *further) for army, further in zip(armies, allies, strict=True)]
    for side, fielded in enumerate(sides):
        for army in fielded:
            check_ready(army)
        listed = ((number, unit) for number, army in enumerate(fielded) for unit in army.units)
        for position, (number, unit) in enumerate(listed):
            key = unit_id(side, position)
            absent = worn[key].wounds.count(0) if key in worn else 0
            units.append(PinnedUnit(id=key, side=side, unit=whole_points(unit), absent=absent, army=number))
    first, second = (sum(math.ceil(army.total_points) for army in fielded) for fielded in sides)
    setup = Setup(
        engine=rulebook.revision,
        dice=dice,
        ruleset=rulebook.ruleset,
        army_points=(first, second),
        units=tuple(units),
        mission=mission,
    )
    states = (worn.get(pin.id) or UnitState(id=pin.id, wounds=fresh_wounds(pin.unit)) for pin in units)
    night = (mission is not None and mission.night_fighting == "always") or None
    return BattleOpened(setup=setup, change=Change(units=tuple(states), night=night))

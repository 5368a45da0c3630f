"""A battle's first event, which pins both rosters, the ruleset and the engine's revision."""

import math
from collections.abc import Sequence

from msgspec.structs import replace

from ..errors import Impossible
from ..profiles import Army, Unit
from ..ruleset import STANDARD, Ruleset
from ..squad import fresh_wounds
from .commands import DiceMode
from .events import BattleOpened
from .state import ENGINE_REVISION, Change, Pinned, Setup, UnitState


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
    ruleset: Ruleset = STANDARD,
    dice: DiceMode = "server",
    carried_over: Sequence[UnitState] = (),
) -> BattleOpened:
    """Units start fresh, but for any `carried_over`."""
    units, worn = [], {state.id: state for state in carried_over}
    for side, army in enumerate(armies):
        check_ready(army)
        for position, unit in enumerate(army.units):
            key = unit_id(side, position)
            absent = worn[key].wounds.count(0) if key in worn else 0
            units.append(Pinned(id=key, side=side, unit=whole_points(unit), absent=absent))
    points = (math.ceil(armies[0].total_points), math.ceil(armies[1].total_points))
    setup = Setup(engine=ENGINE_REVISION, dice=dice, ruleset=ruleset, army_points=points, units=tuple(units))
    states = (worn.get(pin.id) or UnitState(id=pin.id, wounds=fresh_wounds(pin.unit)) for pin in units)
    return BattleOpened(setup=setup, change=Change(units=tuple(states)))

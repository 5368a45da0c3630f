"""Each psyker's powers, as the page offers them and the API lists them."""

from typing import Literal

from msgspec import Struct

from rules.battle import psykers, restrictions
from rules.battle.psykers import Power
from rules.battle.table import Table
from rules.system.table_units import TableUnit


class PowerNow(Struct):
    name: str
    summary: str
    warp_charge: int | None
    """Null for a power whose cost is given as it is cast."""
    kind: Literal["ability", "witchfire", "by_hand"]
    refusal: str
    """Why casting it now would need an override, or empty."""
    targets: list[str]
    """The units on which it may lawfully be cast."""


def of_unit(table: Table, unit: TableUnit) -> list[PowerNow]:
    if not psykers.mastery_level(table, unit):
        return []
    return [_now(table, unit, power) for power in psykers.powers_of(table, unit)]


def summary_of(power: Power) -> str:
    if power.rule and (said := power.rule.summary or power.rule.reminder):
        return said
    if weapon := power.weapon:
        reach = f'{weapon.range}"' if isinstance(weapon.range, int) else weapon.range
        return f"A witchfire: {reach}, S {weapon.s}, Pen {weapon.pen}, {weapon.type}."
    return "" if power.rule else "The server rolls its test, Perils and denial. Play its effects by hand."


def _now(table: Table, unit: TableUnit, power: Power) -> PowerNow:
    late = list(restrictions.on_timing(table, table.squad(unit.id), "shooting"))
    broken = (*(late or psykers.after_shooting(table)), *psykers.on_casting(table, unit, power))
    return PowerNow(
        name=power.name,
        summary=summary_of(power),
        warp_charge=power.cost,
        kind="witchfire" if power.weapon else "ability" if power.rule else "by_hand",
        refusal=" ".join(message for _, message in broken),
        targets=[key for key, refusal in psykers.targets(table, unit, power).items() if not refusal],
    )

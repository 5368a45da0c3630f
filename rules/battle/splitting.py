"""Which units the rules let split and merge, and when."""

from collections.abc import Sequence

from ..system.squads import Squad
from ..system.table_units import Figure, TableUnit
from .parts import listed_id
from .restrictions import Broken, deployment_is_over
from .table import Table

COMBAT_SQUAD = 5


def is_deploying(table: Table, squad: Squad) -> bool:
    """Returns whether play has yet to begin for it: before the first move, in reserve, or as it arrives."""
    arriving = squad.has("arrived") and not (squad.has("fired") or squad.has("ran"))
    return arriving or table.place_of(squad).reserve or not deployment_is_over(table)


def on_forming_up(table: Table, squad: Squad, verb: str) -> Broken:
    if not is_deploying(table, squad):
        yield (
            "deployment_over",
            f"{squad.name} may {verb} only before play begins, in reserve, or as it arrives.",
        )


def _has(unit: TableUnit, trait: str) -> bool:
    return Squad([unit]).anyone(trait)


def makes_combat_squads(unit: TableUnit) -> bool:
    return len(unit.living) == 2 * COMBAT_SQUAD and _has(unit, "combat_squads")


def combines(unit: TableUnit) -> bool:
    return _has(unit, "combines")


def is_court(unit: TableUnit) -> bool:
    """Returns whether it has the rule, is named as a court, or is all characters. Lists omit the rule."""
    if unit.is_vehicle or unit.type.monster:
        return False
    if _has(unit, "court") or unit.rulebook.special.traits_of((unit.name,)).court:
        return True
    return len(unit.figures) > 1 and all(figure.is_character for figure in unit.entries())


def fault_in_split(unit: TableUnit, leaving: int) -> str:
    """Returns why the unit's rules do not let so many of its models leave it, if they do not."""
    if is_court(unit) or (makes_combat_squads(unit) and leaving == COMBAT_SQUAD):
        return ""
    if _has(unit, "combat_squads"):
        return f"Combat Squads splits ten models into two units of five. {unit.name} did not split that way."
    return f"{unit.name} has no rule that lets it split."


def are_parts(one: TableUnit, other: TableUnit) -> bool:
    return one is not other and listed_id(one.id) == listed_id(other.id)


def usual_half(unit: TableUnit) -> Sequence[Figure]:
    """Returns the models that most players would split off: the lower half of the list, less characters."""
    ranked = sorted(unit.living, key=lambda figure: not figure.is_character)
    return ranked[len(ranked) - len(ranked) // 2 :]


def legal_kinds(table: Table, squad: Squad, unit: TableUnit) -> list[str]:
    """Returns those of `split`, `merge` and `assign` that the unit's own rules give it now."""
    able = {
        "split": makes_combat_squads(unit),
        "merge": unit is squad.lead and (bool(unit.away) or combines(unit)),
        "assign": unit is squad.lead and is_court(unit),
    }
    if not (any(able.values()) and is_deploying(table, squad)):
        return []
    able["merge"] = able["merge"] and bool(partners(table, unit))
    return [kind for kind, allowed in able.items() if allowed]


def partners(table: Table, unit: TableUnit) -> list[TableUnit]:
    """Returns the units outside its squad that its rules let it merge with."""
    own = table.squad(unit.id).units
    army = (key for key in table.pins if table.army_of(key) == table.army_of(unit.id))
    return [
        other
        for other in map(table.unit, army)
        if other.living and other not in own
        if are_parts(unit, other) or (combines(unit) and combines(other) and not table.state(other.id).host)
    ]

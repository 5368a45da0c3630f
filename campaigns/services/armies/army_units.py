"""Building an army, a unit at a time."""

from campaigns.models import User
from campaigns.models.army import Army, ArmyUnit
from campaigns.models.base import new_id
from rules.core.profiles import Unit
from rules.reading import unit_data

from ..errors import Conflict, NotFound
from . import armies, army_warnings


def get(user: User, army_id: str, unit_id: str) -> ArmyUnit:
    return _among(list(armies.get(user, army_id).units.all()), unit_id)


def add(user: User, army_id: str, unit: Unit) -> ArmyUnit:
    with armies.editing(user, army_id) as (army, units):
        units.append(ArmyUnit(data=unit_data(unit)))
        _spend(army, unit.points or 0)
    return units[-1]


def replace(user: User, army_id: str, unit_id: str, unit: Unit, revision: str | None = None) -> ArmyUnit:
    """Replaces a unit. Raises Conflict if it has changed since it was read at `revision`."""
    with armies.editing(user, army_id) as (army, units):
        row = _among(units, unit_id)
        old = row.profile()
        if revision not in (None, row.revision) and unit != old:
            raise Conflict(f"{old.name} was changed elsewhere since you opened it, so nothing was saved.")
        row.data, row.warnings = unit_data(unit), army_warnings.left_after(row.warnings, old, unit)
        _spend(army, (unit.points or 0) - (old.points or 0))
    return row


def copy(user: User, army_id: str, unit_id: str) -> ArmyUnit:
    with armies.editing(user, army_id) as (army, units):
        row = _among(units, unit_id)
        guesses = [guess | {"id": new_id()} for guess in row.warnings]
        twin = ArmyUnit(data=row.data, source=row.source, warnings=guesses)
        units.insert(row.position + 1, twin)
        _spend(army, row.profile().points or 0)
    return twin


def move(user: User, army_id: str, unit_id: str, position: int) -> ArmyUnit:
    with armies.editing(user, army_id) as (_, units):
        row = _among(units, unit_id)
        units.remove(row)
        units.insert(max(0, position), row)
    return row


def delete(user: User, army_id: str, unit_id: str) -> None:
    with armies.editing(user, army_id) as (army, units):
        row = _among(units, unit_id)
        units.remove(row)
        _spend(army, -(row.profile().points or 0))


def _among(units: list[ArmyUnit], unit_id: str) -> ArmyUnit:
    for unit in units:
        if unit.pk == unit_id:
            return unit
    raise NotFound("This army has no such unit. It may have been deleted.")


def _spend(army: Army, points: float) -> None:
    """Adds points to the army's stated total, if it has one. That keeps the costs that belong to no unit."""
    if army.points is not None:
        army.points = max(0, round(army.points + points, 6))

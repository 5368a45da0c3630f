"""A player's armies. Nobody else sees them."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager

import msgspec
from django.db import transaction
from django.db.models import F, QuerySet

from campaigns.models import User
from campaigns.models.army import Army, ArmyUnit, fingerprint
from campaigns.rosters import Notice, named_after, read_army_input
from campaigns.rosters.imported import UnitSource
from campaigns.rosters.starters import STARTERS
from rules.core import profiles
from rules.errors import BadInput
from rules.reading import read_army, unit_data

from ..errors import Conflict, NotFound, TooMany
from . import army_warnings

MAX_ARMIES = 500
COPY = " (copy)"


def owned_by(user: User) -> QuerySet[Army]:
    """Returns the account's armies, newest first."""
    return Army.objects.filter(owner=user).defer("rule_texts")


def get(user: User, army_id: str) -> Army:
    return _found(owned_by(user).defer(None), army_id)


def rule_texts(army_id: str | None) -> dict[str, str]:
    """Each rule's text by its name, or none if the army is gone. The caller decides who may read them."""
    return Army.objects.filter(pk=army_id or "").values_list("rule_texts", flat=True).first() or {}


def _found(among: QuerySet[Army], army_id: str) -> Army:
    army = among.filter(pk=army_id).first() if army_id.isalnum() else None
    if army is None:
        raise NotFound("You have no such army.")
    return army


def create(
    user: User, army: profiles.Army, warnings: Iterable[Notice] = (), sources: Sequence[UnitSource] = ()
) -> Army:
    units = [ArmyUnit(data=unit_data(unit)) for unit in army.units]
    for unit, source in zip(units, sources, strict=False):
        unit.source = msgspec.to_builtins(source.lines)
    row = Army(owner=user, name=army.name, points=army.points, rule_texts=army.rule_texts)
    army_warnings.attach(row, units, warnings, army)
    return _add(row, units)


def upload(user: User, filename: str, data: bytes) -> Army:
    imported = read_army_input(filename, data)
    return create(user, named_after(imported.army, filename), imported.warnings, imported.sources)


def blank(user: User, name: str) -> Army:
    return _add(Army(owner=user, name=name), [])


def from_starter(user: User, slug: str) -> Army:
    if slug not in STARTERS:
        raise NotFound(f"There is no such starter army. There are: {', '.join(STARTERS)}.")
    return create(user, STARTERS[slug])


def copy(user: User, army_id: str) -> Army:
    army = get(user, army_id)
    name = army.name[: profiles.MAX_NAME - len(COPY)] + COPY
    units = [ArmyUnit(data=u.data, source=u.source, warnings=u.warnings) for u in army.units.all()]
    twin = Army(owner=user, name=name, points=army.points, warnings=army.warnings, rule_texts=army.rule_texts)
    return _add(twin, units)


def amend(
    user: User,
    army_id: str,
    name: str | msgspec.UnsetType = msgspec.UNSET,
    points: float | msgspec.UnsetType | None = msgspec.UNSET,
) -> Army:
    """Sets an army's name or stated points. With `points` of None, its total is the sum of its units."""
    with editing(user, army_id) as (army, _):
        if name is not msgspec.UNSET:
            army.name = name
        if points is not msgspec.UNSET:
            army.points = points
    return army


def replace(user: User, army_id: str, new: profiles.Army, revision: str | None = None) -> Army:
    """Replaces a whole army. A unit that is the same as before keeps its id, its source and its warnings."""
    with editing(user, army_id) as (army, units):
        if revision not in (None, fingerprint(army.profile())):
            raise Conflict("This army has changed since you read it. Read it again, then retry.")
        before: dict[profiles.Unit, list[ArmyUnit]] = {}
        for row in reversed(units):
            before.setdefault(row.profile(), []).append(row)
        units[:] = [before[u].pop() if before.get(u) else ArmyUnit(data=unit_data(u)) for u in new.units]
        army.name, army.points = new.name, new.points
        # A program that knows nothing of the texts sends none, and must not lose them.
        army.rule_texts = new.rule_texts or army.rule_texts
    return army


def check_off(user: User, army_id: str, warning_ids: Collection[str]) -> Army:
    """Marks guesses as checked. A gap stays until it is filled."""
    with editing(user, army_id) as (army, units):
        army_warnings.drop(army, units, warning_ids)
    return army


def delete(user: User, army_id: str) -> None:
    get(user, army_id).delete()


@contextmanager
def editing(user: User, army_id: str) -> Iterator[tuple[Army, list[ArmyUnit]]]:
    """The one way to change an army: alter it or its units, and all is checked and stored, or none."""
    with transaction.atomic():
        army = _found(owned_by(user).select_for_update(no_key=True), army_id)
        units = list(army.units.all())
        stored = {unit.pk: (unit.position, unit.data, unit.warnings) for unit in units}
        yield army, units
        _total_up(army, units)
        army.save()
        army.units.exclude(pk__in=[unit.pk for unit in units]).delete()
        changed = [u for u in units if u.pk in stored and stored[u.pk] != (u.position, u.data, u.warnings)]
        # Out of the way first: two units may not share a position even in passing.
        army.units.filter(pk__in=[u.pk for u in changed]).update(position=F("position") + profiles.MAX_UNITS)
        ArmyUnit.objects.bulk_update(changed, ["position", "data", "warnings"])
        ArmyUnit.objects.bulk_create(unit for unit in units if unit.pk not in stored)


def _add(army: Army, units: list[ArmyUnit]) -> Army:
    _total_up(army, units)
    with transaction.atomic():
        User.objects.select_for_update().get(pk=army.owner_id)  # Two uploads at once count one another.
        if owned_by(army.owner).count() >= MAX_ARMIES:
            raise TooMany(f"An account holds at most {MAX_ARMIES} armies. Delete one first.")
        army.save(force_insert=True)
        ArmyUnit.objects.bulk_create(units)
    return army


def _total_up(army: Army, units: list[ArmyUnit]) -> None:
    """Checks the army and sets its totals.

    A struct built in code is unchecked, and every stored army must load.
    """
    if len(units) > profiles.MAX_UNITS:
        raise BadInput("units", f"{len(units):,} units is past the limit of {profiles.MAX_UNITS} an army")
    army.name = " ".join(army.name.split())
    if not army.name:
        raise BadInput("name", "is required")
    profile = read_army({"name": army.name, "points": army.points, "units": [unit.data for unit in units]})
    for position, unit in enumerate(units):
        unit.army, unit.position = army, position
    army.total_points, army.unit_count, army.model_count = profile.total_points, len(units), profile.size
    army.incomplete_count = sum(bool(unit.missing_stats()) for unit in profile.units)
    army.warning_count = len(army_warnings.listed(army, units))

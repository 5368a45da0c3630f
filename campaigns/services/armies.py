"""A player's armies. Nobody else sees them."""

from collections.abc import Iterable

import msgspec
from django.db import transaction
from django.db.models import QuerySet

from campaigns.models import User
from campaigns.models.army import Army, ArmyUnit
from campaigns.rosters import Notice, read_army_input
from campaigns.rosters.starters import STARTERS
from rules import profiles
from rules.errors import BadInput
from rules.reading import army_data, read_army
from rules.shapes import read

from .errors import NotFound, TooMany

MAX_ARMIES = 500


def owned_by(user: User) -> QuerySet[Army]:
    """Newest first."""
    return Army.objects.filter(owner=user)


def get(user: User, army_id: str) -> Army:
    army = owned_by(user).filter(pk=army_id).first() if army_id.isalnum() else None
    if army is None:
        raise NotFound("You have no such army.")
    return army


def create(user: User, army: profiles.Army, warnings: Iterable[Notice] = ()) -> Army:
    data = army_data(army)
    read_army(data)  # A struct built in code has had no checks, and every stored unit must read back.
    with transaction.atomic():
        User.objects.select_for_update().get(pk=user.pk)  # Two uploads at once count one another.
        if owned_by(user).count() >= MAX_ARMIES:
            raise TooMany(f"An account holds at most {MAX_ARMIES} armies. Delete one first.")
        row = Army.objects.create(
            owner=user,
            name=_tidy(army.name),
            points=army.points,
            warnings=msgspec.to_builtins(list(warnings)),
            total_points=army.total_points,
            unit_count=len(army.units),
            model_count=army.size,
        )
        ArmyUnit.objects.bulk_create(
            ArmyUnit(army=row, position=position, data=unit) for position, unit in enumerate(data["units"])
        )
    return row


def upload(user: User, filename: str, data: bytes) -> Army:
    imported = read_army_input(filename, data)
    return create(user, imported.army, imported.warnings)


def from_starter(user: User, slug: str) -> Army:
    if slug not in STARTERS:
        raise NotFound(f"There is no such starter army. There are: {', '.join(STARTERS)}.")
    return create(user, STARTERS[slug])


def rename(user: User, army_id: str, name: str) -> Army:
    army = get(user, army_id)
    army.name = _tidy(read({"name": name, "units": []}, profiles.Army).name)
    owned_by(user).filter(pk=army.pk).update(name=army.name)
    return army


def delete(user: User, army_id: str) -> None:
    get(user, army_id).delete()


def _tidy(name: str) -> str:
    if not name.strip():
        raise BadInput("name", "is required")
    return " ".join(name.split())

"""The units that a player may take into the lab: their own and the starters', each under a short key."""

from campaigns.models import User
from campaigns.models.army import ArmyUnit
from campaigns.rosters.starters import STARTERS
from rules.profiles import Unit

from . import armies
from .errors import NotFound

Menu = list[tuple[str, list[tuple[str, str]]]]

MAX_SEARCHED = 1000
FIRST_PICKS = [f"{slug}.0" for slug in STARTERS]
_STARTER_UNITS = {f"{slug}.{n}": unit for slug, army in STARTERS.items() for n, unit in enumerate(army.units)}


def menu(user: User) -> Menu:
    """(army's name, [(key, unit's name)]), with the player's own armies first."""
    own: dict[str, tuple[str, list[tuple[str, str]]]] = {
        army_id: (name, []) for army_id, name in armies.owned_by(user).values_list("pk", "name")
    }
    for row in ArmyUnit.objects.filter(army__in=own):
        own[row.army_id][1].append((row.pk, str(row)))
    starters = [
        (f"{army.name} (starter)", [(f"{slug}.{n}", unit.name) for n, unit in enumerate(army.units)])
        for slug, army in STARTERS.items()
    ]
    return [*own.values(), *starters]


def wargear(user: User) -> tuple[list[str], list[str]]:
    """The names of armour, and of weapons, in the starters and the player's own armies."""
    own = ArmyUnit.objects.filter(army__owner=user)[:MAX_SEARCHED]
    units = [*_STARTER_UNITS.values(), *(row.profile() for row in own)]
    models = [model for unit in units for model in unit.models]
    armour = {model.armour for model in models if model.armour}
    return sorted(armour), sorted({weapon.name for model in models for weapon in model.weapons})


def get(user: User, key: str) -> Unit:
    if key in _STARTER_UNITS:
        return _STARTER_UNITS[key]
    row = ArmyUnit.objects.filter(army__owner=user, pk=key).first() if key.isalnum() else None
    if row is None:
        raise NotFound("You have no such unit.")
    return row.profile()

"""The units that a player may take into the lab: their own and the starters', each under a short key."""

from django.db.models.fields.json import KT

from campaigns.models import User
from campaigns.models.army import ArmyUnit
from campaigns.rosters.starters import STARTERS
from rules.core.armour_overrides import wearers_in
from rules.core.profiles import Unit
from rules.core.ruleset import Ruleset
from rules.lab.grid import told_apart
from rules.system.baseline import ruleset_notes

from ..armies import armies
from ..errors import NotFound

Menu = list[tuple[str, list[tuple[str, str]]]]

MAX_SEARCHED = 1000
FIRST_PICKS = [f"{slug}.0" for slug in STARTERS]
_STARTER_UNITS = {f"{slug}.{n}": unit for slug, army in STARTERS.items() for n, unit in enumerate(army.units)}


def menu(user: User | None) -> Menu:
    """(army's name, [(key, unit's name)]), with the player's own armies first."""
    starters = [
        (f"{army.name} (starter)", [(f"{slug}.{n}", unit.name) for n, unit in enumerate(army.units)])
        for slug, army in STARTERS.items()
    ]
    if user is None:
        return starters
    own: dict[str, tuple[str, list[tuple[str, str]]]] = {
        army_id: (name, []) for army_id, name in armies.owned_by(user).values_list("pk", "name")
    }
    for army_id, key, name in ArmyUnit.objects.filter(army__in=own).values_list(
        "army", "pk", KT("data__name")
    ):
        own[army_id][1].append((key, name))
    groups = [*own.values(), *starters]
    names = told_apart(name for name, _ in groups)
    return [(name, numbered(units)) for name, (_, units) in zip(names, groups, strict=True)]


def numbered(choices: list[tuple[str, str]]) -> list[tuple[str, str]]:
    """Returns a menu in which a second "Rhino" is "Rhino (2)", as it is in a study's result."""
    return list(zip((key for key, _ in choices), told_apart(name for _, name in choices), strict=True))


def wargear(user: User) -> tuple[list[str], list[str]]:
    """The names of armour, and of weapons, in the starters and the player's own armies."""
    models = [model for unit in _searched(user) for model in unit.models]
    armour = {model.armour for model in models if model.armour}
    return sorted(armour), sorted({weapon.name for model in models for weapon in model.weapons})


def override_notes_for(user: User, ruleset: Ruleset) -> tuple[str, ...]:
    """Whom the ruleset's armour overrides miss, in the starters and the player's own armies."""
    wearers = wearers_in(_searched(user)) if ruleset.av_overrides else []
    return ruleset_notes(ruleset, wearers, "in your armies or the starters")


def _searched(user: User) -> list[Unit]:
    own = ArmyUnit.objects.filter(army__owner=user)[:MAX_SEARCHED]
    return [*_STARTER_UNITS.values(), *(row.profile() for row in own)]


def get(user: User | None, key: str) -> Unit:
    if key in _STARTER_UNITS:
        return _STARTER_UNITS[key]
    row = ArmyUnit.objects.filter(army__owner=user, pk=key).first() if user and key.isalnum() else None
    if row is None:
        raise NotFound("You have no such unit.")
    return row.profile()

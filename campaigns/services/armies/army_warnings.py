"""An army's warnings.

Guesses are stored until they are fixed or checked, and gaps are worked out each time.
"""

from collections.abc import Collection, Iterable, Sequence
from typing import Any, Literal

from msgspec import Struct

from campaigns.models.army import Army, ArmyUnit
from campaigns.models.base import new_id
from campaigns.rosters.gaps import gaps
from campaigns.rosters.imported import STAT_LINE, Notice
from rules.core import profiles
from rules.core.profiles import Model, Unit

from ..errors import NotFound


class ArmyWarning(Struct, frozen=True, omit_defaults=True):
    """`unit` and `model` are positions, from 0. Only a guess has an `id`, by which it is checked off."""

    kind: Literal["gap", "guess"]
    text: str
    unit: int | None = None
    model: int | None = None
    id: str | None = None


def attach(army: Army, units: Sequence[ArmyUnit], notices: Iterable[Notice], profile: profiles.Army) -> None:
    unstored = set(gaps(profile))
    for notice in notices:
        if notice not in unstored:
            holder = army if notice.unit is None else units[notice.unit]
            holder.warnings.append(
                {
                    "id": new_id(),
                    "text": notice.text,
                    "model": notice.model,
                    "fields": list(notice.fields),
                    "weapon": notice.weapon,
                }
            )


def listed(army: Army, units: Sequence[ArmyUnit]) -> list[ArmyWarning]:
    profile = profiles.Army(name=army.name, points=army.points, units=tuple(unit.profile() for unit in units))
    return [
        *(ArmyWarning("gap", gap.text, gap.unit, gap.model) for gap in gaps(profile)),
        *(_shown(guess, None) for guess in army.warnings),
        *(_shown(guess, unit.position) for unit in units for guess in unit.warnings),
    ]


def _shown(guess: dict[str, Any], unit: int | None) -> ArmyWarning:
    return ArmyWarning("guess", guess["text"], unit, guess["model"], guess["id"])


def drop(army: Army, units: Sequence[ArmyUnit], ids: Collection[str]) -> None:
    holders: list[Army | ArmyUnit] = [army, *units]
    unwanted = set(ids)
    if not any(guess["id"] in unwanted for holder in holders for guess in holder.warnings):
        raise NotFound("There is no such guess. It may have been checked already.")
    for holder in holders:
        holder.warnings = [guess for guess in holder.warnings if guess["id"] not in unwanted]


def left_after(guesses: list[dict[str, Any]], old: Unit, new: Unit) -> list[dict[str, Any]]:
    """The guesses that an edit does not settle, each still beside its model."""
    places = _places(old, new)
    left = []
    for guess in guesses:
        about = guess["model"]
        if about is not None and about not in places:
            continue
        # Release 1.0.0 stored neither, so its guesses stay until they are checked off.
        fields, weapon = guess.get("fields", ()), guess.get("weapon")
        pairs = [(old.models[was], new.models[now]) for was, now in places.items() if about in (None, was)]
        retyped = old.type != new.type and "type" in fields
        if not retyped and not any(_settles(fields, weapon, new, *pair) for pair in pairs):
            left.append(guess | {"model": places.get(about)})
    return left


def _places(old: Unit, new: Unit) -> dict[int, int]:
    """Returns each old model's new position, matched by equality, then by name, then by position."""
    places: dict[int, int] = {}
    free = dict(enumerate(new.models))
    for likeness in (lambda _, model: model, lambda _, model: model.name, lambda place, _: place):
        alike: dict[object, list[int]] = {}
        for place, model in reversed(free.items()):
            alike.setdefault(likeness(place, model), []).append(place)
        for place, model in enumerate(old.models):
            if place not in places and (found := alike.get(likeness(place, model))):
                places[place] = found.pop()
                del free[places[place]]
    return places


def _settles(fields: Collection[str], weapon: str | None, unit: Unit, old: Model, new: Model) -> bool:
    """Whether the edit changed what was guessed. A missing stat line has to be filled in whole."""
    if weapon:
        return _profiles(old, weapon) != _profiles(new, weapon)
    if STAT_LINE in fields and any(getattr(old, stat) is None for stat in unit.stats_of(old)):
        return all(getattr(new, stat) is not None for stat in unit.stats_of(new))
    return any(
        getattr(old, field) != getattr(new, field) for field in Model.__struct_fields__ if field in fields
    )


def _profiles(model: Model, name: str) -> list[profiles.Weapon]:
    return [weapon for weapon in model.weapons if name in (weapon.name, weapon.profile_of)]

"""What is left to look over. Guesses are stored until fixed or checked; gaps are worked out afresh."""

import re
from collections.abc import Collection, Iterable, Sequence
from typing import Any, Literal

from msgspec import Struct

from campaigns.models.army import Army, ArmyUnit
from campaigns.models.base import new_id
from campaigns.rosters.imported import Notice, gaps
from rules import profiles
from rules.profiles import Model, Unit

from .errors import NotFound

# A guess is prose, so an edit settles it when it changes a field that the guess speaks of.
_SAVE = r"\bSv\b|(?i:(?<!invulnerable )\bsave\b)"
_INVULNERABLE = r"(?i:invulnerable)"
_SPOKEN_OF = {
    **{stat: rf"\b{stat.upper()}\b" for stat in ("ws", "bs", "s", "t", "w", "i", "a", "hp")},
    **{stat: rf"(?i:\b{stat}\b)" for stat in ("ld", "front", "side", "rear")},
    "count": r"\bcount(?:ed)?\b|number of models|\b\d+ models?\b",
    "capacity": r"models it carries",
    "av": _SAVE,
    "save": _SAVE,
    "iv": _INVULNERABLE,
    "invulnerable": _INVULNERABLE,
}
_UNIT_TYPE = r"(?i:unit type|different types|\bplays? as\b)"
_STAT_LINE = r"stat line"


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
            holder.warnings.append({"id": new_id(), "text": notice.text, "model": notice.model})


def listed(army: Army, units: Sequence[ArmyUnit]) -> list[ArmyWarning]:
    profile = profiles.Army(name=army.name, units=tuple(unit.profile() for unit in units))
    return [
        *(ArmyWarning("gap", gap.text, gap.unit, gap.model) for gap in gaps(profile)),
        *(ArmyWarning("guess", **guess) for guess in army.warnings),
        *(ArmyWarning("guess", unit=unit.position, **guess) for unit in units for guess in unit.warnings),
    ]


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
        cause = guess["text"].removeprefix(old.name).partition(": ")[2] or guess["text"]
        pairs = [(old.models[was], new.models[now]) for was, now in places.items() if about in (None, was)]
        retyped = old.type != new.type and re.search(_UNIT_TYPE, cause)
        if not retyped and not any(_settles(cause, new, *pair) for pair in pairs):
            left.append(guess | {"model": places.get(about)})
    return left


def _places(old: Unit, new: Unit) -> dict[int, int]:
    """Where each model went: to its twin, or else its namesake, or else whatever took its place."""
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


def _settles(cause: str, unit: Unit, old: Model, new: Model) -> bool:
    named = [weapon.name for weapon in old.weapons if weapon.name in cause]
    if named:
        name = max(named, key=len)
        return [w for w in old.weapons if w.name == name] != [w for w in new.weapons if w.name == name]
    if _STAT_LINE in cause and any(getattr(old, stat) is None for stat in unit.stats_of(old)):
        return all(getattr(new, stat) is not None for stat in unit.stats_of(new))
    unquoted = re.sub(r'"[^"]*"', "", cause)
    return any(
        getattr(old, field) != getattr(new, field) and re.search(words, unquoted)
        for field, words in _SPOKEN_OF.items()
    )

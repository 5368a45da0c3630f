"""Which models a ruleset's armour overrides miss, and which overrides reach nobody."""

from collections.abc import Iterable
from typing import NamedTuple

from .conversion import name_key
from .profiles import OldSave, Unit
from .ruleset import STANDARD, Ruleset

MAX_NAMED = 12

_USUAL_SAVES: dict[str, OldSave] = {
    "artificer armour": "2+",
    "mega armour": "2+",
    "power armour": "3+",
    "carapace armour": "4+",
    "scout armour": "4+",
    "flak armour": "5+",
}


class Wearer(NamedTuple):
    """What an armour override needs to know of a model entry."""

    label: str
    armour: str | None
    av: int | None


def wearers_in(units: Iterable[Unit]) -> list[Wearer]:
    """Every model entry that has an AV to override."""
    return [
        Wearer(
            unit.name if model.name == unit.name else f"{model.name} in {unit.name}", model.armour, model.av
        )
        for unit in units
        if not unit.is_vehicle
        for model in unit.models
        if not model.is_gun
    ]


def override_notes(ruleset: Ruleset, wearers: Iterable[Wearer], where: str = "here") -> tuple[str, ...]:
    """A sentence for each override that misses likely wearers, and one for those that reach nobody."""
    everyone = list(dict.fromkeys(wearers)) if ruleset.av_overrides else []
    overridden = {name_key(name) for name in ruleset.av_overrides}
    keyed = [(name_key(wearer.armour), name_key(wearer.label), wearer) for wearer in everyone]
    notes, unused = [], []
    for name in ruleset.av_overrides:
        key = name_key(name)
        ratings = {wearer.av for armour, _, wearer in keyed if armour == key}
        is_worn = bool(ratings)
        if key in _USUAL_SAVES:
            ratings.add(STANDARD.av_by_save[_USUAL_SAVES[key]])
        kind = key.removesuffix(" armour")
        missed = [
            wearer.label
            for armour, label, wearer in keyed
            if armour not in overridden
            and (kind in armour if armour else wearer.av in ratings or kind in label)
        ]
        if missed:
            notes.append(
                f'The AV override for "{name}" misses {_listed(missed)}. '
                f'If they wear it, set their Armour to "{name}".'
            )
        elif not is_worn:
            unused.append(f'"{name}"')
    if unused:
        notes.append(f"No model {where} wears {_listed(unused)}, so overriding that AV changes nothing.")
    return tuple(notes)


def _listed(names: list[str]) -> str:
    names = list(dict.fromkeys(names))
    more = len(names) - MAX_NAMED
    return ", ".join(names[:MAX_NAMED]) + (f" and {more} more" if more > 0 else "")

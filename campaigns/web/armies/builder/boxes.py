"""A draft laid out for the page: which boxes each part shows, and under what labels."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, NamedTuple

from campaigns.templatetags.units import STATS
from rules.core.profiles import Model, Unit
from rules.core.weapons import missing_cells
from rules.errors import BadInput
from rules.system.unit_types import TYPES

from .draft import Draft

_SAVES = [("", ""), ("-", "None"), *((f"{need}+", f"{need}+") for need in range(2, 7))]
_CHOICES = {
    "save": _SAVES,
    "invulnerable": _SAVES,
    "ap": [("", ""), ("-", "None"), *((str(ap), str(ap)) for ap in range(1, 7))],
}
_LABELS = {key: label for key, (label, _) in STATS.items()} | {
    "save": "Old save",
    "invulnerable": "Old invuln.",
    "ap": "Old AP",
    "armour": "Armour's name",
    "min_range": "Least range",
    "profile_of": "A profile of",
    "rules": "Special rules, one a line",
}
_WIDE = ("name", "type", "armour", "profile_of", "save", "invulnerable")
_WORDY = (*_WIDE, "range", "a", "points")
_WEAPON = ("name", "type", "range", "s", "pen", "ap", "min_range", "profile_of", "rules")
_HINTS = {"type": "Heavy 2, Melee", "range": "24"}


class Box(NamedTuple):
    name: str
    id: str
    label: str
    value: str
    size: str
    choices: list[tuple[str, str]] | None
    numeric: bool
    hint: str
    gap: bool
    error: str


@dataclass
class Layout:
    draft: Draft
    error: BadInput | None = None
    scope: str = "unit"
    """Keeps ids apart where a page shows several units."""

    @property
    def problem(self) -> str:
        """The error in a sentence that says where it lies."""
        if self.error is None:
            return ""
        trail = [(path, part) for path, part in self.draft.walk() if self.error.field.startswith(path)]
        path, part = trail[-1]
        key = self.error.field.removeprefix(path).partition("[")[0]
        if key not in part.cells:
            return self.error.message.removesuffix(".") + "."
        names = [part.title for path, part in trail if path]
        return ", ".join([*names, self._box(path, part, key).error])

    def whole(self) -> dict[str, Any]:
        return self._part("", self.draft)

    def fixes(self, unit: Unit) -> list[tuple[str, list[Box]]]:
        """Returns the review's boxes: whatever is missing, and what an import most often has to guess."""
        groups = [("", self._boxes("", self.draft, ["type"]))]
        for place, (model, part) in enumerate(zip(unit.models, self.draft.parts, strict=True)):
            path = self.draft.path_of("", place)
            missing = [stat for stat in unit.stats_of(model) if getattr(model, stat) is None]
            extras = ["capacity"] if unit.is_vehicle else ["save"]
            groups.append(
                (model.name, self._boxes(path, part, ["count", *missing, *extras, "invulnerable"], missing))
            )
            for position, weapon in enumerate(model.weapons):
                if cells := missing_cells(weapon):
                    keys = [*cells, "ap"] if "pen" in cells else cells
                    boxes = self._boxes(part.path_of(path, position), part.parts[position], keys, cells)
                    groups.append((f"{model.name}: {weapon.name}", boxes))
        return groups

    def _part(self, path: str, part: Draft) -> dict[str, Any]:
        keys, needed = self._keys(part)
        missing = [key for key in needed if not part.cells[key] and part.cells["name"]]
        faulty = self.error is not None and self.error.field.startswith(path)
        keys += [key for key in part.cells if key not in keys and self._is_wrong(path + key)]
        inner = [self._part(part.path_of(path, place), one) for place, one in enumerate(part.parts)]
        alone = part.depth == 1 and len(self.draft.parts) == 1
        return {
            "path": path,
            "was": part.was,
            "title": part.title,
            "cells": part.cells,
            "boxes": self._boxes(path, part, keys, missing),
            "hidden": [(path + key, text) for key, text in part.cells.items() if text and key not in keys],
            "parts": inner,
            "open": part.touched or faulty or alone or missing or any(one["open"] for one in inner),
        }

    def _keys(self, part: Draft) -> tuple[list[str], Iterable[str]]:
        """Returns the boxes to show, and those of them that must be filled before it fights."""
        if part.depth == 0:
            return ["name", "type", "points", "rules"], ()
        if part.depth == 2:
            rangeless = part.cells["type"].casefold().startswith(("melee", "bomb"))
            return list(_WEAPON), ("type", "s", "pen") if rangeless else ("type", "range", "s", "pen")
        unit = Unit(name="", type=self.draft.unit_type, models=())
        stats = unit.stats_of(Model(name=""))
        extras = ["save", "invulnerable", "armour"]
        if unit.is_vehicle:
            extras = [*([] if unit.type == "walker" else ["move"]), "capacity", "invulnerable"]
        needed = unit.stats_of(Model(name="", rules=tuple(part.cells["rules"].splitlines())))
        return ["name", "count", *stats, "iv", *extras, "rules"], needed

    def _is_wrong(self, name: str) -> bool:
        return self.error is not None and (self.error.field + "[").startswith(name + "[")

    def _boxes(self, path: str, part: Draft, keys: list[str], missing: Iterable[str] = ()) -> list[Box]:
        return [self._box(path, part, key)._replace(gap=key in missing) for key in keys]

    def _box(self, path: str, part: Draft, key: str) -> Box:
        name = path + key
        label = "Unit's name" if name == "name" else _LABELS.get(key, key.capitalize())
        error = ""
        if self.error and self._is_wrong(name):
            joint = " " if self.error.message.startswith("is ") else ": "
            error = f"{label}{joint}{self.error.message.replace(' or null', '')}."
        types = [(str(slug), rules.label) for slug, rules in TYPES.items()]
        return Box(
            name=name,
            id=f"{self.scope}-{name}".replace("[", "-").replace("].", "-"),
            label=label,
            value=part.cells[key],
            size="full" if key == "rules" else "wide" if key in _WIDE else "",
            choices=types if name == "type" else _CHOICES.get(key),
            numeric=key not in _WORDY and (part.depth, key) != (2, "s"),
            hint=_HINTS.get(key, ""),
            gap=False,
            error=error,
        )

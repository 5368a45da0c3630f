"""A unit while it is being typed: text in every box, right or wrong, and nothing stored until it is saved.

A box's name is its path in the army file, such as `models[0].weapons[1].s`, so an error finds its box.
"""

import re
from collections.abc import Iterator, Mapping
from copy import deepcopy
from dataclasses import dataclass, field
from typing import Any, Self

from rules.core.conversion import converted_av, converted_iv, converted_pen
from rules.core.profiles import MAX_WEAPONS, Model, Unit, UnitType, Weapon
from rules.errors import BadInput
from rules.reading import read_unit
from rules.system.unit_types import TYPES

# With every box posted, this stays within the server's limit on the fields of one form.
MAX_PARTS = 350

SHAPES: tuple[type[Unit | Model | Weapon], ...] = (Unit, Model, Weapon)
OLD_STYLE = {"av": "save", "iv": "invulnerable", "pen": "ap"}
_INNER = ("models", "weapons", "")
_TEXT = ("name", "type", "armour", "profile_of", "save", "invulnerable")
_DEFAULTED = ("count", "iv", "min_range")
_FOLLOWS = "="
_NUMBER = re.compile(r"-?\d{1,12}(\.\d{1,20})?", re.ASCII)


@dataclass
class Draft:
    """A unit (depth 0), a model (1) or a weapon (2), with the parts inside it."""

    depth: int
    cells: dict[str, str]
    parts: list["Draft"] = field(default_factory=list)
    touched: bool = False
    was: str = field(default="", compare=False)
    """Its path in the form that was posted, before any part was added or moved."""

    @classmethod
    def of(cls, record: Unit | Model | Weapon) -> Self:
        depth = SHAPES.index(type(record))
        cells = {key: _text(getattr(record, key)) for key in _keys(depth)}
        for key, old in OLD_STYLE.items():
            if key in cells:
                # Remembers the number, and the old value that it was edited away from, or that it follows.
                follows = getattr(record, key) == _converted(record, key)
                cells[f"{key}_was"] = f"{cells[key]}|{_FOLLOWS if follows and cells[old] else cells[old]}"
        return cls(depth, cells, [cls.of(part) for part in getattr(record, _INNER[depth], ())])

    @classmethod
    def blank(cls, depth: int) -> Self:
        starts = (
            {"type": "infantry"},
            {"count": "1", "iv": "0", "iv_was": "0|"},
            {"pen": "0", "pen_was": "0|"},
        )
        marks = [f"{key}_was" for key in OLD_STYLE if key in _keys(depth)]
        return cls(depth, dict.fromkeys([*_keys(depth), *marks], "") | starts[depth])

    @classmethod
    def posted(cls, post: Mapping[str, Any], depth: int = 0, path: str = "") -> Self:
        draft = cls.blank(depth)
        draft.was = path
        draft.type_in(post, path)
        while _INNER[depth] and f"{(inner := draft.path_of(path, len(draft.parts)))}name" in post:
            draft.parts.append(cls.posted(post, depth + 1, inner))
        return draft

    def type_in(self, post: Mapping[str, Any], path: str = "") -> None:
        for prefix, part in self.walk(path):
            part.cells = {key: str(post.get(prefix + key, text)) for key, text in part.cells.items()}

    def path_of(self, path: str, position: int) -> str:
        return f"{path}{_INNER[self.depth]}[{position}]."

    def walk(self, path: str = "") -> Iterator[tuple[str, "Draft"]]:
        yield path, self
        for position, part in enumerate(self.parts):
            yield from part.walk(self.path_of(path, position))

    @property
    def title(self) -> str:
        return self.cells["name"].strip() or ("New unit", "New model", "New weapon")[self.depth]

    @property
    def unit_type(self) -> UnitType:
        return next((slug for slug in TYPES if slug == self.cells["type"]), "infantry")

    @property
    def is_untouched(self) -> bool:
        return not self.parts and self.cells == self.blank(self.depth).cells

    def check_size(self) -> None:
        if sum(1 for _ in self.walk()) - 1 > MAX_PARTS:
            raise BadInput(
                "",
                f"The builder edits units of up to {MAX_PARTS} model and weapon entries. "
                "Download the army to edit a larger one.",
            )

    def insert(self, holder: "Draft", part: "Draft", position: int | None = None) -> None:
        if holder.depth == 1 and len(holder.parts) >= MAX_WEAPONS:
            raise BadInput("", f"A model carries at most {MAX_WEAPONS} weapons.")
        Draft(0, {}, [*self.parts, part]).check_size()
        holder.parts.insert(len(holder.parts) if position is None else position, part)
        holder.touched = part.touched = True

    def rearrange(self, verb: str, path: str) -> None:
        """Adds a blank part inside the one at `path`, or copies, deletes or moves that one."""
        for prefix, holder in list(self.walk()):
            if verb == "add" and prefix == path and _INNER[holder.depth]:
                self.insert(holder, Draft.blank(holder.depth + 1))
            for position, part in enumerate(list(holder.parts)):
                if holder.path_of(prefix, position) != path:
                    continue
                holder.touched = True
                if verb == "copy":
                    self.insert(holder, deepcopy(part), position + 1)
                elif verb == "delete":
                    del holder.parts[position]
                elif verb in ("up", "down"):
                    del holder.parts[position]
                    holder.parts.insert(max(0, position + (1 if verb == "down" else -1)), part)
                    part.touched = True

    def unit(self) -> Unit:
        """Returns the unit as typed, or raises BadInput with the name of the wrong box."""
        if not self.parts:
            raise BadInput("", "A unit needs at least one model.")
        return read_unit(self._data())

    def _data(self) -> dict[str, Any]:
        data = {key: _value(key, self.cells[key], self.depth) for key in _keys(self.depth)}
        for key in (*_DEFAULTED, "name"):
            if data.get(key) is None:
                data.pop(key, None)
        for key, old in OLD_STYLE.items():
            if old not in data:
                continue
            number, _, edited_from = self.cells[f"{key}_was"].partition("|")
            typed = self.cells[key].strip()
            if data[old] is not None:
                if not typed or (typed == number and self.cells[old] != edited_from):
                    data.pop(key, None)  # Left out, it is converted from the old value.
            elif key == "iv" and (typed, edited_from) == (number, _FOLLOWS):
                # An IV goes with the save that it came from. AV and Pen stay, as a unit needs them to fight.
                data.pop(key, None)
        if inner := _INNER[self.depth]:
            data[inner] = [part._data() for part in self.parts]
        return data


def _keys(depth: int) -> list[str]:
    return [key for key in SHAPES[depth].__struct_fields__ if key != _INNER[depth]]


def _converted(record: Unit | Model | Weapon, key: str) -> int | None:
    if isinstance(record, Model):
        return converted_av(record) if key == "av" else converted_iv(record)
    return converted_pen(record) if isinstance(record, Weapon) else None


def _text(value: object) -> str:
    if isinstance(value, tuple):
        return "\n".join(value)
    return "" if value is None else str(value)


def _value(key: str, text: str, depth: int) -> object:
    if key == "rules":
        return [line.strip() for line in text.splitlines() if line.strip()]
    text = text.strip()
    if key in ("range", "min_range", "move"):
        text = (
            "Template" if text.casefold() == "template" else text.rstrip('"\N{RIGHT DOUBLE QUOTATION MARK} ')
        )
        text = "" if text == "-" else text
    # A weapon's Strength of -1 is one less than its bearer's, not a number.
    relative = SHAPES[depth] is Weapon and key == "s" and text.startswith("-")
    if key not in _TEXT and not relative and (number := _NUMBER.fullmatch(text)):
        return float(text) if number[1] else int(text)
    return text or None

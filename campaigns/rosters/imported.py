"""The result of reading an army: the army, and the warnings that a player should check."""

from typing import Literal, NamedTuple

from msgspec import Struct

from rules.core.profiles import Army

STAT_LINE = "stat_line"
"""Is put in a guess's `fields` when the model's whole stat line is missing or borrowed."""
ARMOUR_SAVE = ("save", "av")
INVULNERABLE_SAVE = ("invulnerable", "iv")


class Doubt(NamedTuple):
    """A guess, before its unit and model have positions. `fields` and `weapon` are as in a `Notice`."""

    text: str
    fields: tuple[str, ...] = ()
    weapon: str | None = None


class Notice(Struct, frozen=True, omit_defaults=True):
    """A warning of a guess or a gap. `unit` and `model` are positions in the army, from 0."""

    text: str
    unit: int | None = None
    model: int | None = None
    fields: tuple[str, ...] = ()
    """What was guessed: fields of the model, or "type" for the unit's type."""
    weapon: str | None = None
    """The name of the weapon, if it is one that was guessed at."""

    def __str__(self) -> str:
        return self.text


class SourceLine(Struct, frozen=True):
    """A profile before conversion. Each cell is a heading and its text, exactly as the file had them."""

    name: str
    kind: Literal["model", "weapon"]
    cells: tuple[tuple[str, str], ...]


class UnitSource(Struct, frozen=True):
    lines: tuple[SourceLine, ...]


class Imported(Struct, frozen=True):
    """`sources` has one entry for each unit, in order, or none where the file needed no conversion."""

    army: Army
    warnings: tuple[Notice, ...] = ()
    sources: tuple[UnitSource, ...] = ()


def fields_of(key: str) -> tuple[str, ...]:
    """Returns the fields that a cell sets. An old save also sets the AV or IV that it converts to."""
    return next((save for save in (ARMOUR_SAVE, INVULNERABLE_SAVE) if key in save), (key,))

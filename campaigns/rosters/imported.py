"""What comes of reading an army: the army, and everything that a player should look over."""

from typing import Literal, NamedTuple

from msgspec import Struct

from rules.core.profiles import Army
from rules.core.weapons import missing_cells

STAT_LINE = "stat_line"
"""Stands among a guess's `fields` when the model's whole stat line is missing or borrowed."""
ARMOUR_SAVE = ("save", "av")
INVULNERABLE_SAVE = ("invulnerable", "iv")


class Doubt(NamedTuple):
    """A guess that has no place in an army yet. `fields` and `weapon` are as in a `Notice`."""

    text: str
    fields: tuple[str, ...] = ()
    weapon: str | None = None


class Notice(Struct, frozen=True, omit_defaults=True):
    """A guess or a gap. `text` stands alone; `unit` and `model` are positions in the army, from 0."""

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
    """The fields that a cell decides. An old save also decides the rating that it converts to."""
    return next((save for save in (ARMOUR_SAVE, INVULNERABLE_SAVE) if key in save), (key,))


def label_of(field: str) -> str:
    """A stat or a weapon's cell as a profile heads it: WS, Ld, Front, Pen."""
    return field.upper() if len(field) < 3 and field != "ld" else field.title()


def understated(army: Army) -> str:
    """Returns a warning if the army's total is less than it counts for, or else nothing."""
    total, counted = (f"{round(points, 2) + 0:,.10g}" for points in (army.total_points, army.counted_points))
    if total == counted:
        return ""
    below = dict.fromkeys(unit.name for unit in army.units if (unit.points or 0) < 0)
    cure = f"Give {', '.join(below)} a cost of 0 or more" if below else "Raise the total, or clear it"
    return f"The total of {total} points is too low: a campaign counts this army as {counted}. {cure}."


def gaps(army: Army) -> tuple[Notice, ...]:
    """A notice for a total that is too low, and for each model or weapon that cannot be used."""
    notices = [Notice(text)] if (text := understated(army)) else []
    for place, unit in enumerate(army.units):
        for position, model in enumerate(unit.models):
            causes = [
                f"{weapon.name} has no {', '.join(cells)}, and is not used until that is filled in"
                for weapon in model.weapons
                if (cells := [label_of(cell) for cell in missing_cells(weapon)])
            ]
            if stats := [stat for stat in unit.stats_of(model) if getattr(model, stat) is None]:
                causes.insert(0, f"fill in {', '.join(map(label_of, stats))} before the unit fights")
            notices += [Notice(f"{unit.name}, {model.name}: {cause}.", place, position) for cause in causes]
    return tuple(dict.fromkeys(notices))

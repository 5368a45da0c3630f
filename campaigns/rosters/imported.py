"""What comes of reading an army: the army, and everything that a player should look over."""

from typing import Literal

from msgspec import Struct

from rules.profiles import Army
from rules.weapons import missing_cells


class Notice(Struct, frozen=True, omit_defaults=True):
    """A guess or a gap. `text` stands alone; `unit` and `model` are positions in the army, from 0."""

    text: str
    unit: int | None = None
    model: int | None = None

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


def label_of(field: str) -> str:
    """A stat or a weapon's cell as a profile heads it: WS, Ld, Front, Pen."""
    return field.upper() if len(field) < 3 and field != "ld" else field.title()


def gaps(army: Army) -> tuple[Notice, ...]:
    """A notice for each model that cannot fight yet, and each weapon that cannot be used."""
    notices = []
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

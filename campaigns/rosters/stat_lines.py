"""An old stat line as a model and its unit type."""

import re
from collections.abc import Mapping
from typing import Any, NamedTuple

from msgspec.structs import replace

from rules.core.conversion import converted_av, converted_iv
from rules.core.profiles import MAX_WOUNDS, VEHICLE_TYPES, Model, UnitType

from .cells import DASHES, MAX_CELL, Cell, doubts, read_attacks, read_saves, read_stat
from .imported import Doubt, SourceLine
from .names import plain, tidy
from .words import type_name

CHARACTER = "Character"
GUN = "Gun"
GUN_TOUGHNESS = 6
"""In an artillery unit, a model that is at least this tough is a gun and not crew."""

_BUILDING_HP = {"large": 5, "medium": 4, "small": 3}
_MONSTER = r"monst|gargantuan|\b[fj]?mc\b"
_FOOT_TYPES: tuple[tuple[str, UnitType], ...] = (
    (rf"^(?=.*(?:{_MONSTER})).*jet ?-?pack", "jet_pack_monstrous_creature"),
    (rf"^(?=.*(?:{_MONSTER})).*(?:jump|flying|fmc)", "jump_monstrous_creature"),
    (_MONSTER, "monstrous_creature"),
    (r"artill?e|emplacement|turret", "artillery"),
    (r"jet ?-?bike", "jetbike"),
    (r"bike|moto", "bike"),
    (r"jet ?-?pack", "jet_pack_infantry"),
    (r"jump", "jump_infantry"),
    (r"caval|calvary", "cavalry"),
    (r"beast", "beast"),
    (r"infant|^inf?\b", "infantry"),
)
_VEHICLE_RULES = {
    "Tank": r"\btank\b(?! - when)",
    "Fast": r"\bfast\b",
    "Heavy": r"(?<!super.)\bheavy\b",
    "Super-heavy": r"super.?heavy",
    "Skimmer": r"skimmer",
    "Open-topped": r"open.?top",
    "Transport": r"\btr?ans?port",
    "Hover": r"hover",
    "Chariot": r"chariot",
}
_COMMON_RULES = {
    CHARACTER: r"charact|\bch\b|\bic\b|personnage",
    "Independent Character": r"independ[ae]nt|\bic\b",
    "Immobile": r"immobile|static|building|fortification",
}


class Kind(NamedTuple):
    type: UnitType
    rules: tuple[str, ...] = ()
    capacity: int | None = None


class StatLine(NamedTuple):
    model: Model
    type: UnitType
    doubts: tuple[Doubt, ...] = ()
    source: SourceLine | None = None

    @property
    def is_character(self) -> bool:
        return CHARACTER in self.model.rules


def is_stat_line(cells: Mapping[str, str]) -> bool:
    return {"t", "w"} <= cells.keys() or _is_armoured(cells)


def _is_armoured(cells: Mapping[str, str]) -> bool:
    return {"front", "rear"} <= cells.keys() or "armour value" in cells


def read_unit_type(cell: str, *, armoured: bool = False, fights: bool = False) -> Cell[Kind]:
    """Returns the type and rules in a Unit Type cell.

    `armoured` says that the stat line has armour facings, and `fights` that it has a WS.
    """
    text = plain(tidy(cell, MAX_CELL))
    patterns = (_VEHICLE_RULES if armoured else {}) | _COMMON_RULES
    rules = tuple(rule for rule, pattern in patterns.items() if re.search(pattern, text))
    if armoured:
        seats = re.search(r"port[ (:-]*(\d{1,3})", text, re.ASCII)
        flies = re.search(r"flyer(?! \(only)", text)
        hull: UnitType = "walker" if fights else "flyer" if flies else "vehicle"
        return Cell(Kind(hull, rules, int(seats[1]) if seats else None))
    for pattern, unit_type in _FOOT_TYPES:
        if re.search(pattern, text):
            nearest = re.search(r"flying|gargantuan|jet ?pack cav", text)
            return Cell(Kind(unit_type, rules), f"is played as {type_name(unit_type)}" if nearest else "")
    return Cell(Kind("infantry", rules), "is read as infantry")


def converted(model: Model) -> Model:
    """Returns the model with the AV and IV that its old saves convert to."""
    return replace(model, av=converted_av(model), iv=converted_iv(model) or 0)


def read_stat_line(name: str, cells: Mapping[str, str], table: str = "") -> StatLine:
    """Returns the model in a stat line.

    The keys of `cells` come from `heading`. `table` is what the line was listed under, such as "Flyer".
    """
    armoured = _is_armoured(cells)
    written = cells.get("type", "")
    if "armour value" in cells:
        facings = dict.fromkeys(("front", "side", "rear"), cells["armour value"])
        cells, table = {"bs": "-", **cells, **facings}, "building"
    fights = plain(cells.get("ws", "-")) not in (*DASHES, "")
    typed = read_unit_type(f"{written} {table}", armoured=armoured, fights=fights)
    kind = typed.value or Kind("infantry")
    read = _read_stats(cells, kind.type, fights)
    fields: dict[str, Any] = {label.casefold(): cell.value for label, cell in read.items()}
    rules = kind.rules
    if not armoured:
        read["Save"] = saves = read_saves(cells.get("save", ""))
        if saves.value:
            fields |= {"save": saves.value.armour, "invulnerable": saves.value.invulnerable}
        if kind.type == "artillery" and (not fights or (fields["t"] or 0) >= GUN_TOUGHNESS):
            rules = (*rules, GUN)
    capacity = read_stat(cells.get("capacity", ""), most=200).value or kind.capacity
    model = Model(name=tidy(name) or "Model", rules=rules, capacity=capacity, **fields)
    return StatLine(converted(model), kind.type, tuple(doubts(cells, read | {"Unit Type": typed})))


def _hull_points(cells: Mapping[str, str]) -> Cell[int]:
    """Returns the stated Hull Points, or else works them out from Structure Points or a building's size."""
    stated = read_stat(cells.get("hp", ""), 1, MAX_WOUNDS)
    if stated.value:
        return stated
    if structure := read_stat(cells.get("structure points", ""), 1, MAX_WOUNDS // 3).value:
        return Cell(3 * structure, f"is read as {3 * structure}, three for each Structure Point")
    kind = plain(cells.get("type", ""))
    size = next((size for size in _BUILDING_HP if f"{size} building" in kind), None)
    return (
        Cell(_BUILDING_HP[size], f"is read as {_BUILDING_HP[size]}, as for any {size} building")
        if size
        else stated
    )


def _read_stats(cells: Mapping[str, str], unit_type: UnitType, fights: bool) -> dict[str, Cell[object]]:
    def written(key: str) -> str:
        # A gun, a mine or a turret has no WS, and authors leave the stats that it never uses blank.
        unused = not fights and key != "bs" and (unit_type == "artillery" or bool(cells.get("ws")))
        return cells.get(key, "").strip() or ("-" if unused else "")

    read: dict[str, Cell[object]] = {"BS": read_stat(written("bs"))}
    if unit_type not in ("vehicle", "flyer"):
        read |= {label: read_stat(written(label.casefold())) for label in ("WS", "S", "I")}
        read["A"] = read_attacks(written("a"))
    if unit_type in VEHICLE_TYPES:
        read |= {label: read_stat(written(label.casefold()), 1, 20) for label in ("Front", "Side", "Rear")}
        if not written("bs"):
            read["BS"] = Cell(0, "is read as 0")
        return read | {"HP": _hull_points(cells)}
    return read | {
        "T": read_stat(written("t"), 1, bracketed=True),
        "W": read_stat(written("w"), 1, MAX_WOUNDS),
        "Ld": read_stat(written("ld")),
    }

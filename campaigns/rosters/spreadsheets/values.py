"""Reads what a player types in a cell. Unlike `cells`, it raises ValueError and does not guess."""

import re
from collections.abc import Callable
from functools import partial
from typing import Any, TypeVar, get_args

from rules.core.dice import parse_amount
from rules.core.profiles import MAX_INCHES, MAX_MODELS, MAX_POINTS, MAX_WOUNDS, UnitType
from rules.core.weapons import parse_type
from rules.rulebook import BUILT_IN_RULES

from ..cells import DASHES, Cell, read_ap, read_range, read_saves, read_stat, read_strength
from ..names import plain
from ..stat_lines import read_unit_type
from ..weapon_lines import read_firing_type
from ..words import type_name
from .columns import Column

T = TypeVar("T")

_MONTH = "(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*"
_DATE = re.compile(rf"\d{{1,4}}([-/.])\d\d?\1\d{{1,4}}(?:[ t].*)?|\d\d?[-/. ]+{_MONTH}.*|{_MONTH}[-/. ]+\d+")
_RULE = re.compile(r'\s*+(?:"((?:[^"]|"")++)" *+(?=[,;|\n]|$)|((?:\([^()]*+\)|[^,;|\n])++))')
_INCHES = r""" ?(?:"+|''|in\.?|inch(?:es)?)$"""


def is_dash(text: str) -> bool:
    return len(text) < 5 and plain(text) in DASHES


def check_not_date(text: str) -> None:
    if _DATE.fullmatch(plain(text[:60])):
        raise ValueError(
            "is a date. Spreadsheets turn values such as 2/4 and 12-48 into dates, "
            "so format the column as text and type it again"
        )


def _digits(text: str) -> str:
    return re.sub(r"^(\d+)[.,]0{1,2}$|^(\d+)\.0{4,}$", r"\1\2", plain(text))


def _whole(least: int, most: int, text: str, hint: str = "") -> Cell[int]:
    digits = _digits(text)
    if re.fullmatch(r"\d{1,9}", digits, re.ASCII) and least <= int(digits) <= most:
        return Cell(int(digits))
    if re.fullmatch(r"\d\d? ?(?:\(\d\d?\)|\*+)", digits, re.ASCII):
        noted = read_stat(digits, least, 99)
        if noted.value is not None and noted.value <= most:
            return noted
    if hint and re.fullmatch(r"\d ?\+.*", digits):
        raise ValueError(hint)
    raise ValueError(f"is not a whole number from {least} to {most:,}")


def _inches(text: str) -> Cell[int]:
    return _whole(0, MAX_INCHES, re.sub(_INCHES, "", plain(text)))


def _count(text: str) -> Cell[int]:
    return _whole(1, MAX_MODELS, plain(text).strip("x "))


def _points(text: str) -> Cell[int | float]:
    digits = re.sub(r"(?:pts?|points?)\.?$|[ ']", "", plain(text))
    if re.fullmatch(r"-?[1-9]\d{0,2}[.,]\d{3}", digits):
        plainly = re.sub("[.,]", "", digits)
        raise ValueError(f"could be thousands or a fraction: write {plainly} or {digits}0")
    if grouped := re.fullmatch(r"(-?\d{1,3}([.,])\d{3})(?!\2)[.,](\d+)", digits):
        digits = f"{grouped[1].replace(grouped[2], '')}.{grouped[3]}"
    if not re.fullmatch(r"[-+]?\d*[.,]?\d+(?:e[-+]?\d\d?\d?)?", digits, re.ASCII):
        raise ValueError("is not a number of points")
    number = float(digits.replace(",", "."))
    if abs(number) > MAX_POINTS:
        raise ValueError(f"is past the limit of {MAX_POINTS:,} points")
    return Cell(int(number) if number.is_integer() else number)


def _attacks(text: str) -> Cell[int | str]:
    if "d" not in plain(text):
        return _whole(0, 100, text)
    try:
        parse_amount(text)
    except ValueError:
        raise ValueError("is not a number of attacks, or dice such as D6+1") from None
    return Cell(text.upper().replace(" ", ""))


def _readable(cell: Cell[T], wanted: str) -> Cell[T]:
    if cell.value is None:
        raise ValueError(f"is not {wanted}")
    return cell


def _saves(text: str) -> Cell[object]:
    return _readable(read_saves(_digits(text)), "a save such as 3+, 2+/4++ or -")


def _invulnerable(text: str) -> Cell[str]:
    if is_dash(text) or _digits(text) == "0":
        return Cell("-")
    if found := re.fullmatch(r"([2-6]) ?\+{0,2}", _digits(text)):
        return Cell(f"{found[1]}+")
    raise ValueError("is not an invulnerable save such as 4+, 4++ or -")


def _ap(text: str) -> Cell[object]:
    ap = read_ap(re.sub(r"(?<=\d)\+$", "", _digits(text)))
    if ap.value is None or ap.doubt or re.search(r"/", text.replace("n/a", "")):
        raise ValueError("is not an AP from 1 to 6, or -")
    return ap


def _range(text: str) -> Cell[object]:
    if "/" in text and not is_dash(text):
        raise ValueError("holds two ranges: put each profile on a row of its own")
    if any(int(number) > MAX_INCHES for number in re.findall(r"\d+", text, re.ASCII)):
        raise ValueError(f'is past the limit of {MAX_INCHES:,}" (or is a date, shown as a number)')
    reach = read_range(_digits(re.sub(_INCHES, "", plain(text))))
    if reach.doubt and re.search(r"\d[.,]\d|\d ?[cm]m", plain(text)):
        raise ValueError("is not a whole number of inches")
    return _readable(reach, 'a range such as 24, 24", 12-48 or Template')


def _strength(text: str) -> Cell[object]:
    return _readable(read_strength(_digits(text)), "a Strength: use 0-10, D, User, +1, x2 or dice")


def _firing(text: str) -> Cell[object]:
    """Returns a weapon type, and the rules that an old profile lists after it."""
    try:
        parse_type(text[:41])
    except ValueError:
        firing = read_firing_type(text.replace("_", " "))
        if not firing.value or not firing.value.type or firing.doubt:
            raise ValueError("is not a weapon type such as Rapid Fire, Heavy 2, Salvo 2/4 or Melee") from None
        return firing
    return Cell((text.title(), ()))


def _unit_type(text: str) -> Cell[object]:
    """Returns a unit type, and the rules that an old profile lists after it."""
    spelt = re.sub("[^a-z]", "", plain(text)).removesuffix("s")
    for name in get_args(UnitType):
        if name.replace("_", "") == spelt:
            return Cell((name, ()))
    armoured = bool(re.search("vehicle|walker|flyer|tank|skimmer", spelt))
    kind = read_unit_type(text, armoured=armoured, fights="walker" in spelt)
    if kind.value is None or kind.doubt == "is read as infantry":
        raise ValueError(f"is not a unit type: use {', '.join(map(type_name, get_args(UnitType)))}")
    return Cell(kind.value[:2], kind.doubt or f"is read as {type_name(kind.value.type)}")


def _rule(spelling: str) -> str:
    known = BUILT_IN_RULES.find(spelling) if spelling.isupper() or spelling.islower() else None
    return known.name if known and known.name.casefold() == spelling.casefold() else spelling


def read_rules(text: str) -> Cell[tuple[str, ...]]:
    """Returns the rules in a cell. One in double quotes is kept whole, even if it has commas."""
    found = ((quoted, bare.strip()) for quoted, bare in _RULE.findall(text))
    return Cell(
        tuple(
            quoted.replace('""', '"') or _rule(bare)
            for quoted, bare in found
            if quoted or (bare and not is_dash(bare))
        )
    )


def rules_text(rules: tuple[str, ...]) -> str:
    def written(rule: str) -> str:
        bare = read_rules(f'{rule}, x)", y').value == (rule, 'x)"', "y")
        return rule if bare else '"' + rule.replace('"', '""') + '"'

    return ", ".join(map(written, rules))


_OLD_SAVE = "is an old save, not an {}: rename the column to {}, or type the new value"
_BY_FIELD: dict[str, Callable[[str], Cell[Any]]] = {
    **dict.fromkeys(("ws", "bs", "s", "i", "ld", "pen"), partial(_whole, 0, 10)),
    **dict.fromkeys(("front", "side", "rear"), partial(_whole, 1, 20)),
    **dict.fromkeys(("w", "hp"), partial(_whole, 1, MAX_WOUNDS)),
    **dict.fromkeys(("move", "min_range"), _inches),
    "t": partial(_whole, 1, 10),
    "av": partial(_whole, 0, 10, hint=_OLD_SAVE.format("AV", "Save")),
    "iv": partial(_whole, 0, 4, hint=_OLD_SAVE.format("IV", "Invulnerable")),
    "capacity": partial(_whole, 0, MAX_MODELS),
    "count": _count,
    "points": _points,
    "a": _attacks,
    "save": _saves,
    "invulnerable": _invulnerable,
    "ap": _ap,
    "range": _range,
    "type": _unit_type,
}
_BY_COLUMN = {Column("weapon", "s"): _strength, Column("weapon", "type"): _firing}


def read_value(column: Column, text: str) -> Cell[Any]:
    if column.field == "rules":
        return read_rules(text)
    reader = _BY_COLUMN.get(column) or _BY_FIELD.get(column.field)
    if reader is None:
        return Cell(text)
    if len(text) > 400:
        raise ValueError("is too long")
    check_not_date(text)
    return reader(text)

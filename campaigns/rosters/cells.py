"""Single cells of 7th edition profiles, as people write them.

A reader never raises an error. It returns a `Cell` that says what it had to guess.
"""

import re
from collections.abc import Mapping
from typing import Generic, Literal, NamedTuple, TypeVar, cast

from rules.core.dice import parse_amount
from rules.core.profiles import MAX_INCHES, OldSave
from rules.core.weapons import MAX_STRENGTH, TEMPLATE_RANGE, parse_strength

from .imported import Doubt, fields_of
from .names import plain, tidy

T = TypeVar("T", covariant=True)

MAX_CELL = 400
TO_FILL_IN = "is left for you to fill in"
UNREADABLE = f"cannot be read, and {TO_FILL_IN}"
DASHES = ("-", "--", "_", "n/a", "na", "none")

_HEADINGS = {
    "strength": "s",
    "str": "s",
    "sv": "save",
    "armour save": "save",
    "hull points": "hp",
    "unit type": "type",
    "building type": "type",
    "vehicle type": "type",
    "weapon type": "type",
    "transport capacity": "capacity",
    "front armour": "front",
    "side armour": "side",
    "rear armour": "rear",
}
_DICE = r"(?:\d+\+)?\d*d[36](?:\+\d+)?"


class Cell(NamedTuple, Generic[T]):
    value: T | None
    doubt: str = ""
    """Ends a sentence that begins with the cell, when the value is a guess or a gap."""


class Range(NamedTuple):
    most: int | Literal["Template"] | None
    """None for a weapon that is not fired at a distance."""
    least: int = 0


class Saves(NamedTuple):
    armour: OldSave
    invulnerable: OldSave | None = None


def heading(name: str) -> str:
    """Returns the standard spelling of a column's name, such as "s" for "Strength"."""
    return _HEADINGS.get(plain(name), plain(name))


def doubts(cells: Mapping[str, str], read: Mapping[str, Cell[object]]) -> list[Doubt]:
    """Returns a sentence for each cell that was guessed or unreadable. `read` is keyed by column label."""
    found = []
    for label, cell in read.items():
        if not cell.doubt:
            continue
        if text := cells.get(heading(label), "").strip():
            sentence = f'{label} "{tidy(text, 60)}" {cell.doubt}'
        else:
            sentence = f"{label} is empty, and {TO_FILL_IN if cell.value is None else cell.doubt}"
        found.append(Doubt(sentence, fields_of(heading(label))))
    return found


def _text(cell: str) -> str:
    return plain(tidy(cell, MAX_CELL))


def _mean(dice: str) -> int | None:
    try:
        amount = parse_amount(dice)
    except ValueError:
        return None
    return amount.plus + amount.dice * (amount.sides + 1) // 2


def read_stat(cell: str, least: int = 0, most: int = 10, *, bracketed: bool = False) -> Cell[int]:
    """Returns a stat, reading a dash as 0. "4(5)" is 4, or 5 if `bracketed`."""
    text = _text(cell).replace(" ", "")
    if text in DASHES:
        return Cell(0) if least == 0 else Cell(None, UNREADABLE)
    number: int | None = None
    if text == "d":
        number = MAX_STRENGTH
    elif dice := re.match(_DICE, text, re.ASCII):
        number = _mean(dice[0])
    elif found := re.match(r"(\d+)(?:\.0+)?(?:\((\d+)\)|\+(\d+))?", text, re.ASCII):
        number = int(found[2] if bracketed and found[2] else found[1]) + int(found[3] or 0)
    if number is None or number < least:
        return Cell(None, UNREADABLE)
    number = min(number, most)
    return Cell(number, "" if text in (str(number), f"{number}.0") else f"is read as {number}")


def read_attacks(cell: str) -> Cell[int | str]:
    text = _text(cell).replace(" ", "").rstrip("*")
    if re.fullmatch(_DICE, text, re.ASCII) and _mean(text) is not None:
        return Cell(str(parse_amount(text)))
    return read_stat(cell, most=100)


def read_saves(cell: str) -> Cell[Saves]:
    """Returns the saves in a cell such as "3+", "2+/4++", "-/5++", "4++" or "2+/5+"."""
    text = _text(cell).replace(" ", "")
    if text in DASHES or text in ("7+", "0"):
        return Cell(Saves("-"))
    if "cover" in text and not text[0].isdigit():
        return Cell(Saves("-"), "is read as no save: declare cover at the table")
    found = re.match(
        r"(?:(?:\+?([2-6])(?![\d]|\+\+)\+?|-)\*?)?(?:[/(,]?([2-6])(?:-([2-6]))?\+{1,2}\)?)?", text, re.ASCII
    )
    if not found or not found[0]:
        return Cell(None, UNREADABLE)
    invulnerable = found[3] or found[2]
    saves = Saves(
        cast(OldSave, f"{found[1]}+" if found[1] else "-"),
        cast(OldSave, f"{invulnerable}+") if invulnerable else None,
    )
    if found[0] == text and not found[3]:
        return Cell(saves)
    return Cell(saves, f"is read as {saves.armour}{f'/{invulnerable}++' if invulnerable else ''}")


def read_range(cell: str) -> Cell[Range]:
    text = re.sub(r"""["']|inch(?:es)?|\([^()]*\)|up to|less than|<=?|\u2264|\*""", "", _text(cell)).strip()
    if text in (*DASHES, "melee", "bomb", "combat"):
        return Cell(Range(None))
    if re.search(r"\btemp|hellstorm|souffle|flame", text):
        exact = text in ("template", "temp")
        return Cell(Range("Template"), "" if exact else f'is read as a Template ({TEMPLATE_RANGE}")')
    text = re.sub(r"infinite|unlimited|\u221e", str(MAX_INCHES), text).replace(" ", "")
    if re.fullmatch(_DICE, text, re.ASCII) and (mean := _mean(text)):
        return Cell(Range(mean), f'is read as its average, {mean}"')
    found = re.match(r"(?:g?(\d+)(?:-|to))?(\d+)(?:\.0+)?", text, re.ASCII)
    if not found:
        return Cell(None, UNREADABLE)
    least, most = sorted(min(int(number or 0), MAX_INCHES) for number in found.groups())
    return Cell(Range(most, least), "" if found[0] == text else f'is read as {most}"')


def read_strength(cell: str) -> Cell[int | str]:
    """Returns a Strength as an army file spells it: 4, "D", "User", "+2", "x2" or dice."""
    whole = _text(cell)
    text = re.sub(r"\([^()]*\)|\*|\s|\.0$", "", whole)
    text = re.sub(r"^(\d)([x+])$", r"\2\1", re.sub(r"^(?:as)?(?:user|model|s|u)(?=$|[-+x])", "user", text))
    text = re.sub(r"^user(?=.)|^s(?=\d)", "", text)
    try:
        strength = parse_strength(text)
    except ValueError:
        return Cell(None, UNREADABLE)
    value: int | str
    if strength.times:
        value = text.title() if text == "user" else text
    else:
        value = "D" if strength.destroyer else int(text) if text.isdigit() else str(strength.amount)
    return Cell(value, f"is read as {value}" if re.search(r"\*|\((?!max)", whole) else "")


def read_ap(cell: str) -> Cell[int | Literal["-"]]:
    text = re.sub(r"\([^()]*\)|\s|^ap|\.0$", "", _text(cell))
    if text in (*DASHES, "0"):
        return Cell("-")
    if re.fullmatch("[1-6]", text):
        return Cell(int(text))
    if text.startswith("ignoresarmour"):
        return Cell(2, "is read as AP 2")
    if text.startswith("d6"):
        return Cell(4, "is read as AP 4, because Fluffhammer has no random Pen")
    if found := re.fullmatch(r"-?([1-6])\*?", text):
        return Cell(int(found[1]), f"is read as AP {found[1]}")
    return Cell("-", "is read as no AP") if text in ("", "*", "-*") else Cell(None, UNREADABLE)

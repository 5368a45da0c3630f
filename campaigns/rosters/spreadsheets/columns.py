"""The columns of an army sheet, and the headings that players give them."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from rules.errors import BadInput

from ..names import plain, tidy

MAX_ROWS = 20_000
MAX_COLUMNS = 100
MAX_TITLE_ROWS = 50
TOO_LARGE = f"the sheet is past the limit of {MAX_ROWS:,} rows and {MAX_COLUMNS} columns"
NO_HEADINGS = 'no row of headings was found: it needs "Unit" or "Model", and others such as "Count" and "WS"'


class Column(NamedTuple):
    owner: str
    field: str


# The first spelling is the one that is written.
_SPELLINGS = {
    "army": {"name": "Army|army name|list name", "points": "Army points|army pts"},
    "unit": {
        "number": "Unit no|unit number|unit id|unit #",
        "name": "Unit|unit name|units|squad|squad name",
        "type": "Unit type",
        "points": "Points|pts|pt|cost|unit points|unit pts|unit cost|points cost",
        "rules": "Unit rules|unit special rules",
    },
    "model": {
        "number": "Model no|model number|model id|model #",
        "name": "Model|model name",
        "count": "Count|qty|quantity|number|models|model count|number of models|no of models",
        "ws": "WS|weapon skill",
        "bs": "BS|ballistic skill",
        "s": "S|model s|model str|model strength",
        "t": "T|toughness",
        "w": "W|wounds",
        "i": "I|initiative|init",
        "a": "A|attacks|att",
        "ld": "Ld|leadership",
        "av": "AV|armour value",
        "iv": "IV|invulnerable value|invulnerability value",
        "armour": "Armour|armour name|armour type",
        "save": "Save|sv|armour save|old save",
        "invulnerable": "Invulnerable|inv|invul|invuln|inv save|inv sv|invuln save|invulnerable save",
        "front": "Front|front armour|front av|av front|f",
        "side": "Side|side armour|side av|av side",
        "rear": "Rear|rear armour|rear av|av rear",
        "hp": "HP|hull points",
        "move": "Move|movement|m",
        "capacity": "Capacity|transport capacity",
        "rules": "Model rules|model special rules",
    },
    "weapon": {
        "name": "Weapon|weapon name|weapons",
        "type": "Weapon type",
        "range": "Range|rng|weapon range|max range",
        "min_range": "Min range|minimum range|weapon min range",
        "s": "Weapon S|weapon str|weapon strength",
        "pen": "Pen|penetration|weapon pen",
        "ap": "AP|weapon ap|old ap",
        "rules": "Weapon rules|weapon special rules",
        "profile_of": "Profile of|weapon profile of",
    },
}
HEADINGS = {
    Column(owner, field): spellings.partition("|")[0]
    for owner, fields in _SPELLINGS.items()
    for field, spellings in fields.items()
}


def _key(heading: str) -> str:
    return re.sub(r"\([^()]*\)|[^\w#]|_", "", plain(heading[:60]))


_MEANINGS = {
    _key(spelling): [Column(owner, field)]
    for owner, fields in _SPELLINGS.items()
    for field, spellings in fields.items()
    for spelling in spellings.split("|")
} | {
    spelling: [Column(owner, field) for owner in owners.split()]
    for spellings, field, owners in (
        ("s str strength", "s", "model weapon"),
        ("type", "type", "unit weapon"),
        ("rules specialrules special abilities", "rules", "unit model weapon"),
        ("name", "name", "unit model weapon"),
    )
    for spelling in spellings.split()
}
_MAYBE_A_COUNT = ("no", "nr", "num", "#", "size", "unitsize", "squadsize", "amount")
_WEAPON_TYPE = re.compile(r"assault|pistol|rapid|heavy ?[\dd]|salvo|ordnance|melee")


def letters(position: int) -> str:
    """Returns a spreadsheet's name for a column: "A" for 0."""
    return (letters(position // 26 - 1) if position >= 26 else "") + chr(ord("A") + position % 26)


def known_headings(row: Sequence[str]) -> int:
    """Returns how many known headings the row holds, or 0 if it is not a row of headings."""
    meant = {_MEANINGS[key][0] for cell in row[:MAX_COLUMNS] if cell and (key := _key(cell)) in _MEANINGS}
    named = meant & {Column("unit", "name"), Column("model", "name")}
    return len(meant) if named and len(meant) >= 2 else 0


def heading_row(rows: Sequence[Sequence[str]]) -> int | None:
    """Returns the position of the row with the most headings, as a title row may hold a few too."""
    filled = [position for position, row in enumerate(rows) if any(row)][: MAX_TITLE_ROWS + 1]
    best = max(filled, key=lambda position: known_headings(rows[position]), default=None)
    return best if best is not None and known_headings(rows[best]) else None


def is_other_table(row: Sequence[str]) -> bool:
    """Returns whether the row heads a table, such as a list of weapons below the units."""
    keys = [_key(cell) for cell in row if cell]
    known = {key for key in keys if key in _MEANINGS}
    return len(known) >= 3 and 4 * sum(key in known for key in keys) >= 3 * len(keys)


def _by_neighbours(
    rows: Sequence[Sequence[str]], top: int, meanings: dict[int, list[Column]]
) -> dict[int, list[Column]]:
    """Returns the meanings of headings that depend on position: F, S and R together, or "No." of models."""
    keys = [_key(cell) for cell in rows[top]]
    found: dict[int, list[Column]] = {}
    for at in range(len(keys)):
        if keys[at] in ("f", "fr", "fa", "front") and keys[at + 1 : at + 3] in (["s", "r"], ["sa", "ra"]):
            found |= {at + n: [Column("model", side)] for n, side in enumerate(("front", "side", "rear"))}
    if [Column("model", "count")] not in meanings.values():
        for at in (at for at, key in enumerate(keys) if key in _MAYBE_A_COUNT):
            cells = [row[at].removesuffix(".0") for row in rows[top + 1 :] if len(row) > at and row[at]]
            numbers_rows = cells == [str(n + 1) for n in range(len(cells))] and (len(cells) > 2 or not at)
            if not numbers_rows and any(cell.strip("x ").isdigit() for cell in cells):
                return found | {at: [Column("model", "count")]}
    return found


def find_columns(rows: Sequence[Sequence[str]], top: int) -> dict[Column, int]:
    """Returns where each column is. A heading with several meanings, such as "S", takes an unused one."""
    meanings = {at: _MEANINGS[_key(cell)] for at, cell in enumerate(rows[top]) if _key(cell) in _MEANINGS}
    meanings |= _by_neighbours(rows, top, meanings)
    found: dict[Column, int] = {}
    for at in sorted(meanings, key=lambda at: (len(meanings[at]) > 1, meanings[at][0].field != "name")):
        free = [column for column in meanings[at] if column not in found]
        if not free:
            raise BadInput(
                f"row {top + 1}, column {letters(at)} ({tidy(rows[top][at], 40)})",
                f"means the same as column {letters(found[meanings[at][-1]])}: rename or remove one",
            )
        names = {place: c.owner for c, place in found.items() if c.field == "name" and place < at}
        owner = names[max(names)] if names else "unit"
        alone = list(meanings.values()).count(meanings[at]) == 1
        if free[0].field == "type" and len(free) > 1:
            cells = [row[at] for row in rows[top + 1 : top + 200] if len(row) > at and row[at]]
            if cells:
                firing = sum(bool(_WEAPON_TYPE.match(plain(cell[:40]))) for cell in cells)
                owner = "weapon" if firing * 2 > len(cells) else "unit"
        elif free[0].field == "s":
            beside = {c.owner for c, place in found.items() if abs(place - at) == 1} & {"model", "weapon"}
            if alone and found.get(Column("model", "t"), -1) > max(names, default=0):
                owner = "model"
            elif not alone and len(beside) == 1:
                owner = beside.pop()
        found[next((column for column in free if column.owner == owner), free[0])] = at
    return found

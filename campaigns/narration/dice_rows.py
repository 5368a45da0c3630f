"""An action's dice as short rows, to be read at a glance. The working has the rest."""

from collections import Counter
from collections.abc import Sequence
from itertools import groupby
from typing import NamedTuple

from .working import Roll

MOST_DICE_IN_A_ROW = 30
MOST_ROWS = 18
LONGEST_TEXT = 90
SHORT_NAMES = {"To hit": "Hit", "To wound": "Wound"}

Die = tuple[int, str]


class DiceRow(NamedTuple):
    name: str
    need: str
    """Such as "3+", or a few words where no one number decided it."""
    dice: Sequence[Die]
    """Empty if only a count was entered, or if there are so many that they are in `heaps`."""
    heaps: Sequence[tuple[Die, int]]
    """How many dice showed each face."""
    again: "DiceRow | None"
    result: str


class DiceRows(NamedTuple):
    groups: list[tuple[str, list[DiceRow]]]
    """Under the unit or weapon that they are for."""
    left_out: int


def dice_rows(rolls: Sequence[Roll]) -> DiceRows:
    """Returns a row for each pool that was rolled. A scatter's dice are told by its arrow."""
    rolled = [roll for roll in rolls if (roll.faces or (roll.dice and roll.result)) and not roll.scatters]
    groups = groupby(rolled[:MOST_ROWS], lambda roll: "" if roll.owner in _words(roll) else roll.owner)
    return DiceRows([(owner, list(map(_row, run))) for owner, run in groups], len(rolled[MOST_ROWS:]))


def _words(roll: Roll) -> str:
    """Returns what says the number needed, where no one face decided it."""
    return "" if roll.need or len(roll.text) > LONGEST_TEXT else roll.text


def _row(roll: Roll) -> DiceRow:
    if not roll.faces and roll.text.casefold().endswith("no save"):
        return DiceRow("No save", "", (), (), None, "")
    name = SHORT_NAMES.get(roll.name, roll.name)
    words = _words(roll)
    if words.casefold().startswith(name.casefold()):
        name = ""
    again = DiceRow("", "", *_laid_out([(face, "") for face in roll.again]), None, "") if roll.again else None
    # Successes are easier to count side by side, but the order of other dice may matter.
    faces = sorted(roll.faces, reverse=True) if roll.need else roll.faces
    need = f"{roll.need}+" if roll.need else words
    return DiceRow(name, need, *_laid_out(faces), again, roll.result.replace(" of ", "/"))


def _laid_out(dice: Sequence[Die]) -> tuple[Sequence[Die], Sequence[tuple[Die, int]]]:
    if len(dice) <= MOST_DICE_IN_A_ROW:
        return dice, ()
    return (), sorted(Counter(dice).items(), reverse=True)

"""What one side settled for the other, in words."""

from typing import NamedTuple

from rules.battle.ownership import ACTS, CHOICES, STANDING_CHOICES
from rules.battle.parts import listed_id
from rules.battle.state import Flag, Seat

from .names import Names, listed

MOST_ANSWERS = 3


class FlagLine(NamedTuple):
    code: str
    side: int
    """Whose it was to settle."""
    text: str


def flag_line(flag: Flag, names: Names) -> FlagLine:
    """Such as "Red decided whether Rhino jinks: no." """
    actor = names.seat(Seat(id=flag.by)) if flag.by else names.sides[1 - flag.side]
    unit = names.unit(flag.unit)
    if flag.code in ACTS:
        return FlagLine(flag.code, flag.side, f"{actor} {ACTS[flag.code].did.format(unit=unit)}.")
    about = CHOICES[flag.code].about.format(unit=unit) if flag.code in CHOICES else f"a choice for {unit}"
    if flag.unasked:
        text = f"{actor} did not wait for {names.army_of(flag.unit)} to decide {about}."
    else:
        answer = _answer(flag, names)
        text = f"{actor} decided {about}{f': {answer}' if answer else ''}."
    return FlagLine(flag.code, flag.side, text)


def _answer(flag: Flag, names: Names) -> str:
    options = STANDING_CHOICES["ram"].options if flag.code == "ram" else {}
    words = dict.fromkeys(
        names.model(word) if _is_an_id(flag, word, names) else options.get(word, word) for word in flag.answer
    )
    return listed([*words][:MOST_ANSWERS] + ["others"] * (len(words) > MOST_ANSWERS))


def _is_an_id(flag: Flag, word: str, names: Names) -> bool:
    """A weapon may be named like a model."""
    return (
        flag.code not in ("fight_weapons", "glory_weapon")
        and listed_id(word.partition(".")[0]) in names.pinned
    )

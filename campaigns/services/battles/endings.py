"""Each way that a few real dice can go from hit to save, so that a player can enter them all at once.

An ending is an ordinary answer with later counts given ahead. The rules are tried to find what they ask next.
"""

from collections.abc import Iterator
from math import comb
from typing import NamedTuple

from rules.attack.questions import Entry, NeedRoll
from rules.battle.commands import Reply
from rules.battle.state import Battle

from . import trials

MAX_DICE = 4
MAX_ENDINGS = 20
FOLLOWING = {"hit": ("wound", "penetrate"), "wound": ("save",)}
LONGEST = 3


class Counted(NamedTuple):
    roll: NeedRoll
    number: int


Ending = tuple[Counted, ...]


def endings_of(battle: Battle) -> list[Ending]:
    """Returns the endings of the roll that is being asked for.

    None if it has many dice, or no count can follow it.
    """
    pending = battle.progress.pending
    if pending is None or pending.entries or not isinstance(roll := pending.question, NeedRoll):
        return []
    # Sixes change how many dice come next. The 1s of a weapon that gets hot are settled afterwards.
    if roll.step not in FOLLOWING or roll.dice > MAX_DICE or not roll.counted or "sixes" in roll.also:
        return []
    rolls = LONGEST if comb(roll.dice + LONGEST, LONGEST) <= MAX_ENDINGS else LONGEST - 1
    endings = list(_from(battle, (), roll, rolls))
    return endings if any(ending[1:] for ending in endings) else []


def _from(battle: Battle, before: Ending, roll: NeedRoll, rolls: int) -> Iterator[Ending]:
    for number in roll.possible_counts:
        so_far = (*before, Counted(roll, number))
        if number and len(so_far) < rolls and (following := _roll_after(battle, so_far)):
            yield from _from(battle, so_far, following, rolls)
        else:
            yield so_far


def _roll_after(battle: Battle, counts: Ending) -> NeedRoll | None:
    """Returns what is asked next, if it is the same weapon's next step and a bare count answers it."""
    last = counts[-1].roll
    if last.step not in FOLLOWING:
        return None
    entries = tuple(Entry(step=roll.step, weapon=roll.weapon, count=number) for roll, number in counts)
    pending = trials.pending_after(battle, Reply(entries=entries))
    if pending is None or not isinstance(roll := pending.question, NeedRoll):
        return None
    follows = roll.weapon == last.weapon and roll.step in FOLLOWING[last.step]
    return roll if follows and roll.counted and not roll.also else None

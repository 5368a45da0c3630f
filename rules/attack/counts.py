"""What a count of failed saves can mean, where some wounds have a roll and others have none.

A `line` has one `Rolls` for each wound that the target has to lose, nearest model first.
"""

from collections.abc import Sequence
from typing import NamedTuple


class Rolls(NamedTuple):
    """Whether a die is rolled against the first wound that threatens it, and against any later one."""

    first: bool
    later: bool


def most_dice(line: Sequence[Rolls], wounds: int) -> int:
    """Returns how many dice these wounds can call for."""
    dice = 0
    for place, rolls in enumerate(line[:wounds]):
        if rolls.later:
            return dice + wounds - place
        dice += rolls.first
    return dice


def most_failures(line: Sequence[Rolls], wounds: int) -> int:
    """Returns how many of those dice can fail."""
    return sum(rolls.first for rolls in line[:wounds])


def possible_losses(line: Sequence[Rolls], wounds: int, failed: int) -> list[int]:
    """Returns each number of wounds that can have gone unsaved, in rising order, if so many dice failed."""
    found, always, once = [], 0, 0
    for lost, following in enumerate([*line[:wounds], None]):
        # A model with only its evasion falls to the next wound if it passes, and no die fails.
        evaded = always + once - failed
        spare = wounds - lost - evaded
        if 0 <= evaded <= once and spare >= 0 and (always or _withstands(following, spare) == spare):
            found.append(lost)
        if following:
            always += following.later
            once += following.first and not following.later
    return found


def outcomes(line: Sequence[Rolls], wounds: int, failed: int, lost: int) -> list[bool]:
    """Returns whether each wound was saved. A count has no order, so failures come as early as they can."""
    fallen = line[:lost]
    evaded = most_failures(line, lost) - failed
    spare = wounds - lost - evaded
    last = _withstands(line[lost], spare) if lost < len(line) else 0
    spare -= last
    backwards = [True] * last
    for rolls in reversed(fallen):
        backwards.append(False)
        if rolls.later and lost < len(line):
            backwards += [True] * spare
            spare = 0
        elif rolls.first and not rolls.later and evaded:
            backwards.append(True)
            evaded -= 1
    return backwards[::-1]


def _withstands(rolls: Rolls | None, wounds: int) -> int:
    """Returns how many of these wounds can be saved in a row. With nobody left, they are simply lost."""
    return wounds if rolls is None or rolls.later else min(wounds, int(rolls.first))

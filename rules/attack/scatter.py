"""The scatter die, played with the server's D6s. Players with real dice have a real one."""

import re

from ..core.dice import Amount, Need
from ..revisions import Fix
from ..system.table_units import TableUnit
from .questions import NeedRoll
from .referee import Referee
from .working import Step, step_of

HITS_FROM = 5
"""A D6 stands in for the scatter die, which shows a hit on two faces."""
SCATTERED = "scattered"
"""The step that says where something came down."""
_OPENING = re.compile(r"""^(?:(?:A direct hit|No scatter|It scatters \d+" towards \d+ o'clock)\. )+""")


def without_landings(question: str) -> str:
    """Returns a question without the scatters that open it, for a page that draws them."""
    return _OPENING.sub("", question)


def hour_of(half: int, face: int) -> int:
    """Returns 1 to 12, each as likely: one die picks a half of the clock, and the other an hour in it."""
    return face + 6 * (half > 3)


def roll_hour(referee: Referee, side: int, unit: str, weapon: str = "") -> int:
    """Returns a direction on a clock whose 12 points straight away from that side's table edge."""
    text = "Direction: the second die is the hour, plus 6 if the first is 4 or more"
    question = NeedRoll(step="scatter_direction", side=side, unit=unit, text=text, weapon=weapon, dice=2)
    answer = referee.roll(question, by_server=True)
    referee.working.append(step_of(question, answer))
    return hour_of(*answer.faces)


def scatter(
    referee: Referee,
    unit: TableUnit,
    weapon: str = "",
    *,
    dice: int = 2,
    skill: int | None = None,
    attempts: int = 1,
) -> str:
    """Returns where something of that unit's comes down, in words. `skill` is the BS that shortens it."""
    words, inches, hour = "A direct hit", 0, 0
    for attempt in range(attempts):
        why = "Scatter, re-rolled" if attempt else "Scatter"
        if referee.test("scatter", unit, 1, Need(HITS_FROM), f"{why}: a direct hit", weapon).passed:
            words, inches = "A direct hit", 0
            break
        less = "" if skill is None else f" less BS {skill}"
        inches = max(0, referee.amount("scatter", unit, Amount(0, dice), why + less, weapon) - (skill or 0))
        words = f'It scatters {inches}"' if inches else "No scatter"
        if not inches:
            break
    if referee.rulebook.has(Fix.SCATTER_DIRECTION):
        if inches:
            hour = roll_hour(referee, unit.side, unit.id, weapon)
            words += f" towards {hour} o'clock"
        landed = Step(step=SCATTERED, unit=unit.id, text=words, weapon=weapon, value=inches, hour=hour)
        referee.working.append(landed)
    return words

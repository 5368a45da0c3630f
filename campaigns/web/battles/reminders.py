"""The strip of reminders on the battle page.

To prompt something else, add a function to SOURCES. It runs at every redraw for each player of a battle
that is under way, so it asks nothing of the database, and returns early where it does not apply.
"""

from collections.abc import Callable, Iterable

from . import pregame, psychic, reserves, scoring
from .page import BattlePage
from .sheet import Reminder, in_play

SOURCES: list[Callable[[BattlePage], Iterable[Reminder]]] = [
    reserves.reminders,
    scoring.reminders,
    psychic.reminders,
    pregame.reminders,
]


def due(page: BattlePage) -> list[Reminder]:
    """Returns what to remind this viewer of. There is nothing while a question is waiting."""
    if not in_play(page) or page.battle.progress.pending:
        return []
    return [reminder for source in SOURCES for reminder in source(page)]

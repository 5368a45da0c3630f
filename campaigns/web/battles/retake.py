"""The sheet for entering again an action that was dropped or undone over one mis-tap."""

from typing import Any

from django.http import QueryDict

from campaigns.services.battles import retakes
from rules.core.shapes import plain

from ..fields import whole_number
from .page import BattlePage
from .prompt import about, answer_in_words
from .sheet import Sheet


def _context(page: BattlePage, typed: QueryDict) -> dict[str, Any]:
    return {
        "rolls": [
            (pending.asked, about(page, pending.question), answer_in_words(pending.question, entries[0]))
            for pending, entries in retakes.rolls(page.view)
        ]
    }


def command_data(page: BattlePage, posted: QueryDict) -> Any:
    """Returns the command that the posted sheet stands for."""
    return plain(retakes.action_until(page.view, whole_number(posted, "asked") or 0, posted.get("override")))


SHEET = Sheet("retake", "Enter it again", "battle", _context, lambda page: page.plays)

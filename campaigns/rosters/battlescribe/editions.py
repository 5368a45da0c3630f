"""Whether a roster is for a game that Fluffhammer reads. Ids cannot tell, as unrelated games share them."""

import re

from rules.errors import BadInput

from ..names import plain
from .tree import Roster

READABLE = "Warhammer 40,000 6th and 7th edition and Horus Heresy 1st edition"

_OUR_GAMES = re.compile(r"[34]0[, .]?000|[34]0k|heresy")
_OTHER_EDITIONS = re.compile(
    r"\b(?:2nd|3rd|[4589]th|1\dth)\b|heresy.*(?:2022|\b[23]\.0)|hh v[23]|kill team \(20"
)


def check_edition(roster: Roster) -> None:
    """Refuses another edition's roster.

    The editions that convert have Initiative and no Move. If no model has a stat line, the game's name
    decides.
    """
    columns = [p.cells.keys() for top in roster.selections for s in top.walk() for p in s.profiles]
    later = sum(1 for names in columns if names & {"m", "move", "movement"} and names & {"t", "bs"})
    ours = sum(1 for names in columns if {"ws", "t", "i"} <= names or {"front", "rear"} <= names)
    game = plain(roster.game)
    # A later edition's line may have all of our columns as well, and so be counted twice.
    fits = ours > 2 * later if ours or later else bool(_OUR_GAMES.search(game))
    if not fits or _OTHER_EDITIONS.search(game):
        found = f'"{roster.game}"' if roster.game else "a game that it does not name"
        raise BadInput("", f"this roster is for {found}, but Fluffhammer reads only {READABLE}")

"""How long a mission lasts."""

from typing import NamedTuple

from ...core.missions import Mission
from ..board.scoring import Scoring
from ..state import Battle

FIRST_EXTRA_TURN_ON = 3


class DueRoll(NamedTuple):
    """An end-of-game roll."""

    after_turn: int
    needs: int
    """For the game to go on."""


def roll_after(mission: Mission, scoring: Scoring, game_turn: int) -> DueRoll | None:
    """Returns the roll that the end of that game turn calls for, unless it has been made."""
    extra = game_turn - mission.turns
    if scoring.last_turn or scoring.rolled_after >= game_turn or not 0 <= extra < mission.extra_turns:
        return None
    return DueRoll(game_turn, FIRST_EXTRA_TURN_ON + extra)


def overdue_roll(battle: Battle) -> DueRoll | None:
    """Returns the roll that was left out as the last game turn ended."""
    mission, board = battle.setup.mission, battle.board
    if mission is None or board.outcome.status != "playing":
        return None
    return roll_after(mission, board.scoring, board.clock.game_turn - 1)

"""Where a battle stands in time. Effects expire by it."""

from typing import Literal, NamedTuple

Phase = Literal["movement", "shooting", "assault"]
PHASES: tuple[Phase, ...] = ("movement", "shooting", "assault")


class Clock(NamedTuple):
    tick: int = 0
    """Phases played so far: three to a player turn, six to a game turn."""

    @property
    def phase(self) -> Phase:
        return PHASES[self.tick % 3]

    @property
    def side(self) -> int:
        """Whose turn it is. Side 0 goes first."""
        return self.tick // 3 % 2

    @property
    def game_turn(self) -> int:
        return self.tick // 6 + 1

    def at(self, phase: Phase) -> int:
        """The tick of that phase in this player turn."""
        return self.tick // 3 * 3 + PHASES.index(phase)

    @property
    def end_of_turn(self) -> int:
        return self.at("assault")

    @property
    def end_of_game_turn(self) -> int:
        return self.game_turn * 6 - 1

    def end_of_next_turn(self, side: int) -> int:
        return self.end_of_turn + (6 if side == self.side else 3)

    @property
    def end_of_next_assault(self) -> int:
        return self.end_of_turn + (3 if self.phase == "assault" else 0)

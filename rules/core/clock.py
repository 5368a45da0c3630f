"""The turn and phase of a battle, by which effects expire."""

from typing import Literal, NamedTuple

Phase = Literal["movement", "shooting", "assault"]
PHASES: tuple[Phase, ...] = ("movement", "shooting", "assault")


class Clock(NamedTuple):
    tick: int = 0
    """Phases played so far: three to a player turn, six to a game turn."""
    first: int = 0
    """The side that goes first."""

    @property
    def phase(self) -> Phase:
        return PHASES[self.tick % 3]

    @property
    def side(self) -> int:
        """Whose turn it is."""
        return (self.tick // 3 + self.first) % 2

    @property
    def game_turn(self) -> int:
        return self.tick // 6 + 1

    def moved_to(self, tick: int) -> "Clock":
        """Returns the same battle's clock at another tick."""
        return Clock(tick, self.first)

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

    def end_of(self, lasts: str, side: int) -> int | None:
        """Returns the last tick of an effect of this duration on that side, or None if it never ends."""
        own_next = self.end_of_next_turn(side)
        ends = {"phase": self.tick, "turn": self.end_of_turn, "until_next_turn": own_next - 3}
        return (ends | {"through_next_turn": own_next}).get(lasts)

    @property
    def end_of_next_assault(self) -> int:
        return self.end_of_turn + (3 if self.phase == "assault" else 0)

"""How a battle or a game ended, in the same words wherever it is told."""

from typing import Literal, NamedTuple

from rules.campaign.state import Result

How = Literal["played", "concession", "forfeit", "void"]


class Verdict(NamedTuple):
    points: tuple[int, int]
    winner: int | None
    how: How = "played"

    @classmethod
    def of(cls, result: Result) -> "Verdict":
        if result.how == "forfeit" or result.how == "void":
            return cls(result.points, result.winner, result.how)
        return cls(result.points, result.winner, "concession" if result.conceded else "played")

    @property
    def score(self) -> str:
        """The winner's points first."""
        return "\N{EN DASH}".join(map(str, self.points[::-1] if self.winner else self.points))

    @property
    def by_the_score(self) -> bool:
        """Whether the points alone give this winner, or this draw."""
        first, second = self.points
        return self.winner == (None if first == second else int(second > first))

    def margin(self, joint: str = ", ") -> str:
        """What follows "won": the bare score only where the score is why."""
        if self.how == "played" and self.by_the_score:
            return f"{joint}{self.score}"
        why = " outright" if self.how == "played" else f" by {self.how}"
        return f"{why} (VP {self.score})" if any(self.points) else why

    def in_words(self, sides: tuple[str, str]) -> str:
        """Such as "Red won, 3-1", with no full stop."""
        if self.how == "void":
            return "No result"
        if self.winner is None:
            return "Both forfeited" if self.how == "forfeit" else f"A draw, {self.score}"
        return f"{sides[self.winner]} won{self.margin()}"

"""The exact chances of a short piece of play, found by running the rules every way that it can go."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from itertools import groupby
from math import comb
from typing import Any

from ...attack.questions import Answer, NeedRoll
from ...attack.referee import Referee, Tested
from ...core.clock import Clock
from ...core.dice import FACES, Need
from ...odds.fights.melee import no_dice
from ...rulebook import Rulebook
from ...system.morale import chance_to_pass
from ...system.table_units import Figure, TableUnit

MOST_BRANCHES = 500


class TooManyWays(Exception):
    """Its dice must be rolled."""


class _Brancher(Referee):
    """Takes the given way at each roll, and the first way from there on."""

    def __init__(self, rulebook: Rulebook, clock: Clock, path: list[int]) -> None:
        super().__init__(rulebook, clock, dice=no_dice)
        self.path, self.chance = path, 1.0
        self.widths: list[int] = []

    def _branch(self, chances: Sequence[float]) -> int:
        ways = [way for way, chance in enumerate(chances) if chance > 0]
        if len(self.widths) == len(self.path):
            self.path.append(0)
        way = ways[self.path[len(self.widths)]]
        self.widths.append(len(ways))
        self.chance *= chances[way]
        return way

    def _happens(self, chance: float) -> bool:
        return not self._branch((chance, 1 - chance))

    def roll(self, need: NeedRoll, *, by_server: bool = False) -> Answer:
        raise TooManyWays

    def faces(self, step: str, unit: TableUnit, dice: int, text: str, weapon: str = "") -> tuple[int, ...]:
        if step == "fall_back":  # The distance is in no unit's state.
            return (1,) * dice
        return tuple(FACES[self._branch([1 / 6] * 6)] for _ in range(dice))

    def test(self, step: str, unit: TableUnit, dice: int, need: Need, *words: Any, **more: Any) -> Tested:
        if dice > 1 or more.get("also"):
            raise TooManyWays
        return Tested([self._happens(need.chance) for _ in range(dice)])

    def passing(self, step: str, figures: list[Figure], need: Need, why: str, rule: str) -> list[Figure]:
        passed, chance = [], need.chance
        for _, alike in groupby(figures, lambda figure: (id(figure.model), figure.wounds)):
            dice = len(lot := list(alike))
            counts = [comb(dice, n) * chance**n * (1 - chance) ** (dice - n) for n in range(dice + 1)]
            passed += lot[: self._branch(counts)]
        return passed

    def at_or_under(self, question: NeedRoll, leadership: int) -> bool:
        return self._happens(chance_to_pass(leadership, question.dice - 2))

    def at_random(self, unit: TableUnit, among: int, text: str, weapon: str) -> int:
        return self._branch([1 / among] * among)


def chances_of(play: Callable[[Referee], int], rulebook: Rulebook, clock: Clock) -> dict[int, float]:
    """Returns the chance of each thing that `play` returns. Raises TooManyWays."""
    path: list[int] = []
    ends: dict[int, float] = defaultdict(float)
    for _ in range(MOST_BRANCHES):
        brancher = _Brancher(rulebook, clock, path)
        end = play(brancher)
        ends[end] += brancher.chance
        while path and path[-1] + 1 == brancher.widths[len(path) - 1]:
            path.pop()
        if not path:
            return ends
        path[-1] += 1
    raise TooManyWays

"""What the odds need of a target, be it vehicles or other models: its states, and how a volley moves them."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from ..attack.needs import Needed, to_hit
from ..attack.volley import Engagement, Volley
from ..core.dice import Need
from ..rulebook import Rulebook
from ..system.squads import Squad
from .chain import Budget, Chances, Places
from .rolls import totals, volley_hits

Aim = tuple[Needed | None, ...]
"""What each of a volley's pools needs to hit."""


class Played(NamedTuple):
    """After a volley. The means are summed over the rows' states in which there was still a target."""

    mass: Chances
    hits: float
    wounds: float
    unsaved: float


class Target(ABC):
    """`mass` is a row of chances for each case being followed, with a column for each state."""

    def __init__(self, engagement: Engagement, rulebook: Rulebook, budget: Budget) -> None:
        self.squad = engagement.target
        self.exposure = engagement.exposure
        self.living = self.squad.living
        self.rulebook = rulebook
        self.budget = budget

    @abstractmethod
    def start(self) -> Chances:
        """The target as it stands."""

    @abstractmethod
    def losses(self) -> tuple[Places, Places]:
        """The models and the wounds that each state has lost."""

    @abstractmethod
    def standing(self, mass: Chances) -> float:
        """The chance, in the first row, that anything is left to hit."""

    @abstractmethod
    def _play(self, mass: Chances, volley: Volley, hits: Chances | None) -> Played: ...

    def play(self, mass: Chances, volley: Volley, hits: Chances | None = None) -> Played:
        """`hits` stands in for the roll to hit, where the caller has had to split it into cases."""
        if not volley.strength_dice.dice:
            return self._play(mass, volley, hits)
        cases = [(self._play(mass, v, hits), chance) for v, chance in by_strength(volley, self.rulebook)]
        after = cases[-1][0].mass * 0
        for case, chance in cases:
            after[:, : case.mass.shape[1]] += case.mass * chance
        return Played(
            after,
            sum(case.hits * chance for case, chance in cases),
            sum(case.wounds * chance for case, chance in cases),
            sum(case.unsaved * chance for case, chance in cases),
        )

    def after(self, volleys: Iterable[Volley]) -> Chances:
        """Returns the chance of each state once all of these volleys have been played."""
        mass = self.start()[:1]
        for volley in volleys:
            mass = self.play(mass, volley).mass
        chances: Chances = mass[0]
        return chances

    def _hits(self, volley: Volley, aim: Aim) -> Chances:
        return volley_hits(volley, needs_in(aim), self.budget)


def aim_at(volley: Volley, squad: Squad) -> Aim:
    known: dict[tuple[object, ...], Needed | None] = {}
    keys = [(shots.aim, shots.skill, shots.reroll, shots.why, shots.change) for shots in volley.shots]
    for key, shots in zip(keys, volley.shots, strict=True):
        if key not in known:
            known[key] = to_hit(volley, shots, squad)
    return tuple(known[key] for key in keys)


def needs_in(aim: Aim) -> list[Need | None]:
    return [needed.need if needed else None for needed in aim]


def by_strength(volley: Volley, rulebook: Rulebook) -> Iterator[tuple[Volley, float]]:
    cases: dict[Volley, float] = {}
    for rolled, chance in totals(volley.strength_dice):
        fixed = volley.with_rolled_strength(rolled, rulebook)
        cases[fixed] = cases.get(fixed, 0) + chance
    return iter(cases.items())

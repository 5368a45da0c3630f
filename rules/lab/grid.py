"""What a matrix and a sweep share: a grid of attacks, each with exact figures or the reason it has none."""

import math
from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Iterable
from itertools import product
from typing import Any, NamedTuple

from ..errors import BadInput, Refusal
from ..odds.chain import TooLarge
from ..odds.exact import Odds
from .figures import figure

CELLS_A_CHUNK = 10
MODELS, WOUNDS = "Models removed", "Wounds removed"


class Gap(NamedTuple):
    """Why there is no figure."""

    brief: str
    """Fits in a cell."""
    why: str


class Cell(NamedTuple):
    values: list[float | Gap]
    """One for each measure."""
    not_automated: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()


class Grid(ABC):
    """A tally is a list of cells in reading order, so a partial one is the first rows."""

    is_exact = True
    title: str
    headings: list[str]
    axes: list[list[str]]
    """The labels along each heading."""
    measures: tuple[str, ...]
    notes: list[str]

    @abstractmethod
    def cell(self, *places: int) -> Cell:
        """May raise what an attack that cannot be made raises."""

    def gap(self, brief: str, why: str) -> Cell:
        return Cell([Gap(brief, why)] * len(self.measures))

    def chunk_count(self) -> int:
        return math.ceil(math.prod(map(len, self.axes)) / CELLS_A_CHUNK)

    def run(self, index: int) -> list[Any]:
        places = list(product(*(range(len(axis)) for axis in self.axes)))
        return [self._stored(place) for place in places[index * CELLS_A_CHUNK :][:CELLS_A_CHUNK]]

    def _stored(self, places: tuple[int, ...]) -> list[Any]:
        try:
            cell = self.cell(*places)
        except TooLarge:
            cell = self.gap("too large", "The attack has too many shots or models for exact odds.")
        except (BadInput, Refusal) as error:
            why = error.message.removesuffix(".")
            cell = self.gap("not possible", f"{why[:1].upper()}{why[1:]}.")
        values = [list(value) if isinstance(value, Gap) else value for value in cell.values]
        return [values, list(cell.not_automated), list(cell.notes)]

    def merge(self, tally: list[Any], output: list[Any]) -> list[Any]:
        return tally + output

    def summarise(self, tally: list[Any]) -> dict[str, Any]:
        figures = []
        for labels, (values, _, _) in zip(product(*self.axes), tally, strict=False):
            for measure, value in zip(self.measures, values, strict=True):
                if isinstance(value, list):
                    figures.append(figure(labels, measure, None) | Gap(*value)._asdict())
                else:
                    figures.append(figure(labels, measure, value))
        return {
            "headings": self.headings,
            "axes": self.axes,
            "figures": figures,
            "notes": list(dict.fromkeys([*self.notes, *(note for cell in tally for note in cell[2])])),
            "not_automated": sorted({rule for cell in tally for rule in cell[1]}),
        }


def losses(odds: Odds) -> list[float | Gap]:
    return [odds.mean_casualties, odds.mean_wounds]


def told_apart(names: Iterable[str]) -> list[str]:
    """A second "Rhino" is "Rhino (2)"."""
    given, labels = list(names), []
    taken, copies = set(given), Counter[str]()
    for name in given:
        copies[name] += 1
        while copies[name] > 1 and f"{name} ({copies[name]})" in taken:
            copies[name] += 1
        labels.append(name if copies[name] == 1 else f"{name} ({copies[name]})")
    return labels

"""What every study shares: how it is cut into chunks, and the figures in which it answers."""

from collections.abc import Iterable, Sequence
from typing import Any, Protocol

Figure = dict[str, Any]
CHANCE = "Chance"
"""A measure that starts so is from 0 to 1."""


class Work(Protocol):
    """A long sum, cut into chunks. Whatever it returns must survive a trip through JSON."""

    def chunk_count(self) -> int:
        """At least one."""

    def run(self, index: int) -> Any:
        """A chunk's output, which depends on nothing but the inputs and `index`: it may be run twice."""

    def merge(self, tally: Any, output: Any) -> Any:
        """Called in order of index, whoever finished first. The first tally is chunk 0's output."""

    def summarise(self, tally: Any) -> dict[str, Any]:
        """The result, or the result so far."""


class Study(Work, Protocol):
    """Built from plain inputs, or BadInput.

    Its result has `headings`, `figures`, `notes` and `not_automated`, and `trials` and `seed` unless exact.
    """

    @property
    def title(self) -> str: ...

    @property
    def is_exact(self) -> bool:
        """It draws nothing at random."""


def figure(
    labels: Iterable[str], measure: str, value: float | None, interval: Sequence[float] | None = None
) -> Figure:
    """Labels and measure together name it, whatever the ruleset. The interval is of 95%."""
    return {
        "labels": list(labels),
        "measure": measure,
        "value": None if value is None else float(value),
        "interval": None if interval is None else [float(end) for end in interval],
    }


def result_of(study: Study) -> dict[str, Any]:
    """The whole study, in this process."""
    tally = study.run(0)
    for index in range(1, study.chunk_count()):
        tally = study.merge(tally, study.run(index))
    return study.summarise(tally)

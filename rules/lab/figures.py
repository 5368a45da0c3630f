"""What every study shares: how it is cut into chunks, and the figures in which it answers."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, Protocol

from ..errors import BadInput
from ..reading import read_ruleset
from ..ruleset import Ruleset

Figure = dict[str, Any]
CHANCE = "Chance"
"""A measure that starts so is from 0 to 1."""


class Study(Protocol):
    """Built from plain inputs, or BadInput. Outputs and tallies must survive a trip through JSON."""

    @property
    def title(self) -> str: ...

    @property
    def is_exact(self) -> bool:
        """It draws nothing at random."""

    def chunk_count(self) -> int: ...

    def run(self, index: int) -> Any: ...

    def merge(self, tally: Any, output: Any) -> Any: ...

    def summarise(self, tally: Any) -> dict[str, Any]:
        """At least `headings`, `figures`, `notes` and `not_automated`; `trials` and `seed` unless exact."""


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


def ruleset_in(inputs: Mapping[str, Any], key: str = "ruleset") -> Ruleset:
    """The standard rules unless the inputs say otherwise."""
    try:
        return read_ruleset({} if inputs.get(key) is None else inputs[key])
    except BadInput as error:
        raise error.inside(key) from None


def result_of(study: Study) -> dict[str, Any]:
    """The whole study, in this process."""
    tally = study.run(0)
    for index in range(1, study.chunk_count()):
        tally = study.merge(tally, study.run(index))
    return study.summarise(tally)

"""What each kind of job computes. A new kind is a class like `Simulation`, and an entry in `KINDS`."""

from collections.abc import Callable
from functools import lru_cache
from typing import Any, Protocol

import msgspec

from rules.odds.simulation import Simulation
from rules.scenario import read_scenario

from .leagues.audit_work import CampaignAudit


class Work(Protocol):
    """Built from a job's frozen inputs. Whatever it returns must survive a trip through JSON."""

    def chunk_count(self) -> int:
        """At least one."""

    def run(self, index: int) -> Any:
        """A chunk's output, which depends on nothing but the inputs and `index`: it may be run twice."""

    def merge(self, tally: Any, output: Any) -> Any:
        """Called in order of index, whoever finished first. The first tally is chunk 0's output."""

    def summarise(self, tally: Any) -> dict[str, Any]:
        """The result, or the result so far."""


def _simulation(inputs: dict[str, Any]) -> Work:
    return Simulation(read_scenario(inputs["scenario"]), inputs["trials"], inputs["seed"])


def _study(question: dict[str, Any]) -> Work:
    from .studies import build  # Which starts jobs, and so imports this module.

    return build(question["inputs"])


# The keys are stored in job rows.
KINDS: dict[str, Callable[[dict[str, Any]], Work]] = {
    "simulation": _simulation,
    "audit": CampaignAudit,
    "study": _study,
}


@lru_cache(maxsize=8)
def work_of(kind: str, inputs: str) -> Work:
    return KINDS[kind](msgspec.json.decode(inputs))


def as_text(data: Any) -> str:
    return msgspec.json.encode(data).decode()

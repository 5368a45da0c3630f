"""What each kind of job computes. A new kind is a class of `Work`, and an entry in `KINDS`."""

from collections.abc import Callable
from functools import lru_cache
from typing import Any

import msgspec

from rules.lab.figures import Work
from rules.odds.simulation import Simulation
from rules.scenario import read_scenario

from ..campaigns.audit_work import CampaignAudit, LongBattleAudit
from . import study_kinds


def _simulation(inputs: dict[str, Any]) -> Work:
    return Simulation(read_scenario(inputs["scenario"]), inputs["trials"], inputs["seed"])


def _study(question: dict[str, Any]) -> Work:
    return study_kinds.build(question["inputs"])


# The keys are stored in job rows.
KINDS: dict[str, Callable[[dict[str, Any]], Work]] = {
    "simulation": _simulation,
    "audit": CampaignAudit,
    "battle_audit": LongBattleAudit,
    "study": _study,
}


@lru_cache(maxsize=8)
def work_of(kind: str, inputs: str) -> Work:
    return KINDS[kind](msgspec.json.decode(inputs))

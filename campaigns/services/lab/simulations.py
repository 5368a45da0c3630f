"""Monte Carlo on the workers. Once started, a simulation is a job like any other."""

import secrets
from typing import Any

from campaigns.models import User
from campaigns.models.job import Job
from rules.odds import simulation
from rules.odds.wording import title_of
from rules.scenario import Scenario, scenario_data

from . import jobs

KIND = "simulation"
DEFAULT_TRIALS = 1_000_000


def new_seed() -> int:
    """Short enough to read out and type again."""
    return secrets.randbelow(1_000_000)


def start(user: User, scenario: Scenario, trials: int, seed: int | None = None) -> Job:
    if seed is None:
        seed = new_seed()
    simulation.check(scenario, trials, seed)
    inputs: dict[str, Any] = {"scenario": scenario_data(scenario), "trials": trials, "seed": seed}
    return jobs.submit(user, KIND, title_of(scenario), inputs)

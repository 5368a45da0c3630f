"""Scenarios for the tests of jobs, and a worker that runs in the test's own process."""

import json

from campaigns.jobs.shifts import work_a_shift
from campaigns.rosters.starters import STARTERS
from campaigns.services.lab.job_kinds import work_of
from rules.odds.simulation import chunk_count, simulate
from rules.reading import unit_data
from rules.scenario import read_scenario

UNITS = {"attacker": "ashen-wardens", "target": "marrow-reach-compact"}
SIDES = {side: unit_data(STARTERS[slug].units[0]) for side, slug in UNITS.items()}
VOLLEY = SIDES | {"attack": {"kind": "shoot", "range": 12}}
FIREFIGHT = SIDES | {"attack": {"kind": "firefight", "range": 18, "rounds": 5}}


def trials_for(scenario, chunks):
    """Enough trials to make at least that many chunks."""
    trials = 1001
    while chunk_count(read_scenario(scenario), trials) < chunks:
        trials += trials // 4
    return trials


def in_process(scenario, trials, seed):
    return json.loads(json.dumps(simulate(read_scenario(scenario), trials, seed)))


def finish_all():
    while work_a_shift("test", work_of):
        pass

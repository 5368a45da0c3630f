"""Monte Carlo, in chunks that have their own seeds and give whole numbers.

So a seed gives the same result, bit for bit, in whatever order and on however many workers the chunks run.
"""

from collections.abc import Callable
from functools import lru_cache
from typing import Any, NamedTuple

import msgspec
import numpy as np

from ..errors import BadInput
from ..scenario import Scenario
from .chain import TooLarge
from .fights.melee import Flight
from .fights.melee_tables import melee_tables
from .fights.tables import Tables, attack_tables, firefight_tables
from .fights.trials import Counts, drawn, draws_a_turn, openings, resolver_cost, rolled, turns_of
from .intervals import mean_interval, mean_of, share_interval
from .randomness import bits_for
from .situation_notes import situation_notes
from .wording import unusable_weapons

MAX_TRIALS = 1_000_000_000
MAX_ROLLED_TRIALS = 1_000_000
"""Where every die has to be rolled. Large units get fewer."""
MAX_SEED = 2**63 - 1
DRAWS_PER_CHUNK = 20_000_000
ROLLED_CHUNK_COST = 500_000
MAX_ROLLED_COST = 3_600_000_000
"""About an hour, in the units of `resolver_cost`."""
ROLLED_NOTE = "These units are too complex for the quick method, so every die was rolled."
_FIGHT_TABLES = {"firefight": firefight_tables, "melee": melee_tables}


class _Method(NamedTuple):
    tables: Tables | None
    chunk: int
    limit: int


def _method(scenario: Scenario) -> _Method:
    # A ruleset holds dicts, so a scenario cannot be a key itself.
    return _method_for(msgspec.json.encode(scenario))


@lru_cache(maxsize=4)
def _method_for(encoded: bytes) -> _Method:
    scenario = msgspec.json.decode(encoded, type=Scenario)
    cost = resolver_cost(scenario)
    try:
        tables = _FIGHT_TABLES.get(scenario.attack.kind, attack_tables)(scenario)
        return _Method(tables, DRAWS_PER_CHUNK // (draws_a_turn(scenario) * turns_of(scenario)), MAX_TRIALS)
    except TooLarge:
        limit = max(1, min(MAX_ROLLED_TRIALS, MAX_ROLLED_COST // cost))
        return _Method(None, max(1, ROLLED_CHUNK_COST // cost), limit)


def check(scenario: Scenario, trials: int, seed: int) -> None:
    """Raises BadInput unless this simulation can be run."""
    for name, value, least, most in (("trials", trials, 1, MAX_TRIALS), ("seed", seed, 0, MAX_SEED)):
        if type(value) is not int or not least <= value <= most:
            raise BadInput(name, f"must be a whole number from {least} to {most:,}")
    if trials > (limit := _method(scenario).limit):
        cause = "these units are too complex for the quick method, so every die has to be rolled"
        raise BadInput("trials", f"is past the limit of {limit:,} for this scenario: {cause}")


def usual_trials(scenario: Scenario) -> int:
    """Returns as many trials as take a few seconds at most."""
    tables, chunk, limit = _method(scenario)
    return 1_000_000 if tables else min(limit, int(float(f"{40 * chunk:.0e}")))


def chunk_count(scenario: Scenario, trials: int) -> int:
    return -(-trials // _method(scenario).chunk)


def run_chunk(scenario: Scenario, trials: int, seed: int, index: int) -> Counts:
    """The counts of one chunk, from 0, of a simulation of `trials` in all."""
    tables, chunk, _ = _method(scenario)
    if not 0 <= index * chunk < trials:
        raise IndexError(f"a simulation of {trials:,} trials has no chunk {index}")
    size = min(chunk, trials - index * chunk)
    bits = bits_for(seed, index)
    return drawn(scenario, tables, size, bits) if tables else rolled(scenario, size, bits)


def merge(a: Counts, b: Counts) -> Counts:
    """The counts of both. An empty dict is no trials."""
    return {key: np.add(a.get(key, 0), b.get(key, 0)).tolist() for key in a | b}


def summarise(scenario: Scenario, counts: Counts, seed: int) -> dict[str, Any]:
    """The result of the trials counted so far, of which there is at least one."""
    result, intervals = (_fights if scenario.attack.is_fight else _attacks)(counts)
    engagements, exact = openings(scenario), _method(scenario).tables is not None
    notes = [note for engagement in engagements for note in engagement.notes] + [ROLLED_NOTE] * (not exact)
    notes += unusable_weapons([scenario.attacker, scenario.target][: len(engagements)])
    notes += scenario.override_notes + situation_notes(scenario, engagements[0])
    return result | {
        "trials": counts["trials"],
        "seed": seed,
        "intervals": intervals,
        "method": "tables" if exact else "resolver",
        "not_automated": list(dict.fromkeys(rule for e in engagements for rule in e.not_automated)),
        "notes": list(dict.fromkeys(notes)),
    }


def _attacks(counts: Counts) -> tuple[dict[str, Any], dict[str, Any]]:
    trials = counts["trials"]
    result: dict[str, Any] = {}
    intervals: dict[str, Any] = {}
    for key in ("casualties", "wounds"):
        result[key] = [count / trials for count in counts[key]]
        intervals[key] = [share_interval(count, trials) for count in counts[key]]
        result[f"mean_{key}"], intervals[f"mean_{key}"] = mean_of(counts[key]), mean_interval(counts[key])
    return result, intervals


def _fights(counts: Counts) -> tuple[dict[str, Any], dict[str, Any]]:
    trials = counts["trials"]
    ends = {key: counts[key] for key in ("attacker_wins", "target_wins")}
    ends |= {"undecided": trials - sum(ends.values()), "both_wiped_out": counts["both_wiped_out"]}
    if "flight" in counts:
        ends |= {flight.name.lower(): counts["flight"][flight] for flight in Flight if flight}
    result: dict[str, Any] = {key: count / trials for key, count in ends.items()}
    intervals: dict[str, Any] = {key: share_interval(count, trials) for key, count in ends.items()}
    sides = ("attacker", "target")
    result["survivors"] = {side: list(map(mean_of, counts[side])) for side in sides}
    intervals["survivors"] = {side: list(map(mean_interval, counts[side])) for side in sides}
    result["models_left"] = {side: [count / trials for count in counts[side][-1]] for side in sides}
    return result, intervals


class Simulation:
    """A scenario's trials as the `Work` of a job or a study."""

    def __init__(self, scenario: Scenario, trials: int, seed: int) -> None:
        self.scenario, self.trials, self.seed = scenario, trials, seed

    def chunk_count(self) -> int:
        return chunk_count(self.scenario, self.trials)

    def run(self, index: int) -> Any:
        return run_chunk(self.scenario, self.trials, self.seed, index)

    def merge(self, tally: Any, output: Any) -> Any:
        return merge(tally, output)

    def summarise(self, tally: Any) -> dict[str, Any]:
        return summarise(self.scenario, tally, self.seed)


def simulate(
    scenario: Scenario, trials: int, seed: int, on_progress: Callable[[int], None] | None = None
) -> dict[str, Any]:
    """Every chunk, in this process. `on_progress` is told the trials done so far."""
    check(scenario, trials, seed)
    counts: Counts = {}
    for index in range(chunk_count(scenario, trials)):
        counts = merge(counts, run_chunk(scenario, trials, seed, index))
        if on_progress:
            on_progress(counts["trials"])
    return summarise(scenario, counts, seed)

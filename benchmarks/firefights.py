"""20 million five-turn firefights of 10 against 10, beside NumPy rolling every die and beside the resolver.

Give another number of trials as the argument. The baselines run fewer, and their times are scaled up.
"""

import sys
import time
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rules.odds.fights.trials import rolled
from rules.odds.simulation import simulate
from rules.scenario import read_scenario

from .scenarios import FIREFIGHT, MODELS, TURNS
from .timing import forget, machine, report

TRIALS, NUMPY_TRIALS, RESOLVER_TRIALS = 20_000_000, 1_000_000, 1000
BLOCK = 16_384
"""Trials that are rolled together: few enough to stay in the processor's cache."""
Small = NDArray[np.uint8]


def _every_die(trials: int, rng: np.random.Generator) -> NDArray[np.intp]:
    """How many trials leave [side, turn] with each number of models. Written for this one firefight."""

    def d6(*shape: int) -> Small:
        return rng.integers(1, 7, shape, dtype=np.uint8)

    def passes(dice: Small, need: Small | int) -> Small:
        most = int(dice.max())
        in_hand = np.arange(most, dtype=np.uint8)[:, None] < dice
        passed: Small = ((d6(most, len(dice)) >= need) & in_hand).view(np.uint8).sum(axis=0, dtype=np.uint8)
        return passed

    counts = np.zeros((2, TURNS, MODELS + 1), dtype=np.intp)
    for start in range(0, trials, BLOCK):
        size = min(BLOCK, trials - start)
        left, fleeing = np.full((2, size), MODELS, dtype=np.uint8), np.zeros((2, size), dtype=np.bool_)
        for turn in range(TURNS):
            for firer, target in ((0, 1), (1, 0)):
                # A unit that was falling back snap fires, even if it now regroups.
                hits = passes(2 * left[firer], np.where(fleeing[firer], np.uint8(6), np.uint8(3)))
                fleeing[firer] &= d6(size) + d6(size) > np.where(4 * left[firer] < MODELS, 2, 8)
                wounds = passes(hits, 4)
                lost = np.minimum(wounds - passes(wounds, 4), left[target])
                fleeing[target] |= (4 * lost >= left[target]) & (d6(size) + d6(size) > 8)
                left[target] -= lost
            for side in (0, 1):
                counts[side, turn] += np.bincount(left[side], minlength=MODELS + 1)
    return counts


def _timed(work: Callable[[], Any]) -> tuple[Any, float]:
    forget()
    start = time.process_time()
    return work(), time.process_time() - start


def _disagreement(ours: dict[str, Any], counts: Any) -> float:
    """The widest gap between two means of survivors, over both sides and every turn, in standard errors."""
    counts, models = np.asarray(counts), np.arange(MODELS + 1)
    trials = counts[0, 0].sum()
    means = counts @ models / trials
    variances = counts @ models**2 / trials - means**2
    gaps = abs(means - [ours["survivors"]["attacker"], ours["survivors"]["target"]])
    return float((gaps / np.sqrt(variances * (1 / trials + 1 / ours["trials"]))).max())


def main(arguments: list[str]) -> int:
    print(machine())
    trials, scenario = int(arguments[0]) if arguments else TRIALS, read_scenario(FIREFIGHT)
    ours, taken = _timed(lambda: simulate(scenario, trials, 1))
    report(f"{trials:,} firefights, tables included", taken, "s")

    def resolver() -> list[Any]:
        counts = rolled(scenario, RESOLVER_TRIALS, np.random.PCG64(3))
        return [counts["attacker"], counts["target"]]

    met = []
    for name, fewer, work, target in (
        ("NumPy", NUMPY_TRIALS, lambda: _every_die(NUMPY_TRIALS, np.random.default_rng(2)), 5),
        ("The resolver", RESOLVER_TRIALS, resolver, 1000),
    ):
        counts, theirs = _timed(work)
        scaled = theirs * trials / fewer
        report(f"{name}, scaled up from {fewer:,} trials", scaled, "s")
        met.append(report("  We are faster by", scaled / taken, "x", at_least=target))
        met.append(report("  Mean survivors differ by", _disagreement(ours, counts), "errors", at_most=4))
    return 0 if all(met) else 1


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))

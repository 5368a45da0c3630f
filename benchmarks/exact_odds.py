"""The exact odds of two attacks, beside icepool. It needs the `bench` extra.

We start from a parsed scenario and give everything that the calculator shows. icepool is handed the numbers
needed, and gives only the wounds lost.
"""

import sys
import time
from collections.abc import Callable
from functools import partial

from icepool import Die, d6
from icepool.evaluator import SumEvaluator

from rules.odds.exact import scenario_odds
from rules.scenario import read_scenario

from .scenarios import MIXED_UNIT, TWO_WOUNDS, Data
from .timing import forget, machine, report

REPEATS = 100
SAVES = [4] * 5 + [2] * 2 + [5] * 3
"""What each model of the mixed unit needs against a boltgun, nearest first."""


def _unsaved(save: int) -> Die[bool]:
    return ((d6 >= 3) & (d6 >= 4) & (d6 < save)).simplify()


def _mixed_unit() -> Die[int]:
    unsaved = {save: _unsaved(save) for save in set(SAVES)}
    step = {lost: unsaved[save].if_else(lost + 1, lost) for lost, save in enumerate(SAVES)}
    return Die([0]).map(step, repeat=20)


def _mixed_unit_by_hand() -> Die[int]:
    """With each shot's ways out of 18 worked out beforehand."""
    step = {lost: Die({lost + 1: save - 1, lost: 19 - save}) for lost, save in enumerate(SAVES)}
    return Die([0]).map(step, repeat=20)


def _two_wounds() -> Die[int]:
    """A pool is quicker here than `100 @ die`. The evaluator is new, as the shared one keeps its answers."""
    return SumEvaluator().evaluate(_unsaved(4).pool(100)).clip(0, 20)


def _two_wounds_by_hand() -> Die[int]:
    """Doubling, and dropping at each step the wounds that nobody is left to take."""
    twenty = 4 @ (5 @ Die({0: 5, 1: 1}))
    forty = (twenty + twenty).clip(0, 20)
    return ((forty + forty).clip(0, 20) + twenty).clip(0, 20)


def _once(work: Callable[[], object]) -> float:
    start = time.process_time()
    work()
    return time.process_time() - start


def compare(name: str, data: Data, expert: Callable[[], Die[int]], by_hand: Callable[[], Die[int]]) -> bool:
    runs = []
    for _ in range(REPEATS):  # In turns, so that a busy moment slows every side alike.
        forget()
        odds = partial(scenario_odds, read_scenario(data))
        runs.append([_once(work) for work in (odds, odds, expert, by_hand)])
    cold, warm, theirs, tuned = map(min, zip(*runs, strict=True))
    gap = max(
        abs(chance - die.probability(lost))
        for die in (expert(), by_hand())
        for lost, chance in enumerate(odds().wounds)
    )
    report(name, 1000 * cold, "ms")
    report("  icepool", 1000 * theirs, "ms")
    fast = report("  We are faster by", theirs / cold, "x", at_least=4)
    report("  The same, with our tables of single dice kept", theirs / warm, "x")
    report("  Beside icepool tuned by hand for this attack", tuned / cold, "x")
    print(f"  The chances differ by {gap:.1e}  (at most 1e-12: {'met' if gap <= 1e-12 else 'MISSED'})")
    return fast and gap <= 1e-12


def main() -> int:
    print(machine())
    met = [
        compare("20 shots into a mixed unit", MIXED_UNIT, _mixed_unit, _mixed_unit_by_hand),
        compare("100 shots into ten two-wound models", TWO_WOUNDS, _two_wounds, _two_wounds_by_hand),
    ]
    return 0 if all(met) else 1


if __name__ == "__main__":
    sys.exit(main())

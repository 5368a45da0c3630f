"""The peak memory of 100 million firefights against 10 million, each in a process of its own.

Give another number of trials as the argument for a quicker run.
"""

import subprocess
import sys

from rules.odds.simulation import simulate
from rules.scenario import read_scenario

from .scenarios import FIREFIGHT
from .timing import machine, peak_megabytes, report

TRIALS = 100_000_000


def _peak(trials: int) -> float:
    command = [sys.executable, "-m", "benchmarks.memory", "--run", str(trials)]
    peak = float(subprocess.check_output(command))
    report(f"Peak memory of {trials:,} trials", peak, "MB")
    return peak


def main(arguments: list[str]) -> int:
    if arguments[:1] == ["--run"]:
        simulate(read_scenario(FIREFIGHT), int(arguments[1]), 1)
        print(peak_megabytes())
        return 0
    print(machine())
    trials = int(arguments[0]) if arguments else TRIALS
    tenth, full = _peak(trials // 10), _peak(trials)
    return 0 if report("Ten times the trials take", full / tenth, "x", at_most=1.1) else 1


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))

"""Army against army, beside rolling every die: `python -m benchmarks.army_fights ROSTER ROSTER`."""

import argparse
import sys
from math import hypot
from pathlib import Path
from typing import Any

from rules.lab.armies import SIDES, ArmyFight
from rules.lab.army_fight.drawn import Drawn
from rules.lab.army_fight.rolled import Rolled
from rules.lab.figures import Figure, result_of
from rules.odds.intervals import Z
from rules.reading import army_data

from .armies import read_roster
from .timing import forget, machine, report, seconds

FIGHTS: dict[str, tuple[dict[str, Any], int]] = {
    'Shooting at 12"': ({}, 50),
    'With assault, from 24"': ({"assault": True, "range": 24}, 20),
}


def _timed(inputs: dict[str, Any], roller: type[Rolled]) -> tuple[float, list[Figure]]:
    """Returns trials a second, with the set-up included, and the figures."""
    figures: list[Figure] = []
    forget()
    taken = seconds(lambda: figures.extend(result_of(ArmyFight(inputs, roller))["figures"]), repeats=1)
    return inputs["trials"] / taken, figures


def _errors_apart(one: Figure, other: Figure) -> float:
    error = hypot(*((f["interval"][1] - f["interval"][0]) / (2 * Z) for f in (one, other)))
    return float(abs(one["value"] - other["value"]) / error) if error else 0.0


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rosters", type=Path, nargs=2, metavar="ROSTER")
    parser.add_argument("--trials", type=int, default=100_000)
    parser.add_argument("--rolled", type=int, default=2000, help="trials in which every die is rolled")
    args, met = parser.parse_args(), []
    armies = {side: army_data(read_roster(path)) for side, path in zip(SIDES, args.rosters, strict=True)}
    print(machine())
    for name, (options, target) in FIGHTS.items():
        fast, drawn = _timed(armies | options | {"trials": args.trials}, Drawn)
        slow, rolled = _timed(armies | options | {"trials": args.rolled}, Rolled)
        apart = [_errors_apart(*pair) for pair in zip(drawn, rolled, strict=True) if pair[0]["interval"]]
        print(name)
        report("  From tables", fast, "trials a second")
        report("  Rolling every die", slow, "trials a second")
        met.append(report("  Faster by", fast / slow, "x", at_least=target))
        met.append(
            report(f"  Furthest apart of {len(apart)} figures", max(apart), "standard errors", at_most=4)
        )
    return 0 if all(met) else 1


if __name__ == "__main__":
    sys.exit(main())

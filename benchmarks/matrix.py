"""A matchup matrix of 20 units by 20, from its inputs to its figures: `python -m benchmarks.matrix`."""

import sys
from functools import partial
from itertools import cycle, islice
from typing import Any

from msgspec.structs import replace

from campaigns.rosters.starters import STARTERS
from rules.lab.figures import result_of
from rules.lab.matrix import Matrix
from rules.lab.variables import resized
from rules.reading import army_data

from .timing import machine, report, seconds

UNITS = 20


def armies() -> list[dict[str, Any]]:
    """The starters, made up to 20 with larger copies of their units, so that no two cells are alike."""
    filled = []
    for army in STARTERS.values():
        more = [resized(unit, unit.size + 2) for unit in islice(cycle(army.units), UNITS - len(army.units))]
        filled.append(army_data(replace(army, units=(*army.units, *more))))
    return filled


def figures(inputs: dict[str, Any]) -> dict[str, Any]:
    return result_of(Matrix(inputs))


def main() -> int:
    print(machine())
    attackers, targets = armies()[:2]
    results = []
    for label, kind in (("shooting at 12 inches", "shoot"), ("on the charge", "strike")):
        inputs = {"attackers": attackers, "targets": targets, "attack": {"kind": kind}}
        results.append(report(f"20 by 20, {label}", seconds(partial(figures, inputs)), "s", at_most=1))
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())

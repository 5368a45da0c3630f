"""How well suggested costs do on real lists, and how fast: `python -m benchmarks.costs ROSTER...`."""

import argparse
import math
import statistics
import sys
from collections.abc import Sequence
from itertools import combinations, count, islice
from pathlib import Path
from typing import Any

import numpy as np
from msgspec.structs import replace

from rules.core.profiles import Army, Unit
from rules.core.ruleset import STANDARD, Ruleset
from rules.errors import BadInput
from rules.lab.costs import Costs
from rules.lab.figures import result_of
from rules.lab.values.encounters import ENCOUNTERS, Encounter
from rules.lab.values.field import field_of, in_order, meetings_of, value_of
from rules.lab.values.means import UNDER_MARKER, Valuer
from rules.odds import scenario_odds
from rules.reading import army_data
from rules.scenario import Attack, Scenario
from rules.system.systems import STOCK
from rules.system.table_units import fresh_wounds

from .armies import read_roster
from .timing import forget, machine, report, seconds

TIMED_UNITS = 100


def _costed(units: Sequence[Unit]) -> list[dict[str, Any]]:
    army = army_data(Army(name="Field", units=tuple(units)))
    rows: list[dict[str, Any]] = result_of(Costs({"kind": "costs", "armies": [army]}))["units"]
    return rows


def _spearman(ones: Sequence[float], others: Sequence[float]) -> float:
    ranks = [[sum(x < one for x in xs) + xs.count(one) / 2 for one in xs] for xs in (ones, others)]
    return float(np.corrcoef(ranks)[0, 1])


def _attack(encounter: Encounter, target: Unit, ruleset: Ruleset) -> Attack:
    if encounter.inches is None:
        return Attack(kind="strike", charged=encounter.charged, moved=encounter.charged)
    cover = encounter.cover(ruleset)
    return Attack(
        kind="shoot",
        range=encounter.inches,
        visual_cover=cover.visual,
        protective_cover=cover.protective,
        facing=encounter.facing,
        under_marker=1 if target.is_vehicle else min(UNDER_MARKER, target.size),
    )


def _exact_loss(attacker: Unit, target: Unit, ruleset: Ruleset) -> float:
    """Returns the share of the target's wounds or hull points that an attack takes, by exact odds."""
    lost = 0.0
    for encounter in ENCOUNTERS:
        attack = _attack(encounter, target, ruleset)
        try:
            odds = scenario_odds(Scenario(attacker=attacker, target=target, attack=attack, ruleset=ruleset))
        except BadInput:
            continue  # Nothing charges a flyer.
        lost += encounter.weight * (odds.mean_wounds - odds.mean_returned)
    return lost / sum(fresh_wounds(target))


def _drifts(field: Sequence[Unit], held_out: Sequence[Unit]) -> list[tuple[float, float]]:
    """Returns each pair's drift at published costs, and at costs that were made against the field alone.

    A pair's exchange rate is the points that one removes per point spent, over the same for the other.
    Its drift is how far the logarithm of that lies from where stock rules and published costs put it.
    """
    enemies, valuers = field_of(field), (Valuer(STANDARD), Valuer(STOCK))
    scales = {}
    for unit in held_out:
        now, stock = (value_of(meetings_of(valuer, unit, enemies)).value for valuer in valuers)
        scales[unit] = now / stock if now and stock else 1.0
    drifts = []
    for one, other in combinations(held_out, 2):
        losses = [
            _exact_loss(*pair, rules) for rules in (STANDARD, STOCK) for pair in ((one, other), (other, one))
        ]
        if min(losses) > 0:
            drift = math.log(losses[0] / losses[1]) - math.log(losses[2] / losses[3])
            drifts.append((abs(drift), abs(drift - 2 * math.log(scales[one] / scales[other]))))
    return drifts


def _varied(units: Sequence[Unit]) -> list[Unit]:
    """Returns so many different units: these, then these with a model more, and so on."""
    grown = (
        replace(unit, models=(*unit.models[:-1], replace(last, count=last.count + more)))
        for more in count()
        for unit in units
        for last in unit.models[-1:]
    )
    return list(islice(grown, TIMED_UNITS))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rosters", nargs="+", type=Path, metavar="ROSTER")
    armies = [read_roster(path) for path in parser.parse_args().rosters]
    different = [unit for unit, _ in in_order(unit for army in armies for unit in army.units)]
    rows = {unit: row for unit, row in zip(different, _costed(different), strict=True) if not row["kept"]}
    units = list(rows)
    print(
        f"{machine()}; {len(units)} different units, and {len(different) - len(units)} that keep their cost"
    )
    spearman = _spearman(*([row[key] for row in rows.values()] for key in ("points", "stock_value")))

    # By name, so that no unit is priced against a near copy of itself.
    names = sorted({unit.name for unit in units})
    halves = [[unit for unit in units if unit.name in names[half::2]] for half in (0, 1)]
    before, after = zip(*_drifts(*halves), *_drifts(*reversed(halves)), strict=True)
    for words, average in (("mean", statistics.fmean), ("median", statistics.median)):
        print(f"Drift of {len(before)} pairs, {words}: {average(before):.3f}, then {average(after):.3f}")
    forget()
    taken = seconds(lambda: _costed(_varied(units)), repeats=1)
    met = [
        report("Spearman of stock value and published points", spearman, "", at_least=0.7),
        report("Mean drift removed", 100 * (1 - sum(after) / sum(before)), "%", at_least=25),
        report(f"Costing {TIMED_UNITS} different units", taken, "s", at_most=30),
    ]
    return 0 if all(met) else 1


if __name__ == "__main__":
    sys.exit(main())

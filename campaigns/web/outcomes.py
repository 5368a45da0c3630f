"""Exact and simulated results as headline figures and charts."""

import math
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from rules.profiles import Unit
from rules.scenario import Scenario

from .charts import BarChart, Point, Table, bar_chart, chance_cells, distribution_chart, percent

ENDINGS = {"attacker_wins": "Attacker wins", "undecided": "Undecided", "target_wins": "Target wins"}


class Outcome(NamedTuple):
    figures: list[tuple[str, str]]
    """(label, value), the most telling first."""
    charts: list[BarChart]
    survivors: Table | None = None


def losses_of(
    target: Unit,
    casualties: Sequence[float],
    wounds: Sequence[float],
    intervals: Mapping[str, Any] | None = None,
) -> Outcome:
    """Wounds are left out where they only repeat casualties, and a lone model's fate needs no chart."""
    intervals = intervals or {}
    models, points = ("Vehicles", "Hull points") if target.is_vehicle else ("Models", "Wounds")
    shown = [("casualties", models, casualties)] if target.size > 1 or len(wounds) == len(casualties) else []
    if len(wounds) > len(casualties):
        shown.append(("wounds", points, wounds))
    figures = [(f"{noun} lost on average", f"{_mean(chances):.2f}") for _, noun, chances in shown]
    if target.size > 1:
        figures += [
            ("At least one", percent(math.fsum(casualties[1:]))),
            ("Wiped out", percent(casualties[-1])),
        ]
    else:
        figures.append(("Destroyed" if target.is_vehicle else "Slain", percent(casualties[-1])))
    charts = [
        distribution_chart(f"{noun} lost", noun, chances, intervals.get(key)) for key, noun, chances in shown
    ]
    return Outcome(figures, charts)


def simulated(scenario: Scenario, result: Mapping[str, Any]) -> Outcome:
    intervals = result["intervals"]
    if not scenario.attack.is_fight:
        return losses_of(scenario.target, result["casualties"], result["wounds"], intervals)
    points = [Point(label, result[key], intervals[key]) for key, label in ENDINGS.items()]
    table = Table(["Ending", "Chance", "95% interval"], [[p.label, *chance_cells(p)] for p in points])
    chart = bar_chart("How it ends", "To win is to wipe the other unit out", points, table)
    return Outcome([(point.label, percent(point.chance)) for point in points], [chart], _survivors(result))


def _survivors(result: Mapping[str, Any]) -> Table:
    means = result["survivors"]
    turns = enumerate(zip(means["attacker"], means["target"], strict=True), 1)
    rows = [[str(turn), f"{attacker:.2f}", f"{target:.2f}"] for turn, (attacker, target) in turns]
    return Table(["After turn", "Attacker", "Target"], rows)


def _mean(chances: Sequence[float]) -> float:
    return math.fsum(n * chance for n, chance in enumerate(chances))

"""Exact and simulated results as headline figures and charts."""

import math
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from rules.core.profiles import Unit
from rules.lab.attack import nouns_for
from rules.lab.fight import SIDES
from rules.odds.wording import FIGHT_RESULTS, FLIGHTS, period_of
from rules.scenario import Scenario

from ..charts.plots import (
    BarChart,
    DataTable,
    LineChart,
    Point,
    Series,
    bar_chart,
    chance_cells,
    distribution_chart,
    line_chart,
    percent,
)

METHODS = {
    "tables": "The result of each {} was picked at random, by its exact odds.",
    "resolver": "Each {} was rolled die by die, as in a battle.",
}


class Outcome(NamedTuple):
    figures: list[tuple[str, str]]
    """(label, value), the most telling first."""
    charts: Sequence[BarChart | LineChart]
    tables: Sequence[tuple[str, DataTable]] = ()
    """Each with its heading."""
    footnote: str = ""


def exact(target: Unit, odds: Mapping[str, Any]) -> Outcome:
    rows = [[result["name"], percent(result["chance"], 2)] for result in odds["damage"]]
    tables = [("Vehicle damage", DataTable(["Result", "At least once"], rows))] if rows else []
    outcome = _losses(target, odds)._replace(tables=tables)
    if not (down := odds.get("stay_down")):
        return outcome
    mean = math.fsum(models * chance for models, chance in enumerate(down))
    first, *rest = outcome.figures
    return outcome._replace(
        figures=[first, ("Stay down on average", f"{mean:.2f}"), *rest],
        charts=[*outcome.charts, distribution_chart("Models that stay down", "Models", down, None)],
    )


def simulated(scenario: Scenario, result: Mapping[str, Any]) -> Outcome:
    is_fight = scenario.attack.is_fight
    outcome = _fight(scenario, result) if is_fight else _losses(scenario.target, result)
    method = METHODS[result["method"]].format(period_of(scenario.attack.kind) if is_fight else "attack")
    footnote = f"{method} The mark on each bar is its 95% interval, which narrows with more trials."
    return outcome._replace(footnote=footnote)


def _losses(target: Unit, result: Mapping[str, Any]) -> Outcome:
    """Wounds are left out where they only repeat casualties, and a lone model's fate needs no chart."""
    casualties, wounds, intervals = result["casualties"], result["wounds"], result.get("intervals", {})
    models, points = nouns_for(target)
    shown = [("casualties", models, casualties)] if target.size > 1 or len(wounds) == len(casualties) else []
    if len(wounds) > len(casualties):
        shown.append(("wounds", points, wounds))
    figures = [(f"{noun} lost on average", f"{result[f'mean_{key}']:.2f}") for key, noun, _ in shown]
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


def _fight(scenario: Scenario, result: Mapping[str, Any]) -> Outcome:
    endings, flights = (
        [
            Point(label, result[key], result["intervals"][key])
            for key, label in labels.items()
            if key in result
        ]
        for labels in (FIGHT_RESULTS, FLIGHTS)
    )
    chart = bar_chart(
        "How it ends", "A unit wins by wiping the other out", endings, _chances("Ending", endings)
    )
    routs = ("Flight and pursuit", _chances("A beaten unit", flights))
    return Outcome(
        [(ending.label, percent(ending.chance)) for ending in endings],
        [chart, _survivors(scenario, result)],
        [routs] if flights and scenario.attack.morale else [],
    )


def _chances(heading: str, points: list[Point]) -> DataTable:
    return DataTable([heading, "Chance", "95% interval"], [[p.label, *chance_cells(p)] for p in points])


def _survivors(scenario: Scenario, result: Mapping[str, Any]) -> LineChart:
    def left(side: str, place: int) -> str:
        low, high = result["intervals"]["survivors"][side][place]
        return f"{result['survivors'][side][place]:.2f} ({low:.2f}\N{EN DASH}{high:.2f})"

    units = zip(SIDES, (scenario.attacker, scenario.target), strict=True)
    series = [
        Series(f"{unit.name} ({side})", [unit.size, *result["survivors"][side]]) for side, unit in units
    ]
    axis, turns = f"After {period_of(scenario.attack.kind)}", list(map(str, range(len(series[0].values))))
    rows = [[turn, *(left(side, place) for side in SIDES)] for place, turn in enumerate(turns[1:])]
    table = DataTable([axis, "Attacker (95% interval)", "Target (95% interval)"], rows)
    return line_chart("Models left, on average", axis, turns, series, table)

"""Charts as inline SVG, each with its data table. Draw one with `{% include chart.template %}`.

Positions are percentages and there is no viewBox, so a chart fills any width while its text keeps its size.
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

MAX_BARS = 60
MAX_LABELS = 12  # What fits across a phone.
MAX_VALUE_LABELS = 7


class DataTable(NamedTuple):
    headings: Sequence[str]
    rows: Sequence[Sequence[str]]


class Point(NamedTuple):
    label: str
    chance: float
    interval: Sequence[float] | None = None


class Tick(NamedTuple):
    label: str
    y: str


class Bar(NamedTuple):
    x: str
    y: str
    width: str
    height: str
    middle: str
    label: str
    value: str
    value_y: str
    tip: str
    whisker: tuple[str, str] | None


class BarChart(NamedTuple):
    title: str
    axis: str
    ticks: list[Tick]
    bars: list[Bar]
    table: DataTable
    template: str = "charts/bars.html"


class Series(NamedTuple):
    name: str
    values: Sequence[float]


class LineChart(NamedTuple):
    title: str
    axis: str
    ticks: list[Tick]
    labels: list[tuple[str, str]]
    """Text and x."""
    lines: list[tuple[str, str]]
    """Name, and points in a box of 100 by 100."""
    table: DataTable
    template: str = "charts/lines.html"


def line_chart(
    title: str, axis: str, labels: Sequence[str], series: Sequence[Series], table: DataTable, unit: str = ""
) -> LineChart:
    """Up to four series of values from 0 up, one value for each label. A label may be blank."""
    top = max((value for one in series for value in one.values), default=0) or 1
    power = 10.0 ** math.floor(math.log10(top / 4))
    step = next(power * n for n in (1, 2, 2.5, 5, 10) if power * n * 4 >= top - 1e-9)
    count = max(1, math.ceil(top / step - 1e-6))
    ticks = [Tick(f"{n * step:,g}{unit}", _share(1 - n / count)) for n in range(count + 1)]
    span = max(1, len(labels) - 1)
    named = [(label, _share(place / span)) for place, label in enumerate(labels) if label]

    def points(values: Sequence[float]) -> str:
        return " ".join(
            f"{100 * n / span:.2f},{100 - 100 * v / step / count:.2f}" for n, v in enumerate(values)
        )

    lines = [(one.name, points(one.values)) for one in series]
    return LineChart(title, axis, ticks, named[:: math.ceil(len(named) / MAX_LABELS) or 1], lines, table)


def percent(chance: float, places: int = 1) -> str:
    """Only the impossible reads 0%, and only the certain 100%."""
    step = 10.0**-places
    value = chance * 100
    if chance <= 0 or chance >= 1 - 1e-12:
        return "0%" if chance <= 0 else "100%"
    if value < step / 2:
        return f"<{step:.{places}f}%"
    return f">{100 - step:.{places}f}%" if value >= 100 - step / 2 else f"{value:.{places}f}%"


def bar_chart(title: str, axis: str, points: Sequence[Point], table: DataTable) -> BarChart:
    """Chances, with a whisker on each point that has an interval."""
    tops = [max([point.chance, *(point.interval or ())]) for point in points]
    ceiling, ticks = _scale(max(tops))
    slot = 1 / len(points)
    every = math.ceil(len(points) / MAX_LABELS)

    def y(chance: float) -> str:
        return _share(1 - chance / ceiling)

    bars = [
        Bar(
            x=_share((place + 0.12) * slot),
            y=y(point.chance),
            width=_share(0.76 * slot),
            height=_share(point.chance / ceiling),
            middle=_share((place + 0.5) * slot),
            label="" if place % every else point.label,
            value=percent(point.chance, 0) if len(points) <= MAX_VALUE_LABELS else "",
            value_y=y(tops[place]),
            tip=f"{point.label}: {percent(point.chance, 2)}",
            whisker=(y(point.interval[0]), y(point.interval[1])) if point.interval else None,
        )
        for place, point in enumerate(points)
    ]
    return BarChart(title, axis, ticks, bars, table)


def distribution_chart(
    title: str, axis: str, chances: Sequence[float], intervals: Sequence[Sequence[float]] | None = None
) -> BarChart:
    """The chances of 0, 1, 2 ... of something. Tails too thin to see are left to the table."""
    points = [Point(str(n), chance, intervals[n] if intervals else None) for n, chance in enumerate(chances)]
    possible = [n for n, chance in enumerate(chances) if chance > 0]
    rows = [
        [str(n), *chance_cells(points[n]), percent(math.fsum(chances[n:]), 2)]
        for n in range(possible[0], possible[-1] + 1)
    ]
    table = DataTable([axis, "Exactly", *(["95% interval"] if intervals else []), "At least"], rows)
    if len(points) > MAX_LABELS:
        seen = [n for n, chance in enumerate(chances) if chance >= max(chances) / 1000]
        first = 0 if seen[-1] < MAX_BARS else seen[0]
        points = points[first : max(seen[-1] + 1, first + MAX_VALUE_LABELS)]
    return bar_chart(title, axis, points, table)


def chance_cells(point: Point) -> list[str]:
    if not point.interval:
        return [percent(point.chance, 2)]
    low, high = point.interval
    return [percent(point.chance, 2), f"{low * 100:.2f}\N{EN DASH}{high:.2%}"]


def _scale(top: float) -> tuple[float, list[Tick]]:
    step = next(step for step in (0.002, 0.005, 0.01, 0.02, 0.05, 0.1, 0.2, 0.25) if top <= step * 4 + 1e-9)
    count = max(1, math.ceil(top / step - 1e-6))
    return step * count, [Tick(f"{n * step * 100:g}%", _share(1 - n / count)) for n in range(count + 1)]


def _share(fraction: float) -> str:
    return f"{fraction * 100:.3f}%"

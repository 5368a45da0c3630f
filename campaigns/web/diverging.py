"""Gains and losses as bars either side of a line. Each name has a row of its own, so any length fits."""

from collections.abc import Sequence
from typing import NamedTuple

from .charts import Table

MAX_BARS = 12


class Swing(NamedTuple):
    name: str
    detail: str
    change: float


class _Bar(NamedTuple):
    swing: Swing
    value: str
    x: str
    width: str


class DivergingChart(NamedTuple):
    title: str
    axis: str
    bars: list[_Bar]
    more: int
    """Changes that are only in the tables."""
    tables: dict[str, Table]
    template: str = "charts/diverging.html"


def signed(change: float, places: int = 2, unit: str = "") -> str:
    """Only no change at all reads 0."""
    if not change:
        return f"0{unit}"
    sign, least = "+" if change > 0 else "\N{MINUS SIGN}", 10.0**-places
    return f"{sign}{'<' * (abs(change) < least / 2)}{max(abs(change), least):,.{places}f}{unit}"


def diverging_chart(
    title: str, axis: str, swings: Sequence[Swing], tables: dict[str, Table]
) -> DivergingChart:
    moved = sorted((swing for swing in swings if swing.change), key=lambda swing: -abs(swing.change))
    bars = []
    for swing in moved[:MAX_BARS]:
        width = 50 * abs(swing.change / moved[0].change)
        bars.append(
            _Bar(swing, signed(swing.change), f"{50 - width * (swing.change < 0):.2f}%", f"{width:.2f}%")
        )
    return DivergingChart(title, axis, bars, len(moved) - len(bars), tables)

"""Gains and losses as bars either side of a line. Each name has a row of its own, so any length fits."""

from collections.abc import Sequence
from typing import NamedTuple

from .amounts import signed
from .plots import DataTable

MAX_BARS = 12


class Swing(NamedTuple):
    name: str
    detail: str
    change: float
    text: str = ""
    """The change as it is written, where two decimal places would not do."""
    interval: Sequence[float] | None = None
    unsure: bool = False


class _Bar(NamedTuple):
    swing: Swing
    value: str
    x: str
    width: str
    whisker: list[str]


class DivergingChart(NamedTuple):
    title: str
    axis: str
    bars: list[_Bar]
    more: int
    """Changes that are only in the tables."""
    tables: dict[str, DataTable]
    template: str = "charts/diverging.html"


def diverging_chart(
    title: str, axis: str, swings: Sequence[Swing], tables: dict[str, DataTable]
) -> DivergingChart:
    moved = sorted((swing for swing in swings if swing.change), key=lambda swing: -abs(swing.change))
    shown = moved[:MAX_BARS]
    reach = max((abs(end) for swing in shown for end in (swing.change, *(swing.interval or ()))), default=1)

    def x(value: float) -> str:
        return f"{50 + 50 * value / reach:.2f}%"

    bars = [
        _Bar(
            swing,
            swing.text or signed(swing.change),
            x(min(0, swing.change)),
            f"{50 * abs(swing.change) / reach:.2f}%",
            [x(end) for end in swing.interval or ()],
        )
        for swing in shown
    ]
    return DivergingChart(title, axis, bars, len(moved) - len(bars), tables)

"""Any study's figures as a table, and a comparison's as diverging bars."""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

from campaigns.web.charts.amounts import MINUS, amount, relative, signed, signed_amount
from campaigns.web.charts.diverging import DivergingChart, Swing, diverging_chart
from campaigns.web.charts.plots import percent
from rules.lab.figures import CHANCE, Figure

MAX_ROWS = 1000
NONE = "\N{EN DASH}"


class FigureTable(NamedTuple):
    """A table whose rows are named by several labels."""

    labels: Sequence[str]
    columns: Sequence[str]
    rows: list[tuple[Sequence[str], Sequence[str]]]
    left_out: int


def number(value: float | None, *, is_change: bool = False) -> str:
    """Returns about four digits of a value. Only zero reads 0."""
    if value is None:
        return NONE
    if value == 0:
        return "0"
    size = abs(value)
    places = min(6, max(0, 3 - math.floor(math.log10(max(size, 0.1)))) if size >= 0.001 else 6)
    digits = f"{size:,.{places}f}" if size >= 1e-6 else f"{size:.0e}"
    if "." in digits:
        digits = digits.rstrip("0").rstrip(".")
    return (MINUS if value < 0 else "+" * is_change) + digits


def _shown(one: Figure, value: float | None, *, is_change: bool = False) -> str:
    """Chances read as percentages, and their changes as percentage points."""
    if value is None or not one["measure"].startswith(CHANCE):
        return number(value, is_change=is_change)
    return signed(100 * value, 2, " pp") if is_change else percent(value, 2)


def figure_table(result: dict[str, Any]) -> FigureTable:
    """Returns a table with a column for each measure, unless most cells would then be empty."""
    headings, figures = result["headings"], result["figures"]
    measures = list(dict.fromkeys(one["measure"] for one in figures))
    rows: dict[tuple[str, ...], dict[str, str]] = {}
    for one in figures:
        rows.setdefault(_labels(one, headings), {})[one["measure"]] = _shown(one, one["value"]) + _interval(
            one
        )
    if len(figures) > 0.75 * len(rows) * len(measures):
        wide = [
            (labels, [cells.get(measure, NONE) for measure in measures]) for labels, cells in rows.items()
        ]
        return _table(headings, measures, wide)
    long = [((*labels, measure), [cell]) for labels, cells in rows.items() for measure, cell in cells.items()]
    return _table([*headings, "Measure"], ["Value"], long)


def change_table(result: dict[str, Any]) -> FigureTable:
    rows = [
        (
            [_name(one, result["headings"]), one["measure"]],
            [_change(one), _shown(one, one["before"]), _shown(one, one["after"]), _relative(one)],
        )
        for one in result["figures"]
    ]
    return _table(["Figure", "Measure"], ["Change", "From", "To", "Change in %"], rows)


def swing_charts(figures: list[Figure], headings: Sequence[str]) -> list[DivergingChart]:
    """Returns a chart for each measure, since a chance and a number of points cannot share a scale.

    Those with the fewest figures come first: they are the headlines, such as who wins.
    """
    by_measure: dict[str, list[Figure]] = {}
    for one in figures:
        if one["value"]:
            by_measure.setdefault(one["measure"], []).append(one)
    return [
        diverging_chart(
            measure[:1].upper() + measure[1:],
            "In percentage points" * measure.startswith(CHANCE),
            [_swing(one, headings) for one in some],
            {},
        )
        for measure, some in sorted(by_measure.items(), key=lambda pair: len(pair[1]))
    ]


def _swing(one: Figure, headings: Sequence[str]) -> Swing:
    """Returns a figure's bar, whose numbers are rounder than the table's."""
    if one["measure"].startswith(CHANCE):
        ends, text = (percent(one[end]) for end in ("before", "after")), signed(100 * one["value"], 1)
        share = ""
    else:
        ends = (MINUS * (one[end] < 0) + amount(abs(one[end])) for end in ("before", "after"))
        text, share = signed_amount(one["value"]), f" ({_relative(one)})" if one["before"] else ""
    detail = " \N{RIGHTWARDS ARROW} ".join(ends) + share + ", may be luck" * one["within_error"]
    return Swing(_name(one, headings), detail, one["value"], text, one["interval"], one["within_error"])


def _table(labels: Sequence[str], columns: Sequence[str], rows: Sequence[Any]) -> FigureTable:
    return FigureTable(labels, columns, list(rows[:MAX_ROWS]), max(0, len(rows) - MAX_ROWS))


def _labels(one: Figure, headings: Sequence[str]) -> tuple[str, ...]:
    return (*one["labels"], *[""] * (len(headings) - len(one["labels"])))


def _name(one: Figure, headings: Sequence[str]) -> str:
    """A bare "4" or "Yes" would say nothing without its heading."""
    parts = [
        f"{heading}:\N{NO-BREAK SPACE}{label}" if label.isdigit() or label in ("Yes", "No") else label
        for heading, label in zip(headings, one["labels"], strict=False)
        if label
    ]
    return " \N{MIDDLE DOT} ".join(parts) or str(one["measure"])


def _interval(one: Figure) -> str:
    return " ({} to {})".format(*(_shown(one, end) for end in one["interval"])) if one["interval"] else ""


def _change(one: Figure) -> str:
    if not one["changed"]:
        return "None"
    return _shown(one, one["value"], is_change=True) + (" (may be luck)" if one["within_error"] else "")


def _relative(one: Figure) -> str:
    return relative(one["before"], one["value"]) if one["value"] else NONE

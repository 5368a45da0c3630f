"""Any study's figures as a table, and a comparison's as diverging bars."""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

from campaigns.web.charts.diverging import DivergingChart, Swing, diverging_chart
from campaigns.web.charts.plots import percent
from rules.lab.figures import CHANCE, Figure

MAX_ROWS = 1000
NONE = "\N{EN DASH}"


class Sheet(NamedTuple):
    """A table whose rows are named by several labels."""

    labels: Sequence[str]
    columns: Sequence[str]
    rows: list[tuple[Sequence[str], Sequence[str]]]
    left_out: int


def number(value: float | None, *, signed: bool = False) -> str:
    """Only nought reads as 0."""
    if value is None:
        return NONE
    if value == 0:
        return "0"
    size = abs(value)
    places = min(6, max(0, 3 - math.floor(math.log10(max(size, 0.1)))) if size >= 0.001 else 6)
    digits = f"{size:,.{places}f}" if size >= 1e-6 else f"{size:.0e}"
    if "." in digits:
        digits = digits.rstrip("0").rstrip(".")
    return ("\N{MINUS SIGN}" if value < 0 else "+" * signed) + digits


def _shown(one: Figure, value: float | None, *, is_change: bool = False) -> str:
    """Chances read as percentages, and their changes as percentage points."""
    if value is None or not one["measure"].startswith(CHANCE):
        return number(value, signed=is_change)
    return (
        f"{number(round(value * 100, 2) or value * 100, signed=True)} pp" if is_change else percent(value, 2)
    )


def figure_sheet(result: dict[str, Any]) -> Sheet:
    """A column for each measure, unless most cells would then be empty."""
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
        return _sheet(headings, measures, wide)
    long = [((*labels, measure), [cell]) for labels, cells in rows.items() for measure, cell in cells.items()]
    return _sheet([*headings, "Measure"], ["Value"], long)


def change_sheet(result: dict[str, Any]) -> Sheet:
    rows = [
        (
            [_name(one, result["headings"]), one["measure"]],
            [_change(one), _shown(one, one["before"]), _shown(one, one["after"]), _relative(one)],
        )
        for one in result["figures"]
    ]
    return _sheet(["Figure", "Measure"], ["Change", "From", "To", "Relative"], rows)


def swing_charts(figures: list[Figure], headings: Sequence[str]) -> list[DivergingChart]:
    """One for each measure, since a chance and a number of points cannot share a scale."""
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
        for measure, some in by_measure.items()
    ]


def _swing(one: Figure, headings: Sequence[str]) -> Swing:
    detail = f"{_shown(one, one['before'])} \N{RIGHTWARDS ARROW} {_shown(one, one['after'])}"
    if one["relative"] and not one["measure"].startswith(CHANCE):
        detail += f" ({_relative(one)})"
    detail += ", within sampling error" * one["within_error"]
    text = _shown(one, one["value"], is_change=True)
    return Swing(_name(one, headings), detail, one["value"], text, one["interval"], one["within_error"])


def _sheet(labels: Sequence[str], columns: Sequence[str], rows: Sequence[Any]) -> Sheet:
    return Sheet(labels, columns, list(rows[:MAX_ROWS]), max(0, len(rows) - MAX_ROWS))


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
    return _shown(one, one["value"], is_change=True) + (" (within error)" if one["within_error"] else "")


def _relative(one: Figure) -> str:
    return f"{one['relative']:+,.1%}".replace("-", "\N{MINUS SIGN}") if one["relative"] else NONE

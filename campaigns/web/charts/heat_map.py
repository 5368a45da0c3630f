"""Heat maps, as tables: every cell prints its figure, so colour only ever repeats what is written."""

import math
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from rules.lab.figures import Figure

from .amounts import MINUS, amount, signed_amount

SHADES = 6
CHANGE_SHADES = 3


class Square(NamedTuple):
    text: str = ""
    shade: str = "waiting"
    why: str = ""
    detail: str = ""
    """For a change: from what, to what."""


class Scale(NamedTuple):
    low: str
    shades: list[str]
    high: str


class HeatMap(NamedTuple):
    title: str
    down: str
    across: str
    columns: Sequence[str]
    rows: list[tuple[str, list[Square]]]
    scale: Scale
    reasons: list[str]
    template: str = "charts/heat_map.html"

    @property
    def has_long_columns(self) -> bool:
        return any(len(column) > 4 for column in self.columns)


def heat_map(
    result: dict[str, Any], measure: str, shown: Callable[[float], str] = amount, *, skewed: bool = False
) -> HeatMap:
    """Returns one measure of a matrix or a sweep, which may be partial. With one heading it has one column.

    `skewed` shades by square root, or one lucky matchup would leave all the others the palest shade.
    """
    top = _largest(result, measure)

    def square(one: Figure) -> Square:
        if one["value"] is None:
            return Square(one["brief"], "gap", one["why"])
        shade = math.ceil(SHADES * (one["value"] / top) ** (0.5 if skewed else 1)) if top else 0
        return Square(shown(one["value"]), f"shade-{shade}")

    return _grid(result, measure, square, Scale("0", [f"shade-{n}" for n in range(SHADES + 1)], shown(top)))


def change_map(result: dict[str, Any], measure: str, *, is_chance: bool) -> HeatMap:
    """Returns one measure of a comparison that has two headings, and may be partial."""
    top, times = _largest(result, measure), 100 if is_chance else 1

    def shown(value: float | None) -> str:
        return "none" if value is None else amount(value * times)

    def square(one: Figure) -> Square:
        detail = f"{shown(one['before'])}\N{RIGHTWARDS ARROW}{shown(one['after'])}"
        if one["value"] is None:
            return Square(one.get("brief", "no figure"), "gap", one.get("why", ""), detail * one["changed"])
        if not one["changed"]:
            return Square("=", "shade-0", detail=shown(one["after"]))
        way = "more" if one["value"] > 0 else "less"
        shade = math.ceil(CHANGE_SHADES * math.sqrt(abs(one["value"]) / top))
        return Square(signed_amount(one["value"] * times), f"{way}-{shade}", detail=detail)

    steps = range(1, CHANGE_SHADES + 1)
    shades = [*(f"less-{n}" for n in reversed(steps)), "shade-0", *(f"more-{n}" for n in steps)]
    grid = _grid(result, measure, square, Scale(f"{MINUS} less", shades, "+ more"))
    return grid._replace(title=f"{measure}, in percentage points") if is_chance else grid


def _largest(result: dict[str, Any], measure: str) -> float:
    return max((abs(one["value"] or 0) for one in result["figures"] if one["measure"] == measure), default=0)


def _grid(result: dict[str, Any], measure: str, square: Callable[[Figure], Square], scale: Scale) -> HeatMap:
    found = {tuple(one["labels"]): square(one) for one in result["figures"] if one["measure"] == measure}
    # A comparison that 1.0.0 stored has no axes.
    down, *across = result.get("axes") or [sorted({labels[n] for labels in found}) for n in (0, 1)]
    columns = [(column,) for column in across[0]] if across else [()]
    return HeatMap(
        title=measure,
        down=result["headings"][0],
        across=result["headings"][1] if across else "",
        columns=across[0] if across else [measure],
        rows=[(row, [found.get((row, *column), Square()) for column in columns]) for row in down],
        scale=scale,
        reasons=list(dict.fromkeys(one.why for one in found.values() if one.why)),
    )

"""Heat maps, as tables: every cell prints its figure, so colour only ever repeats what is written."""

import math
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

SHADES = 6


class Square(NamedTuple):
    text: str = ""
    shade: str = "waiting"
    why: str = ""


class HeatMap(NamedTuple):
    title: str
    down: str
    across: str
    columns: Sequence[str]
    rows: list[tuple[str, list[Square]]]
    top: str
    reasons: list[str]
    template: str = "charts/heat_map.html"

    @property
    def shades(self) -> range:
        return range(SHADES + 1)

    @property
    def has_long_columns(self) -> bool:
        return any(len(column) > 4 for column in self.columns)


def amount(value: float) -> str:
    """Only nothing reads 0."""
    if 0 < value < 0.005:
        return "<0.01"
    return f"{value:,.{0 if value >= 99.95 or not value else 1 if value >= 9.995 else 2}f}"


def heat_map(
    result: dict[str, Any], measure: str, shown: Callable[[float], str] = amount, *, skewed: bool = False
) -> HeatMap:
    """One measure of a matrix or a sweep, which may be partial. With one heading it has one column.

    `skewed` shades by square root, lest one lucky matchup leave all the others the palest shade.
    """
    found = {tuple(one["labels"]): one for one in result["figures"] if one["measure"] == measure}
    top = max((one["value"] or 0 for one in found.values()), default=0)

    def square(*labels: str) -> Square:
        one = found.get(labels)
        if one is None:
            return Square()
        if one["value"] is None:
            return Square(one["brief"], "gap", one["why"])
        shade = math.ceil(SHADES * (one["value"] / top) ** (0.5 if skewed else 1)) if top else 0
        return Square(shown(one["value"]), f"shade-{shade}")

    down, *across = result["axes"]
    rows = [(row, [square(row, column) for column in across[0]] if across else [square(row)]) for row in down]
    return HeatMap(
        title=measure,
        down=result["headings"][0],
        across=result["headings"][1] if across else "",
        columns=across[0] if across else [measure],
        rows=rows,
        top=shown(top),
        reasons=list(dict.fromkeys(one["why"] for one in found.values() if one["value"] is None)),
    )

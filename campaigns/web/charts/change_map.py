"""A grid of changes as a diverging heat map. Each cell prints its sign, so colour only repeats it."""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

from .heat_map import amount

SHADES = 3


class ChangeSquare(NamedTuple):
    text: str = ""
    detail: str = ""
    """From what, to what."""
    shade: str = "waiting"


class ChangeMap(NamedTuple):
    title: str
    down: str
    across: str
    columns: Sequence[str]
    rows: list[tuple[str, list[ChangeSquare]]]
    reasons: list[str]
    template: str = "charts/change_map.html"


def change_map(result: dict[str, Any], measure: str, scale: int = 1) -> ChangeMap:
    """One measure of a comparison that has two headings, and may be partial. `scale` is 100 for a chance."""
    found = {tuple(one["labels"]): one for one in result["figures"] if one["measure"] == measure}
    top = max((abs(one["value"] or 0) for one in found.values()), default=0)

    def shown(value: float | None) -> str:
        return "none" if value is None else amount(value * scale)

    def square(*labels: str) -> ChangeSquare:
        one = found.get(labels)
        if one is None:
            return ChangeSquare()
        detail = f"{shown(one['before'])}\N{RIGHTWARDS ARROW}{shown(one['after'])}"
        if one["value"] is None:
            return ChangeSquare(one.get("brief", "no figure"), detail * one["changed"], "gap")
        if not one["changed"]:
            return ChangeSquare("=", shown(one["after"]), "shade-0")
        sign, way = ("+", "more") if one["value"] > 0 else ("\N{MINUS SIGN}", "less")
        shade = math.ceil(SHADES * math.sqrt(abs(one["value"]) / top))
        return ChangeSquare(sign + shown(abs(one["value"])), detail, f"{way}-{shade}")

    # An older comparison kept no axes.
    down, across = result.get("axes") or [sorted({labels[n] for labels in found}) for n in (0, 1)]
    return ChangeMap(
        title=measure + ", in percentage points" * (scale == 100),
        down=result["headings"][0],
        across=result["headings"][1],
        columns=across,
        rows=[(row, [square(row, column) for column in across]) for row in down],
        reasons=list(dict.fromkeys(one["why"] for one in found.values() if "why" in one)),
    )

"""What each figure of a study was under one ruleset, and what it becomes under another."""

import math
from statistics import NormalDist
from typing import Any, Literal

from ..odds.intervals import Z
from .figures import Figure, figure

# Exact odds summed in another order differ in their last bits, which is no change.
ROUNDING = 1e-12
FEWEST_TRIALS = 30
"""Below this, an interval is too rough to judge a rule by."""

Verdict = Literal["changes", "none", "hidden", "unsure", "untested"]
"""Of one rule. A hidden one would change the figures alone, but adds nothing to the other changes."""


def changes_between(before: dict[str, Any], after: dict[str, Any]) -> list[Figure]:
    """Returns the change in each figure between two results, largest first."""
    old, new = ({(*f["labels"], f["measure"]): f for f in r["figures"]} for r in (before, after))
    figures = [_change(old.get(key), new.get(key)) for key in old | new]
    return sorted(figures, key=lambda one: (not one["changed"], -abs(one["value"] or 0)))


def effect_in(changes: list[Figure], trials: int | None) -> Verdict:
    """Returns whether anything changed. With more sampled figures, a change must be larger to count."""
    changed = [one for one in changes if one["changed"]]
    if not changed:
        return "none"
    if trials is not None and trials < FEWEST_TRIALS:
        return "unsure"
    widening = NormalDist().inv_cdf(1 - 0.025 / len(changed)) / Z
    for one in changed:
        if not one["interval"] or abs(one["value"]) > widening * (one["interval"][1] - one["value"]):
            return "changes"
    return "unsure"


def _change(old: Figure | None, new: Figure | None) -> Figure:
    """Its value is the change, which is null if either side has no value."""
    named = old or new
    assert named
    before, after = (one["value"] if one else None for one in (old, new))
    change = margin = None
    if old and new and before is not None and after is not None:
        change = 0.0 if math.isclose(before, after, rel_tol=ROUNDING, abs_tol=ROUNDING) else after - before
        if old is not new and old["interval"] and new["interval"]:
            # As for independent runs. One seed makes them move together, so this errs on the wide side.
            margin = math.hypot(*((one["interval"][1] - one["interval"][0]) / 2 for one in (old, new)))
    interval = None if change is None or margin is None else (change - margin, change + margin)
    gap: Figure = {key: one[key] for one in (old, new) if one for key in ("brief", "why") if key in one}
    found = figure(named["labels"], named["measure"], change, interval) | gap
    return found | {
        "before": before,
        "after": after,
        "relative": change / abs(before) if change is not None and before else None,
        "changed": before != after if change is None else change != 0,
        "within_error": bool(change and margin and abs(change) <= margin),
    }

"""Any study under two rulesets, with one seed: what each figure was, and what it becomes."""

import math
from collections.abc import Callable
from typing import Annotated, Any

from msgspec import Meta, Struct

from ..errors import BadInput
from ..shapes import read
from .figures import Figure, Study, figure, ruleset_in

SIDES = ("before", "after")
# Exact odds summed in another order differ in their last bits, which is no change.
ROUNDING = 1e-12

Rules = Annotated[
    dict[str, Any] | str | None, Meta(description="Options, or a saved ruleset's id. Standard if left out.")
]


class CompareInputs(Struct, kw_only=True, forbid_unknown_fields=True, tag_field="kind", tag="compare"):
    study: Annotated[dict[str, Any], Meta(description="A study of any other kind, without its ruleset.")]
    before: Rules = None
    after: Rules = None


class Comparison:
    Inputs = CompareInputs

    def __init__(self, inputs: dict[str, Any], build: Callable[[dict[str, Any]], Study]) -> None:
        """`build` makes a study of whatever kind its inputs name."""
        inner = check(inputs).study
        same = ruleset_in(inputs, "before") == ruleset_in(inputs, "after")
        try:
            self.studies = {
                side: build(inner | {"ruleset": inputs.get(side) or {}}) for side in SIDES[: 1 if same else 2]
            }
        except BadInput as error:
            raise error.inside("study") from None
        self.title = f"{self.studies['before'].title}, under two rulesets"
        self.is_exact = all(study.is_exact for study in self.studies.values())

    def chunk_count(self) -> int:
        return max(study.chunk_count() for study in self.studies.values())

    def run(self, index: int) -> Any:
        """A chunk of each side, so that partial results compare like with like."""
        return {side: study.run(index) for side, study in self.studies.items() if index < study.chunk_count()}

    def merge(self, tally: Any, output: Any) -> Any:
        return tally | {side: self.studies[side].merge(tally[side], part) for side, part in output.items()}

    def summarise(self, tally: Any) -> dict[str, Any]:
        results = [study.summarise(tally[side]) for side, study in self.studies.items()]
        before, after = results[0], results[-1]
        old, new = ({(*f["labels"], f["measure"]): f for f in r["figures"]} for r in (before, after))
        figures = [_change(old.get(key), new.get(key)) for key in old | new]
        figures.sort(key=lambda one: (not one["changed"], -abs(one["value"] or 0)))
        summary = {"headings": before["headings"], "figures": figures}
        for key in ("notes", "not_automated"):
            summary[key] = list(dict.fromkeys([*before[key], *after[key]]))
        if "setting" in before:
            summary["setting"] = before["setting"]
        if "trials" in before:
            summary |= {"trials": min(before["trials"], after["trials"]), "seed": before["seed"]}
        return summary


def check(inputs: dict[str, Any]) -> CompareInputs:
    """The comparison's own fields. Its study checks the rest."""
    given = read(inputs, CompareInputs)
    if given.study.get("kind") == "compare":
        raise BadInput("study.kind", "cannot be another comparison")
    if given.study.get("ruleset"):
        raise BadInput("study.ruleset", "has no place in a comparison: give `before` and `after`")
    return given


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
    return figure(named["labels"], named["measure"], change, interval) | {
        "before": before,
        "after": after,
        "relative": change / abs(before) if change is not None and before else None,
        "changed": before != after if change is None else change != 0,
        "within_error": bool(change and margin and abs(change) <= margin),
    }

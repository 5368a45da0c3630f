"""Any study under two rulesets, with one seed: what each figure was, and what it becomes."""

from collections.abc import Callable
from contextlib import suppress
from typing import Annotated, Any

from msgspec import Meta, Struct

from ..core.shapes import read
from ..errors import BadInput
from .changes import changes_between, effect_in
from .figures import Study
from .inputs import RulesetInput, ruleset_in
from .reversing import reversals
from .rule_effects import FORWARD, REVERSE, Direction, SingleRuleTries

SIDES = ("before", "after")
TOO_LARGE = "The other way round, the attack is too large for exact odds."


class CompareInputs(Struct, kw_only=True, forbid_unknown_fields=True, tag_field="kind", tag="compare"):
    study: Annotated[dict[str, Any], Meta(description="A study of any other kind, without its ruleset.")]
    before: RulesetInput = None
    after: RulesetInput = None


class Comparison:
    """Its first chunks run the study itself, both ways round if it has ways. The rest try single rules."""

    Inputs = CompareInputs

    def __init__(self, inputs: dict[str, Any], build: Callable[[dict[str, Any]], Study]) -> None:
        """`build` makes a study of whatever kind its inputs name."""
        inner = check(inputs).study
        pair = ruleset_in(inputs, "before"), ruleset_in(inputs, "after")
        sides = SIDES[: 1 if pair[0] == pair[1] else 2]

        def direction(study: dict[str, Any]) -> Direction:
            return Direction(
                study, {side: build(study | {"ruleset": inputs.get(side) or {}}) for side in sides}
            )

        try:
            self.directions = {FORWARD: direction(inner)}
        except BadInput as error:
            raise error.inside("study") from None
        self.no_reverse = ""
        for swapped in reversals(inner):
            try:
                self.directions[REVERSE], self.no_reverse = direction(swapped), ""
                break
            except BadInput as error:
                self.no_reverse = f"It cannot be worked out the other way round: {error.message.rstrip('.')}."
        self.studies = self.directions[FORWARD].studies
        self.title = f"{self.studies['before'].title}, under two rulesets"
        self.is_exact = all(study.is_exact for study in self.studies.values())
        self.own_chunks = max(study.chunk_count() for study in self.studies.values())
        self.effects = SingleRuleTries(pair, self.directions, build)

    def chunk_count(self) -> int:
        return self.own_chunks + self.effects.chunk_count()

    def run(self, index: int) -> Any:
        """A chunk of each side, so that partial results compare like with like."""
        if index >= self.own_chunks:
            return {"index": index, "try": self.effects.run(index - self.own_chunks)}
        parts = {
            side: study.run(index) for side, study in self.studies.items() if index < study.chunk_count()
        }
        if REVERSE in self.directions:
            with suppress(BadInput):  # Too large the other way round, which is no reason to lose this way.
                studies = self.directions[REVERSE].studies
                parts |= {REVERSE + side: study.run(index) for side, study in studies.items()}
        keeps_first = index == 0 and not self.is_exact and self.effects.tries
        return parts | {"index": index} | ({"first": parts} if keeps_first else {})

    def merge(self, tally: Any, output: Any) -> Any:
        index = output.get("index", 0)
        tally = tally | {"index": index}
        if "try" in output:
            return self.effects.merge(tally, index - self.own_chunks, output["try"])
        for way, direction in self.directions.items():
            for side, study in direction.studies.items():
                if (key := way + side) in tally and key in output:
                    tally[key] = study.merge(tally[key], output[key])
        return tally

    def summarise(self, tally: Any) -> dict[str, Any]:
        ways = {way: self._one_way(way, tally) for way in self.directions if way + "before" in tally}
        is_whole = tally.get("index", 0) + 1 >= self.own_chunks
        whole = {
            way: effect_in(one["figures"], one.get("trials")) if is_whole else None
            for way, one in ways.items()
        }
        summary = ways[FORWARD] | {"effects": self.effects.summarise(tally, whole)}
        if REVERSE in ways:
            summary["reverse"] = ways[REVERSE]
        elif self.no_reverse or REVERSE in self.directions:
            summary |= {"reverse": None, "no_reverse": self.no_reverse or TOO_LARGE}
        return summary

    def _one_way(self, way: str, tally: Any) -> dict[str, Any]:
        studies = self.directions[way].studies
        results = [study.summarise(tally[way + side]) for side, study in studies.items()]
        before, after = results[0], results[-1]
        summary = {"title": studies["before"].title, "figures": changes_between(before, after)}
        summary |= {key: before[key] for key in ("headings", "axes", "setting") if key in before}
        for key in ("notes", "not_automated"):
            summary[key] = list(dict.fromkeys([*before[key], *after[key]]))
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

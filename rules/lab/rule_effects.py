"""Which of the rules that differ in a comparison do anything, found by trying them one at a time.

Each is tried twice: taken out of the new rules, and added alone to the old ones.
"""

from collections.abc import Callable
from functools import cache, lru_cache
from typing import Any, NamedTuple

from ..core.ruleset import Ruleset
from ..errors import BadInput, Refusal
from .changes import Verdict, changes_between, effect_in
from .differences import TAUGHT, Difference, differences, taking
from .figures import Study
from .idle_rules import Reason, already_so, names_in, set_aside, units_in, unmatched

MAX_EXAMINED = 200
MAX_TRIED = 12
MAX_CHUNKS = 1200
FORWARD, REVERSE = "", "reverse_"
"""A direction starts the keys of its tallies."""
WHY = {
    "hidden": "Alone it would change the figures, but it adds nothing to the other changes.",
    "unsure": "Any change is within sampling error.",
    "untested": "There was too much to work out to try it alone. Compare fewer changes at once.",
}
NOT_YET = "It has not been tried yet."
OTHER_WAY = "It matters only with the sides the other way round."


class Direction(NamedTuple):
    inputs: dict[str, Any]
    studies: dict[str, Study]
    """Under `before` and, unless it is the same, `after`."""


class _Try(NamedTuple):
    place: int
    """Of its difference."""
    direction: str
    side: str
    """The ruleset that it starts from, and is compared with."""

    @property
    def key(self) -> str:
        return f"{self.place} {self.direction}{self.side}"


def effect_entry(difference: Difference, effect: Verdict, why: str) -> dict[str, Any]:
    return difference._asdict() | {"effect": effect, "why": why or WHY.get(effect, "")}


class SingleRuleTries:
    """Its chunks follow the comparison's own. A sampled study is tried on its first chunk of trials."""

    def __init__(
        self,
        pair: tuple[Ruleset, Ruleset],
        directions: dict[str, Direction],
        build: Callable[[dict[str, Any]], Study],
    ) -> None:
        self.pair, self.directions, self.build = pair, directions, build
        self.differences = differences(*pair)
        inputs, studies = directions[FORWARD]
        self.is_exact = studies["before"].is_exact
        self.depth = studies["before"].chunk_count() if self.is_exact else 1
        self.units = list(units_in(inputs))
        self.names = names_in(self.units)
        attack = inputs.get("scenario", inputs).get("attack") or {}
        # A switch or a modifier can name a rule that no unit lists.
        self.names_rules = bool(attack.get("switches") or attack.get("modifiers"))
        self.reasons = {n: self._reason(one) for n, one in enumerate(self.differences[:MAX_EXAMINED])}
        self.tries = [] if len(self.differences) < 2 else self._tries()
        self._study = lru_cache(1)(self._built)
        self._already_so = cache(lambda place: already_so(self.differences[place], self.units, pair))

    def _reason(self, difference: Difference) -> Reason | None:
        blind = not self.units or (difference.field == TAUGHT and self.names_rules)
        found = None if blind else unmatched(difference, self.names, self.pair)
        return found or set_aside(difference, self.directions[FORWARD].inputs)

    def _tries(self) -> list[_Try]:
        """Returns the tries that fit in the limit, starting with the rules most likely to matter."""
        doubtful = [n for n, reason in self.reasons.items() if not (reason and reason.is_proof)]
        doubtful.sort(key=lambda n: self.reasons[n] is not None)
        affordable = min(MAX_TRIED, MAX_CHUNKS // (2 * len(self.directions) * self.depth))
        return [
            _Try(place, direction, side)
            for place in doubtful[:affordable]
            for direction in self.directions
            for side in ("after", "before")
        ]

    def _built(self, one: _Try) -> Study:
        base, source = self.pair if one.side == "before" else self.pair[::-1]
        ruleset = taking(base, source, self.differences[one.place])
        return self.build(self.directions[one.direction].inputs | {"ruleset": ruleset})

    def chunk_count(self) -> int:
        return len(self.tries) * self.depth

    def run(self, index: int) -> Any:
        """None if it cannot be tried, as when a taught rule is taken from one that needs it."""
        try:
            study = self._study(self.tries[index // self.depth])
            fits = not self.is_exact or study.chunk_count() == self.depth
            return study.run(index % self.depth) if fits else None
        except (BadInput, Refusal):
            return None

    def merge(self, tally: dict[str, Any], index: int, output: Any) -> dict[str, Any]:
        """Returns the comparison's tally, which keeps no more of a finished try than its effect."""
        one, step, tried = self.tries[index // self.depth], index % self.depth, tally.get("tried", {})
        base = (tally if self.is_exact else tally.get("first", {})).get(one.direction + one.side)
        if one.key in tried or output is None or base is None:
            return tally | {"trying": None, "tried": tried | {one.key: "untested"}}
        study = self._study(one)
        so_far = study.merge(tally["trying"], output) if step else output
        if step + 1 < self.depth:
            return tally | {"trying": so_far}
        usual = self.directions[one.direction].studies[one.side].summarise(base)
        effect = effect_in(changes_between(usual, study.summarise(so_far)), usual.get("trials"))
        return tally | {"trying": None, "tried": tried | {one.key: effect}}

    def summarise(self, tally: dict[str, Any], whole: dict[str, Verdict | None]) -> list[dict[str, Any]]:
        """`whole` has the effect of all the changes together in each direction, or None until it is known."""
        entries = []
        for place, difference in enumerate(self.differences):
            effects = {way: self._effect(place, way, tally, whole[way]) for way in whole}
            effect, reverse = effects[FORWARD], effects.get(REVERSE)
            if effect == "none":
                why = OTHER_WAY if reverse == "changes" else self._why_idle(place)
            else:
                why = "" if effect else NOT_YET
            entry = effect_entry(difference, effect or "untested", why)
            entries.append(entry | ({"reverse_effect": reverse or "untested"} if REVERSE in whole else {}))
        return entries

    def _effect(self, place: int, way: str, tally: dict[str, Any], whole: Verdict | None) -> Verdict | None:
        if (reason := self.reasons.get(place)) and reason.is_proof:
            return "none"
        if len(self.differences) == 1:
            return whole
        if _Try(place, way, "after") not in self.tries:
            return "untested"
        without: Verdict | None
        without, alone = (
            tally.get("tried", {}).get(_Try(place, way, side).key) for side in ("after", "before")
        )
        if without is None or alone is None:
            return None
        return "hidden" if (without, alone) == ("none", "changes") else without

    def _why_idle(self, place: int) -> str:
        reason = self.reasons.get(place) or self._already_so(place)
        if reason and (self.is_exact or reason.is_proof):
            return reason.text
        tried = "" if self.is_exact else "With the same dice, a sample of trials came out the same."
        return f"{reason.text} {tried}" if reason else tried

"""A re-pricing that also says which of its draft's changes did anything."""

import math
from collections.abc import Iterable, Sequence
from typing import Any

from rules.analysis.expectation import Expected
from rules.analysis.repricing import repriced
from rules.battle.events import BattleEvent
from rules.battle.evolve import evolve
from rules.campaign.given_rules import without_given_rules
from rules.core.ruleset import Ruleset
from rules.errors import BadInput
from rules.lab.changes import Verdict
from rules.lab.differences import Difference, differences, taking
from rules.lab.idle_rules import Names, names_in, set_aside, unmatched
from rules.lab.rule_effects import MAX_EXAMINED, effect_entry
from rules.reading import read_ruleset

from .repricing import Repricing

MAX_TRIED = 6
"""Rules, in one battle."""
MAX_BATTLES_TRIED = 50
_STRONGEST_FIRST = ("changes", "untested", "hidden", "none")


class ExplainedRepricing(Repricing):
    """A tally's `effects` are [field, row, effect], and its `names` those of every unit that fought."""

    def run(self, index: int) -> Any:
        events = self.events(index)
        output, setup = self.priced(index, events), evolve(None, events[0]).setup
        pair = without_given_rules(setup.ruleset), self.draft
        names, found = names_in(pin.unit for pin in setup.units), differences(*pair)
        if all(math.isclose(row[4], row[5], abs_tol=1e-9) for row in output["rows"]):
            effects: dict[Difference, Verdict] = dict.fromkeys(found, "none")
        else:
            effects = _effects(events, pair, names, MAX_TRIED * (index < MAX_BATTLES_TRIED))
        return output | {"names": names, "effects": [[*one, effects.get(one, "untested")] for one in found]}

    def merge(self, tally: Any, output: Any) -> Any:
        merged = super().merge(tally, output)
        if "effects" not in tally or "effects" not in output:  # Begun by a release that kept none.
            return merged
        effects: dict[tuple[str, str], str] = {}
        for field, row, effect in (*tally["effects"], *output["effects"]):
            effects[field, row] = min(effect, effects.get((field, row), "none"), key=_STRONGEST_FIRST.index)
        names = {field: sorted({*known, *output["names"][field]}) for field, known in tally["names"].items()}
        return merged | {"names": names, "effects": [[*key, effect] for key, effect in effects.items()]}

    def summarise(self, tally: Any) -> dict[str, Any]:
        if "effects" not in tally:
            return super().summarise(tally)
        entries = []
        for place, (field, row, effect) in enumerate(tally["effects"]):
            one, reason = Difference(field, row), None
            if effect == "none" and place < MAX_EXAMINED:
                reason = unmatched(one, tally["names"], (self.draft, self.draft)) or set_aside(one, {})
            entries.append(effect_entry(one, effect, reason.text if reason else ""))
        return super().summarise(tally) | {"effects": entries}


def _effects(
    events: Sequence[BattleEvent], pair: tuple[Ruleset, Ruleset], names: Names, tries: int
) -> dict[Difference, Verdict]:
    """Returns the effect of each changed rule on a battle that the draft changes.

    Untried rules are left out.
    """
    (played, draft), found = pair, differences(*pair)
    effects: dict[Difference, Verdict] = {
        one: "none" for one in found[:MAX_EXAMINED] if (why := unmatched(one, names, pair)) and why.is_proof
    }
    doubtful = [one for one in found if one not in effects]
    if len(doubtful) == 1:
        return effects | {doubtful[0]: "changes"}
    drafted = [attack.draft for attack in repriced(events, draft)] if tries else []
    for one in sorted(doubtful, key=lambda one: set_aside(one, {}) is not None)[:tries]:
        try:
            without, alone = (
                read_ruleset(taking(draft, played, one)),
                read_ruleset(taking(played, draft, one)),
            )
        except BadInput:
            continue
        if _differ(zip(drafted, (attack.draft for attack in repriced(events, without)), strict=False)):
            effects[one] = "changes"
        else:
            matters_alone = _differ((attack.played, attack.draft) for attack in repriced(events, alone))
            effects[one] = "hidden" if matters_alone else "none"
    return effects


def _differ(attacks: Iterable[tuple[Sequence[Expected], Sequence[Expected]]]) -> bool:
    """Whether any attack's two expected results differ."""
    sums = ([sum(weapon.wounds for weapon in weapons) for weapons in pair] for pair in attacks)
    return any(not math.isclose(one, other, abs_tol=1e-9) for one, other in sums)

"""One attack's exact odds as a study, so that they can be kept, shared and compared."""

import math
from typing import Any

from msgspec import Struct

from ..core.profiles import Unit
from ..core.ruleset import Ruleset
from ..core.shapes import plain
from ..errors import BadInput
from ..odds import scenario_odds
from ..odds.wording import title_of
from ..scenario import Attack, read_scenario
from .figures import CHANCE, Figure, figure


class AttackInputs(Struct, kw_only=True, forbid_unknown_fields=True, tag_field="kind", tag="attack"):
    """A scenario."""

    attacker: Unit
    target: Unit
    attack: Attack
    ruleset: Ruleset | None = None


class OneAttack:
    Inputs = AttackInputs
    is_exact = True

    def __init__(self, inputs: dict[str, Any]) -> None:
        self.scenario = read_scenario({key: value for key, value in inputs.items() if key != "kind"})
        if self.scenario.attack.is_fight:
            raise BadInput("attack.kind", "a fight has no exact odds: simulate it")
        self.title = title_of(self.scenario)

    def chunk_count(self) -> int:
        return 1

    def run(self, index: int) -> Any:
        return plain(scenario_odds(self.scenario))

    def merge(self, tally: Any, output: Any) -> Any:
        return output

    def summarise(self, tally: Any) -> dict[str, Any]:
        models, points = nouns_for(self.scenario.target)
        means = [(f"{models} lost", tally["mean_casualties"]), (f"{points} lost", tally["mean_wounds"])]
        # A weapon has a step for each way in which it is used.
        for stage, words in (("hits", "Hits"), ("wounds", "Wounding hits"), ("unsaved", "Unsaved hits")):
            means.append((words, math.fsum(step[stage] for step in tally["steps"])))
        figures = [figure([label], "Average", mean) for label, mean in means]
        figures += _at_least(models, tally["casualties"])
        if len(tally["wounds"]) > len(tally["casualties"]):
            figures += _at_least(points, tally["wounds"])
        figures += [figure([result["name"]], CHANCE, result["chance"]) for result in tally["damage"]]
        return {"headings": ["Outcome"], "figures": figures, **tally}


def nouns_for(target: Unit) -> tuple[str, str]:
    return ("Vehicles", "Hull points") if target.is_vehicle else ("Models", "Wounds")


def _at_least(noun: str, chances: list[float]) -> list[Figure]:
    return [
        figure([f"{noun} lost: at least {n}"], CHANCE, min(1, math.fsum(chances[n:])))
        for n in range(1, len(chances))
    ]

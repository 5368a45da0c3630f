"""A firefight or a melee between two units, as a study."""

from typing import Any

from msgspec import Struct

from ..core.profiles import Unit
from ..core.ruleset import Ruleset
from ..errors import BadInput
from ..odds import simulation
from ..odds.wording import FIGHT_RESULTS, FLIGHTS, period_of, title_of
from ..scenario import Attack, read_scenario
from .figures import CHANCE, Figure, figure

SIDES = ("attacker", "target")


class FightInputs(Struct, kw_only=True, forbid_unknown_fields=True, tag_field="kind", tag="fight"):
    """A scenario whose attack is a firefight or a melee, with trials and a seed."""

    attacker: Unit
    target: Unit
    attack: Attack
    ruleset: Ruleset | None = None
    trials: int | None = None
    seed: int | None = None


class UnitFight(simulation.Simulation):
    Inputs = FightInputs
    is_exact = False

    def __init__(self, inputs: dict[str, Any]) -> None:
        parts = {key: value for key, value in inputs.items() if key not in ("kind", "trials", "seed")}
        scenario = read_scenario(parts)
        if not scenario.attack.is_fight:
            raise BadInput("attack.kind", "must be firefight or melee")
        trials, seed = inputs.get("trials"), inputs.get("seed")
        super().__init__(
            scenario,
            simulation.usual_trials(scenario) if trials is None else trials,
            0 if seed is None else seed,
        )
        simulation.check(scenario, self.trials, self.seed)
        self.title = title_of(scenario)

    def summarise(self, tally: Any) -> dict[str, Any]:
        result = super().summarise(tally)
        return {
            "headings": ["Outcome"],
            "figures": fight_figures(self.scenario.attack.kind, result),
            **result,
        }


def fight_figures(kind: str, result: dict[str, Any]) -> list[Figure]:
    """Of a fight's simulation."""
    intervals, labels = result["intervals"], FIGHT_RESULTS | {"both_wiped_out": "Both wiped out"} | FLIGHTS
    figures = [
        figure([label], CHANCE, result[key], intervals[key]) for key, label in labels.items() if key in result
    ]
    for side in SIDES:
        turns = enumerate(zip(result["survivors"][side], intervals["survivors"][side], strict=True), 1)
        figures += [
            figure([f"{side.title()}'s survivors after {period_of(kind)} {turn}"], "Average", mean, interval)
            for turn, (mean, interval) in turns
        ]
    return figures

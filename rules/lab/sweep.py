"""The sweep: one attack's exact odds, as one or two things about it change."""

from typing import Annotated, Any

from msgspec import Meta, Struct
from msgspec.structs import replace

from ..core.profiles import Record, Short
from ..core.ruleset import Ruleset
from ..core.shapes import read
from ..errors import BadInput
from ..odds.exact import scenario_odds
from ..reading import ruleset_data
from ..scenario import Scenario, read_scenario, squads_of
from ..system.baseline import is_idle, stock_meaning
from ..system.systems import STOCK, is_baseline, ram_refusal
from .grid import MODELS, WOUNDS, Cell, Grid, losses
from .inputs import RulesetInput, ruleset_in
from .variables import OF_THE_ATTACK, OF_THE_RULESET, VARIABLES, Value, in_words, varied

MAX_VALUES = 50
WIPED_OUT = "Chance to wipe out"


class SweepAxis(Record, frozen=True, kw_only=True):
    what: Short
    """av, iv, pen, visual_cover, protective_cover, range, attacker_size, target_size or a ruleset option."""
    values: Annotated[tuple[bool | int | Short, ...], Meta(min_length=2, max_length=MAX_VALUES)] | None = None
    """Left out, the usual ones."""


class SweepInputs(Struct, kw_only=True, forbid_unknown_fields=True, tag_field="kind", tag="sweep"):
    scenario: Annotated[dict[str, Any], Meta(description="A scenario, without its ruleset.")]
    vary: Annotated[tuple[SweepAxis, ...], Meta(min_length=1, max_length=2)]
    ruleset: RulesetInput = None


class Sweep(Grid):
    Inputs = SweepInputs
    measures = (MODELS, WOUNDS, WIPED_OUT)

    def __init__(self, inputs: dict[str, Any]) -> None:
        given = read(inputs, SweepInputs)
        self.scenario = _scenario(given)
        self.values: dict[str, list[Value]] = {}
        for place, axis in enumerate(given.vary):
            try:
                self._check(axis.what)
                self.values[axis.what] = _values(axis)
            except BadInput as error:
                raise error.inside(f"vary[{place}]") from None
        self.headings = [VARIABLES[name].label for name in self.values]
        self.axes = [[in_words(value) for value in values] for values in self.values.values()]
        matchup = f"{self.scenario.attacker.name} against {self.scenario.target.name}"
        self.title = f"{matchup}: {' and '.join(self.headings)}"
        self.notes = self._caveats()

    def _check(self, name: str) -> None:
        kind = self.scenario.attack.kind
        if name not in VARIABLES:
            known = ", ".join(VARIABLES)
            raise BadInput("what", f"must be one of: {known}")
        if name in self.values:
            raise BadInput("what", "is being varied already: pick something else")
        if name in OF_THE_ATTACK and kind != "shoot":
            raise BadInput("what", "matters only to shooting")
        if name in ("pen", "attacker_size") and kind == "ram":
            raise BadInput("what", "does not matter to a ram")
        if name == "system" and kind == "ram":
            raise BadInput("what", f"cannot be the game system, as {ram_refusal(STOCK)}")
        if name == "av" and self.scenario.target.is_vehicle:
            raise BadInput("what", "cannot be AV, as a vehicle has none")

    def _caveats(self) -> list[str]:
        notes = list(self.scenario.override_notes)
        granted = max(figure.traits.iv for figure in squads_of(self.scenario)[1].living)
        if "iv" in self.values and granted:
            notes.append(
                f"A special rule gives the target IV {granted}, which counts where it is the better."
            )
        if self.values.keys() & {"attacker_size", "target_size"}:
            notes.append(
                "A unit gains or loses its most numerous model first, and then loses those listed last."
            )
        systems = self.values.get("system", [self.scenario.ruleset.system])
        for ruleset in (replace(self.scenario.ruleset, system=system) for system in systems):
            notes += self._on_stock(ruleset) if is_baseline(ruleset) else self._on_fluffhammer()
        return notes

    def _on_stock(self, ruleset: Ruleset) -> list[str]:
        idle = [n for n in self.values if n in OF_THE_RULESET and is_idle(ruleset, n.partition(".")[0])]
        return [
            *filter(None, map(stock_meaning, self.values)),
            *(f'"{VARIABLES[name].label}" does nothing in stock 7th edition.' for name in idle),
        ]

    def _on_fluffhammer(self) -> list[str]:
        notes = []
        if "pen" in self.values and self.scenario.attack.kind == "strike":
            notes.append("The Pen varied is the weapon's. In melee, Strength gives Pen too.")
        may_evade = self.scenario.attack.kind == "shoot" and self.scenario.ruleset.evasion != "off"
        if "av" in self.values and may_evade:
            notes.append("Only a model whose Initiative beats its AV evades, so more AV can cost lives.")
        return notes

    def cell(self, *places: int) -> Cell:
        settings = {name: values[n] for (name, values), n in zip(self.values.items(), places, strict=True)}
        odds = scenario_odds(varied(self.scenario, settings))
        # Over a sweep of ranges, "is out of range" would be true of some cells only.
        notes = [note for note in odds.notes if "range" not in settings or "out of range" not in note]
        return Cell([*losses(odds), odds.casualties[-1]], odds.not_automated, tuple(notes))


def _scenario(given: SweepInputs) -> Scenario:
    data = dict(given.scenario)
    if data.get("ruleset"):
        raise BadInput("scenario.ruleset", "has no place in a sweep: give `ruleset` beside `scenario`")
    data["ruleset"] = ruleset_data(ruleset_in({"ruleset": given.ruleset}))
    if isinstance(data.get("attack"), dict) and any(axis.what == "range" for axis in given.vary):
        data["attack"] = {"range": 0} | data["attack"]
    try:
        scenario = read_scenario(data)
    except BadInput as error:
        raise error.inside("scenario") from None
    if scenario.attack.is_fight:
        raise BadInput("scenario.attack.kind", "must be shoot, strike or ram, which have exact odds")
    return scenario


def _values(axis: SweepAxis) -> list[Value]:
    variable = VARIABLES[axis.what]
    allowed = variable.allowed
    values = list(axis.values or variable.usual or allowed)
    for value in values:
        if type(value) is not type(allowed[0]) or value not in allowed:
            choices = (
                f"whole numbers from {allowed[0]} to {allowed[-1]}"
                if variable.is_number
                else f"among {', '.join(str(choice).lower() for choice in allowed)}"
            )
            raise BadInput("values", f"must be {choices}, not {value}")
    if len(set(values)) < len(values):
        raise BadInput("values", "must all be different")
    return sorted(values, key=int) if variable.is_number else values

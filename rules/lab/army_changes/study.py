"""The study of what changed for an army, from stock 7th edition to a ruleset."""

import math
from collections.abc import Iterator
from typing import Annotated, Any

from msgspec import Meta, Struct

from ...attack.firing import guns_of
from ...attack.melee import can_strike, melee_weapons
from ...core.armour_overrides import wearers_in
from ...core.profiles import Unit
from ...core.shapes import read
from ...errors import BadInput
from ...odds.wording import unusable_weapons
from ...system.baseline import BASELINE_NOTE, ruleset_notes
from ...system.systems import is_baseline
from ...system.table_units import TableUnit
from ..figures import Figure, figure
from ..grid import told_apart
from ..inputs import ArmyInput, RulesetInput, limited_army_in, ruleset_in
from ..values.encounters import ENCOUNTERS, Encounter
from ..values.field import cannot_fight, field_of
from .attribution import PLACES, StageResults, Stages, Way, shares
from .causes import CAUSES
from .examples import example_of

MAX_FIELD_ARMIES = 20
MAX_ENEMIES = 60
NOTABLE = 0.03
"""A cause that adds less than this share is no reason worth giving."""
ALL_CAUSES = "All causes"
MEASURES: dict[Way, str] = {"kills": "Change in kills (%)", "survives": "Change in survival (%)"}
TYPICAL = {
    name: next(place for place, one in enumerate(ENCOUNTERS) if one._replace(weight=0) == wanted)
    for name, wanted in (("shooting", Encounter(0, 12)), ("charging", Encounter(0, charged=True)))
}
"""The places of the two attacks that are listed for every enemy."""
METHOD = (
    "Kills are the points that a unit removes in one attack. Survival is how many enemy attacks it lasts."
    " Both are averages against every enemy unit, in a mix of ranges, cover and facings, and melee counts"
    " for a quarter. Damage to a vehicle counts by the firepower that it loses. Speed, Morale, Sweep,"
    " rams, powers and objectives are not counted."
)


class ChangesInputs(Struct, kw_only=True, forbid_unknown_fields=True, tag_field="kind", tag="changes"):
    army: ArmyInput
    field: Annotated[
        list[ArmyInput],
        Meta(max_length=MAX_FIELD_ARMIES, description="The enemies. Left out, the army and the starters."),
    ] = []
    ruleset: RulesetInput = None


class ArmyChanges:
    """A chunk is one unit, and a tally is the list of those done."""

    Inputs = ChangesInputs
    is_exact = True

    def __init__(self, inputs: dict[str, Any]) -> None:
        given = read(inputs, ChangesInputs)
        self.ruleset = ruleset_in(inputs)
        if is_baseline(self.ruleset):
            raise BadInput("ruleset", "cannot be stock 7th edition, as this study compares it with that")
        self.army = limited_army_in(given.army, "army")
        self._names = told_apart(unit.name for unit in self.army.units)
        self.enemies = [limited_army_in(one, f"field[{place}]") for place, one in enumerate(given.field)] or [
            self.army
        ]
        self._stages = Stages(self.ruleset)
        self._everyone = [unit for army in self.enemies for unit in army.units]
        self._unfit = {unit: cannot_fight(unit) for unit in {*self.army.units, *self._everyone}}
        self._field = field_of((unit for unit in self._everyone if not self._unfit[unit]), MAX_ENEMIES)
        if not self._field:
            raise BadInput("field", "has no unit with all of its stats")
        self._in_field = {enemy.unit: enemy.unit for enemy in self._field}
        self.title = f"What changed for {self.army.name}"

    def chunk_count(self) -> int:
        return len(self.army.units)

    def run(self, index: int) -> list[Any]:
        unit = self.army.units[index]
        row: dict[str, Any] = {"name": self._names[index], "kills": None, "survives": None, "attacks": []}
        if self._unfit[unit]:
            return [row | {"note": self._unfit[unit]}]
        # Means are remembered by identity, so the field's copy of a unit has half of its work done.
        results = self._stages.results(self._in_field.get(unit, unit), self._field)
        row |= {way: self._change(results, way) for way in MEASURES}
        return [row | {"note": self._unarmed(unit), "attacks": self._attacks(results)}]

    def merge(self, tally: list[Any], output: list[Any]) -> list[Any]:
        return tally + output

    def summarise(self, tally: list[Any]) -> dict[str, Any]:
        if len(tally) == self.chunk_count():
            self._stages = Stages(self.ruleset)  # A finished study may be kept, and its tables are large.
        units = [*self.army.units, *(enemy.unit for enemy in self._field)]
        listed = {rule for unit in units for rule in unit.rule_names()}
        special = self._stages.last.rulebook.special
        return {
            "headings": ["Unit", "Cause"],
            "figures": [one for row in tally for one in _figures(row)],
            "units": tally,
            "field": [army.name for army in self.enemies],
            "notes": list(self._notes(units)),
            "not_automated": sorted(special.not_automated(listed)),
        }

    def _change(self, results: StageResults, way: Way) -> dict[str, Any]:
        values = results.values(way)
        stock, now = (value if math.isfinite(value) else None for value in (values[0], values[-1]))
        found: dict[str, Any] = {"stock": stock, "now": now, "change": None, "causes": {}, "reasons": []}
        if not (values[0] and all(map(math.isfinite, values))):
            return found | {"why": _no_figure(way, stock, now)}
        change, causes = round(values[-1] / values[0] - 1, PLACES) + 0.0, shares(values)
        # The largest cause in the direction of the whole change, and then the largest against it.
        ordered = sorted(causes, key=causes.__getitem__, reverse=change >= 0)
        main, against = ordered[0], ordered[-1]
        named = [main] * bool(causes[main])
        named += [against] * (abs(causes[against]) >= NOTABLE and causes[against] * causes[main] < 0)
        reasons = [self._reason(results, way, cause, causes[cause]) for cause in named]
        return found | {"change": change, "causes": causes, "reasons": reasons}

    def _reason(self, results: StageResults, way: Way, cause: str, share: float) -> dict[str, Any]:
        attack = results.example(way, cause)
        example = example_of(attack, self._stages.stock, self._stages.last) if attack else ""
        return {"cause": cause, "share": share, "says": CAUSES[cause].says, "example": example}

    def _attacks(self, results: StageResults) -> list[dict[str, Any]]:
        names = told_apart(enemy.unit.name for enemy in self._field)
        return [
            {"enemy": name, "models": stock.enemy.unit.size, "vehicle": stock.enemy.unit.is_vehicle}
            | {kind: [stock.dealt[place].loss, now.dealt[place].loss] for kind, place in TYPICAL.items()}
            for name, stock, now in zip(names, results.stages[0], results.stages[-1], strict=True)
        ]

    def _unarmed(self, unit: Unit) -> str:
        figures = list(TableUnit("unit", 0, unit, self._stages.last.rulebook).entries())
        if any(guns_of(one) or (can_strike(one) and melee_weapons(one)) for one in figures):
            return ""
        return "It is unarmed" + (
            ", so only its basic melee attacks count." if any(map(can_strike, figures)) else "."
        )

    def _notes(self, units: list[Unit]) -> Iterator[str]:
        yield from (METHOD, BASELINE_NOTE)
        if self.ruleset.special_rules:
            yield "The ruleset's taught rules count under stock rules too, so they are never a cause."
        yield from ruleset_notes(self.ruleset, wearers_in(units))
        yield from unusable_weapons(units)
        if unfit := dict.fromkeys(unit.name for unit in self._everyone if self._unfit[unit]):
            yield f"These enemies are incomplete or too large, so they are left out: {', '.join(unfit)}."
        if len({unit for unit in self._everyone if not self._unfit[unit]}) > MAX_ENEMIES:
            yield f"A sample of up to {MAX_ENEMIES} units was used as the enemy."
        if any(not enemy.unit.points for enemy in self._field):
            yield "An enemy with no points cost counts as 1 point, so killing it counts for little."


def _no_figure(way: Way, stock: float | None, now: float | None) -> str:
    if way == "kills":
        return "Under stock rules it harms no enemy unit." if now else "It harms nothing in the field."
    if (stock is None) == (now is None):
        return "Too few enemy units can harm it." if stock else "No enemy unit can harm it."
    return f"Under {'stock' if stock is None else 'these'} rules no enemy unit can harm it."


def _figures(row: dict[str, Any]) -> Iterator[Figure]:
    labels = {None: ALL_CAUSES} | {name: cause.label for name, cause in CAUSES.items()}
    for cause, label in labels.items():
        for way, measure in MEASURES.items():
            found = row[way] or {"change": None, "causes": {}, "why": row["note"]}
            share = found["causes"].get(cause) if cause else found["change"]
            if share is not None:
                yield figure([row["name"], label], measure, round(100 * share, PLACES))
            elif not cause:
                yield figure([row["name"], label], measure, None) | {"why": found["why"]}

"""Suggested costs: each published cost, scaled by what the ruleset does to the unit's value."""

import math
from collections.abc import Sequence
from typing import Annotated, Any, NamedTuple

from msgspec import Meta, Struct
from msgspec.structs import replace

from ..attack.firing import guns_of
from ..attack.melee import can_strike, melee_weapons
from ..core.armour_overrides import wearers_in
from ..core.profiles import Army, Unit
from ..core.ruleset import Ruleset
from ..core.shapes import read
from ..errors import BadInput
from ..odds.wording import unusable_weapons
from ..rulebook import BUILT_IN_RULES, Rulebook
from ..system.baseline import BASELINE_NOTE, ruleset_notes
from ..system.systems import as_baseline
from ..system.table_units import TableUnit
from .figures import figure
from .grid import told_apart
from .inputs import ArmyInput, RulesetInput, army_in, ruleset_in
from .values.field import MAX_ENEMIES, cannot_fight, field_of, in_order, meetings_of, value_of
from .values.means import Valuer
from .values.pricing import Priced, flags_of, rounded, scaled, values_of

MAX_ARMIES = 200
MAX_UNITS = 3000
UNITS_A_CHUNK = 2
PUBLISHED, SUGGESTED, LOW, HIGH = "Published cost", "Suggested cost", "Low end of range", "High end of range"
GUIDE = (
    "These costs are a guide. They count shooting, melee and staying alive, with each model's first"
    " weapons. They do not count speed, morale, psychic powers, help to other units or objectives."
)
TAUGHT = (
    "A rule that you taught counts under stock rules too, since a published cost already pays for a unit's"
    " rules. A built-in rule that you changed is a house rule, so it changes costs."
)
RANGE = (
    "The range shows how much a cost depends on your table. It is the lowest and the highest cost found"
    " against only half of the enemy units, at only short or long range, and only in the open or in cover."
)


class CostsInputs(Struct, kw_only=True, forbid_unknown_fields=True, tag_field="kind", tag="costs"):
    armies: Annotated[list[ArmyInput], Meta(max_length=MAX_ARMIES, description="The field.")] = []
    campaign: Annotated[
        str | None, Meta(description="A campaign's id. Its approved armies then replace `armies`.")
    ] = None
    ruleset: RulesetInput = None


class _Entry(NamedTuple):
    """One different unit."""

    unit: Unit
    copies: int
    flags: list[str]
    kept: str
    """Why it keeps its cost and is no part of the field, or nothing."""


def _as_published(ruleset: Ruleset) -> Ruleset:
    """Returns the rules that published costs pay for: stock ones, with no built-in rule changed."""
    taught = (rule for rule in ruleset.special_rules if BUILT_IN_RULES.status_of(rule.name) != "played")
    return replace(as_baseline(ruleset), special_rules=tuple(taught))


class Costs:
    """A tally has a row for each different unit that is valued, so a partial one is the first rows."""

    Inputs = CostsInputs
    is_exact = True

    def __init__(self, inputs: dict[str, Any]) -> None:
        given = read(inputs, CostsInputs)
        self.armies = _armies(given.armies)
        self.ruleset = ruleset_in(inputs)
        self._valuers = self._new_valuers()
        units = [unit for army in self.armies for unit in army.units]
        self._entries = [self._entry(unit, copies) for unit, copies in in_order(units)]
        self._valued = [entry for entry in self._entries if not entry.kept]
        self._field = field_of(entry.unit for entry in self._valued for _ in range(entry.copies))
        first, others = self.armies[0].name, len(self.armies) - 1
        named = first + f" and {others} more" * bool(others) if given.campaign is None else "a campaign"
        self.title = f"Suggested costs for {named}"

    def _new_valuers(self) -> tuple[Valuer, Valuer]:
        valuer, stock = Valuer(self.ruleset), _as_published(self.ruleset)
        return valuer, valuer if self.ruleset == stock else Valuer(stock)

    def _entry(self, unit: Unit, copies: int) -> _Entry:
        table_unit = TableUnit("unit", 0, unit, self._valuers[0].rulebook)
        figures = list(table_unit.entries())
        shoots = any(map(guns_of, figures))
        armed, kept = shoots or any(map(melee_weapons, figures)), cannot_fight(unit)
        if not kept and (unit.points or 0) <= 0:
            kept = "It has no published cost to scale."
        if not kept and not (shoots or any(map(can_strike, figures))):
            kept = "It has no attack to value."
        return _Entry(unit, copies, flags_of(table_unit, armed=armed), kept)

    def chunk_count(self) -> int:
        return max(1, math.ceil(len(self._valued) / UNITS_A_CHUNK))

    def run(self, index: int) -> list[Any]:
        rows = []
        for entry in self._valued[index * UNITS_A_CHUNK :][:UNITS_A_CHUNK]:
            now, stock = (meetings_of(valuer, entry.unit, self._field) for valuer in self._valuers)
            parts = [part if math.isfinite(part) else None for part in (*value_of(now), *value_of(stock))]
            rows.append([values_of(now), values_of(stock), parts])
            if not any(enemy.unit is entry.unit for enemy in self._field):
                for valuer in self._valuers:
                    valuer.forget(entry.unit)
        return rows

    def merge(self, tally: list[Any], output: list[Any]) -> list[Any]:
        return tally + output

    def summarise(self, tally: list[Any]) -> dict[str, Any]:
        """No cost is given until all are known, as each depends on the rest."""
        done = len(tally) == len(self._valued)
        units = self._listed(self._costs(tally)) if done else []
        if done:
            self._valuers = self._new_valuers()  # A finished study may be kept, and their tables are large.
        labels = [
            (army, name)
            for army, one in zip(told_apart(army.name for army in self.armies), self.armies, strict=True)
            for name in told_apart(unit.name for unit in one.units)
        ]
        measures = {PUBLISHED: "points", SUGGESTED: "suggested", LOW: "low", HIGH: "high"}
        return {
            "headings": ["Army", "Unit"],
            "figures": [
                figure(label, measure, unit[key]) | {"note": _note(unit)}
                for label, unit in zip(labels, units, strict=False)
                for measure, key in measures.items()
            ],
            "units": units,
            "notes": self._notes() if done else [],
            "not_automated": self._not_automated() if done else [],
        }

    def _costs(self, tally: list[Any]) -> dict[Unit, dict[str, Any]]:
        by_view = [
            [
                Priced(entry.unit.points or 0, entry.copies, now / stock if now and stock else None)
                for entry, now, stock in zip(self._valued, nows, stocks, strict=True)
            ]
            for nows, stocks in zip(
                *(zip(*(row[side] for row in tally), strict=True) for side in (0, 1)), strict=True
            )
        ]
        whole, exact = rounded(by_view[0]) if by_view else [], [scaled(view) for view in by_view]
        costs = {entry.unit: _kept(entry, entry.kept) for entry in self._entries}
        for place, (entry, (nows, stocks, parts)) in enumerate(zip(self._valued, tally, strict=True)):
            if not by_view[0][place].ratio:
                lack = "No enemy unit can harm it" if None in parts else "It can harm no enemy unit"
                costs[entry.unit] = _kept(entry, f"{lack} under one of the two rulesets.")
                continue
            points = entry.unit.points or 0
            others = (cost[place] for cost, view in zip(exact, by_view, strict=True) if view[place].ratio)
            spread = [whole[place], *(max(min(1, points), points + round(cost - points)) for cost in others)]
            costs[entry.unit] |= {
                "suggested": whole[place],
                "low": min(spread),
                "high": max(spread),
                "value": nows[0],
                "stock_value": stocks[0],
                "offence": parts[0] / parts[2],
                "durability": parts[1] / parts[3],
            }
        return costs

    def _listed(self, costs: dict[Unit, dict[str, Any]]) -> list[dict[str, Any]]:
        names = told_apart(army.name for army in self.armies)
        return [
            {"army": names[number], "name": unit.name, **costs[unit], "place": [number, place]}
            for number, army in enumerate(self.armies)
            for place, unit in enumerate(army.units)
        ]

    def _notes(self) -> list[str]:
        units = [entry.unit for entry in self._valued]
        notes = [GUIDE, RANGE]
        if self.ruleset.special_rules:
            notes.append(TAUGHT)
        if len(units) > MAX_ENEMIES:
            notes.append(f"A sample of {MAX_ENEMIES} of these armies' units was used as the enemy.")
        notes += [BASELINE_NOTE, *unusable_weapons(units), *ruleset_notes(self.ruleset, wearers_in(units))]
        return list(dict.fromkeys(notes))

    def _not_automated(self) -> list[str]:
        listed = {rule for entry in self._valued for rule in entry.unit.rule_names()}
        return sorted(Rulebook.of(self.ruleset).special.not_automated(listed))


def _kept(entry: _Entry, why: str) -> dict[str, Any]:
    points = entry.unit.points
    unknown = dict.fromkeys(("value", "stock_value", "offence", "durability"))
    return (
        dict.fromkeys(("points", "suggested", "low", "high"), points)
        | {"flags": entry.flags, "kept": why}
        | unknown
    )


def _note(unit: dict[str, Any]) -> str:
    if unit["kept"]:
        return f"Unchanged. {unit['kept']}"
    return f"A guide{', and less reliable: ' * bool(unit['flags'])}{', '.join(unit['flags'])}."


def check_field(armies: Sequence[Army]) -> None:
    if len(armies) > MAX_ARMIES or sum(len(army.units) for army in armies) > MAX_UNITS:
        raise BadInput("armies", f"are past the limit of {MAX_ARMIES} armies and {MAX_UNITS:,} units in all")


def _armies(given: list[Any]) -> list[Army]:
    armies = []
    for place, data in enumerate(given):
        armies.append(army_in(data, f"armies[{place}]"))
        check_field(armies)
    if not armies:
        raise BadInput("armies", "must name at least one army")
    return armies

"""A unit's card: `{% load units %}{% unit_card unit %}`, for any `rules.core.profiles.Unit`."""

from collections import Counter
from itertools import groupby
from typing import Any, NamedTuple

from django import template
from msgspec.structs import replace

from campaigns.rosters.words import points_text, type_name
from rules.campaign.costs import Price
from rules.core.dice import Need, ladder
from rules.core.profiles import Model, Unit, Weapon
from rules.core.weapons import is_melee, missing_cells
from rules.rulebook import STANDARD_RULEBOOK, Rulebook
from rules.special.changes import Applied
from rules.system.saves import Protection
from rules.system.systems import system_of
from rules.system.table_units import Figure, TableUnit

register = template.Library()
register.filter(type_name)
register.filter("points", points_text)

PENS = range(11)
STATS = {
    "ws": ("WS", "Weapon Skill"),
    "bs": ("BS", "Ballistic Skill"),
    "s": ("S", "Strength"),
    "t": ("T", "Toughness"),
    "w": ("W", "Wounds"),
    "front": ("Front", "Front armour"),
    "side": ("Side", "Side armour"),
    "rear": ("Rear", "Rear armour"),
    "i": ("I", "Initiative"),
    "a": ("A", "Attacks"),
    "ld": ("Ld", "Leadership"),
    "av": ("AV", "Armour Value"),
    "iv": ("IV", "Invulnerable Value"),
    "hp": ("HP", "Hull Points"),
    "move": ("Move", "Movement, in inches"),
    "capacity": ("Seats", "Transport capacity"),
}


class Stat(NamedTuple):
    label: str
    title: str
    value: int | str | None
    listed: int | str | None = None
    """What its profile says, if a rule has changed it."""


@register.inclusion_tag("partials/unit_card.html")
def unit_card(
    unit: Unit,
    position: int | None = None,
    rulebook: Rulebook | None = None,
    on_table: TableUnit | None = None,
    price: Price | None = None,
) -> dict[str, Any]:
    """Draws a unit, with one table for each stat line. `position` gives the anchor `#unit-N`.

    The stats include every effect that has no condition, and those in force on the unit `on_table`.
    """
    rulebook = rulebook or STANDARD_RULEBOOK
    lines: dict[tuple[Stat, ...], list[Model]] = {}
    weapons: dict[Weapon, None] = {}
    # One model of each entry is enough to see what its rules make of it.
    samples = replace(unit, models=tuple(replace(model, count=1) for model in unit.models))
    figures = list((on_table or TableUnit("", 0, samples, rulebook)).entries())
    bearers = on_table.living if on_table else figures
    shared = tuple({one: None for f in bearers for one in f.changes.projected if not one.effect.enemy})
    for listed, figure in zip(unit.models, figures, strict=True):
        if count := listed.count - sum(0 <= n - figure.index < listed.count for n in figure.unit.away):
            model = replace(_as_it_stands(figure, shared), count=count)
            lines.setdefault(_stats(unit, model, listed), []).append(model)
            weapons |= dict.fromkeys(listed.weapons)
    return {
        "unit": unit,
        "price": price,
        "anchor": "" if position is None else f"unit-{position}",
        "kind": type_name(unit.type),
        "gaps": list(dict.fromkeys(STATS[stat][0] for _, stat in unit.missing_stats())),
        "lines": [
            {
                "stats": stats,
                "saves": _saves(unit, models[0], rulebook),
                "entries": [_entry(m, rulebook) for m in models],
            }
            for stats, models in lines.items()
        ],
        "weapons": [weapon_row(weapon, rulebook=rulebook) for weapon in sorted(weapons, key=is_melee)],
        "rules": _rules(unit.rules, rulebook),
    }


def weapon_row(weapon: Weapon, source: str = "", rulebook: Rulebook = STANDARD_RULEBOOK) -> dict[str, Any]:
    return {
        "weapon": weapon,
        "cells": _cells(weapon),
        "rules": _rules(weapon.rules, rulebook),
        "source": source,
    }


def _as_it_stands(figure: Figure, shared: tuple[Applied, ...]) -> Model:
    """Returns its profile under its own effects, and those that other models give the whole unit."""
    changes = figure.changes_with(None, shared)
    changed = (name for name in changes.stats & STATS.keys() if isinstance(getattr(figure.listed, name), int))
    return replace(figure.model, **{name: figure.stat(name, changes) for name in {*changed, "iv"}})


def _stats(unit: Unit, model: Model, listed: Model) -> tuple[Stat, ...]:
    extras = [stat for stat in ("move", "capacity", "iv") if getattr(model, stat)]
    shown = {*unit.stats_of(model), *(extras if unit.is_vehicle else ["iv"])}
    values = ((names, getattr(model, s), getattr(listed, s)) for s, names in STATS.items() if s in shown)
    return tuple(Stat(*names, now, None if was == now else was) for names, now, was in values)


def _saves(unit: Unit, model: Model, rulebook: Rulebook) -> list[tuple[str, Need]]:
    """Returns each range of Pen that leaves the same save, with that save."""
    if unit.is_vehicle or model.av is None:
        return []
    in_the_open = Protection(model, "shooting", model.av, model.iv, cover=None, jinks=False, named=False)
    needs = [ladder(system_of(rulebook.ruleset).save(in_the_open, pen)[0]) for pen in PENS]
    runs = [(need, list(pens)) for need, pens in groupby(PENS, needs.__getitem__)]
    return [(f"{pens[0]}\N{EN DASH}{pens[-1]}" if pens[1:] else str(pens[0]), need) for need, pens in runs]


def _entry(model: Model, rulebook: Rulebook) -> dict[str, Any]:
    carried = Counter(weapon.name for weapon in model.weapons)
    gear = [
        name if count == 1 else f"{count} \N{MULTIPLICATION SIGN} {name}" for name, count in carried.items()
    ]
    return {
        "model": model,
        "gear": [*gear, *filter(None, [model.armour])],
        "rules": _rules(model.rules, rulebook),
    }


def _cells(weapon: Weapon) -> list[int | str | None]:
    """Returns type, range, Strength and Pen. None is a gap, and a dash is a cell that it does not need."""
    reach: str | None = None if weapon.range is None else str(weapon.range)
    if is_melee(weapon):
        reach = None
    elif isinstance(weapon.range, int):
        reach = f'{weapon.min_range}\N{EN DASH}{reach}"' if weapon.min_range else f'{reach}"'
    if reach is None and "range" not in missing_cells(weapon):
        reach = "\N{EN DASH}"
    return [weapon.type, reach, weapon.s, weapon.pen]


def _rules(spellings: tuple[str, ...], rulebook: Rulebook) -> dict[str, Any] | None:
    special = rulebook.special
    known: dict[str, list[tuple[str, str]]] = {"played": [], "reminder": [], "no_effect": []}
    for name in dict.fromkeys(spellings):
        if rule := special.find(name):
            # One that grants an unknown rule is itself played, and that rule is listed as unknown.
            known.get(special.status_of(name), known["played"]).append((name, rule.summary or rule.reminder))
    return {**known, "unknown": special.not_automated(spellings)} if spellings else None

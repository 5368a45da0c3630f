"""A unit's card: `{% load units %}{% unit_card unit %}`, for any `rules.profiles.Unit`."""

from collections import Counter
from itertools import groupby
from typing import Any, NamedTuple

from django import template

from rules.dice import Need, ladder
from rules.profiles import Model, Unit, Weapon
from rules.saves import save_rating
from rules.special import find_rule, not_automated
from rules.weapons import is_melee, missing_cells

register = template.Library()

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


@register.filter
def points(value: float) -> str:
    """1845 as "1,845", and half points only where there are some."""
    return f"{value:,.2f}".rstrip("0").rstrip(".")


@register.inclusion_tag("partials/unit_card.html")
def unit_card(unit: Unit, position: int | None = None) -> dict[str, Any]:
    """Models that share a stat line are listed above one table. `position` gives the anchor `#unit-N`."""
    lines: dict[tuple[Stat, ...], list[Model]] = {}
    for model in unit.models:
        lines.setdefault(_stats(unit, model), []).append(model)
    weapons = dict.fromkeys(weapon for model in unit.models for weapon in model.weapons)
    return {
        "unit": unit,
        "anchor": "" if position is None else f"unit-{position}",
        "kind": unit.type.replace("_", " "),
        "gaps": list(dict.fromkeys(STATS[stat][0] for _, stat in unit.missing_stats())),
        "lines": [
            {"stats": stats, "saves": _saves(unit, models[0]), "entries": [_entry(m) for m in models]}
            for stats, models in lines.items()
        ],
        "weapons": [weapon_row(weapon) for weapon in sorted(weapons, key=is_melee)],
        "rules": _rules(unit.rules),
    }


def weapon_row(weapon: Weapon, source: str = "") -> dict[str, Any]:
    return {"weapon": weapon, "cells": _cells(weapon), "rules": _rules(weapon.rules), "source": source}


def _stats(unit: Unit, model: Model) -> tuple[Stat, ...]:
    extras = [stat for stat in ("move", "capacity", "iv") if getattr(model, stat)]
    shown = {*unit.stats_of(model), *(extras if unit.is_vehicle else ["iv"])}
    return tuple(Stat(*names, getattr(model, stat)) for stat, names in STATS.items() if stat in shown)


def _saves(unit: Unit, model: Model) -> list[tuple[str, Need]]:
    """Runs of Pen that leave the same save."""
    if unit.is_vehicle or model.av is None:
        return []
    needs = [ladder(save_rating(model.av, model.iv, pen)) for pen in PENS]
    runs = [(need, list(pens)) for need, pens in groupby(PENS, needs.__getitem__)]
    return [(f"{pens[0]}\N{EN DASH}{pens[-1]}" if pens[1:] else str(pens[0]), need) for need, pens in runs]


def _entry(model: Model) -> dict[str, Any]:
    carried = Counter(weapon.name for weapon in model.weapons)
    gear = [
        name if count == 1 else f"{count} \N{MULTIPLICATION SIGN} {name}" for name, count in carried.items()
    ]
    return {"model": model, "gear": [*gear, *filter(None, [model.armour])], "rules": _rules(model.rules)}


def _cells(weapon: Weapon) -> list[int | str | None]:
    """Type, range, Strength and Pen. None is a gap, and a dash is a cell that this weapon does not need."""
    reach: str | None = None if weapon.range is None else str(weapon.range)
    if is_melee(weapon):
        reach = None
    elif isinstance(weapon.range, int):
        reach = f'{weapon.min_range}\N{EN DASH}{reach}"' if weapon.min_range else f'{reach}"'
    if reach is None and "range" not in missing_cells(weapon):
        reach = "\N{EN DASH}"
    return [weapon.type, reach, weapon.s, weapon.pen]


def _rules(spellings: tuple[str, ...]) -> dict[str, Any] | None:
    played = [(name, rule.summary) for name in dict.fromkeys(spellings) if (rule := find_rule(name))]
    return {"played": played, "unknown": not_automated(spellings)} if spellings else None

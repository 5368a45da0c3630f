"""The sheets for a round of combat, and for one unit's blows alone."""

from typing import Any, NamedTuple

from django.http import QueryDict

from rules.attack.melee import (
    BARE_HANDS,
    HAMMER_STEP,
    blows_of,
    can_strike,
    hammer_of_wrath,
    may_sweep,
    melee_weapons,
)
from rules.attack.volley import Engagement, Exposure, grouped_into_volleys, unplayed_rules
from rules.battle.actions.blows import fighters_of
from rules.battle.actions.charge import facing_touched
from rules.battle.actions.combat import REFUSE, combat_of, round_of
from rules.battle.commands import Fight, Orders, Strike
from rules.battle.preview import preview
from rules.battle.table import Table, model_id
from rules.errors import BadInput
from rules.odds.exact import odds_of
from rules.revisions import Fix
from rules.system.squads import Squad
from rules.system.table_units import Figure

from ..charts.plots import percent
from . import menus, special_rules
from .menus import Menu, Posted
from .page import BattlePage, UnitSummary

MOST_SWEEPERS = 20


class Blows(NamedTuple):
    step: int
    weapon: str
    numbers: str

    @property
    def when(self) -> str:
        return "First" if self.step == HAMMER_STEP else f"I {self.step}"


def _chances(page: BattlePage, engagement: Engagement) -> dict[str, Any]:
    try:
        odds = odds_of(engagement, page.battle.rulebook)
    except BadInput:
        return {"summary": "Too large for exact odds. It can still be rolled."}
    blows = [
        Blows(volley.step, volley.weapon, menus.numbers_needed(step, "attack"))
        for volley, step in zip(engagement.volleys, odds.steps, strict=True)
    ]
    noun = "hull points" if engagement.target.is_vehicle else "wounds"
    summary = f"{odds.mean_wounds:.1f} {noun} on average, {percent(odds.casualties[-1], 0)} to destroy it"
    if odds.stay_down:
        summary += f"; {odds.mean_casualties - odds.mean_returned:.1f} models stay down"
    named = {"by_rules": menus.rules_named(odds), "not_automated": odds.not_automated}
    return {"blows": blows, "summary": summary, "at_a_glance": summary} | named


def _weapons(squad: Squad) -> list[str]:
    names = dict.fromkeys(weapon.name for figure in squad.living for weapon in melee_weapons(figure))
    return list(names | {BARE_HANDS.name: None}) if names else []


def strike(page: BattlePage, typed: QueryDict, attacker: UnitSummary, target: UnitSummary) -> dict[str, Any]:
    strikers, struck = page.table.squad(attacker.id), page.table.squad(target.id)
    apart = struck.lead.id not in page.table.place_of(strikers).engaged
    fields = dict(typed.lists()) | ({"charged": ["on"]} if apart and "kind" not in typed else {})
    action, shown = menus.checked(page, "strike", fields)
    if isinstance(action, Strike):
        engagement = preview(page.battle, action).engagement
        shown |= _chances(page, engagement) if engagement.volleys else {"summary": "Has already struck."}
    declared = special_rules.as_declared(page, action).squads([attacker.id, target.id])
    shown |= special_rules.of_pair(page, strikers, struck, ("strikes", "defends"))
    return shown | {
        **special_rules.chosen(action, declared),
        "reminders": special_rules.reminders(declared, "fight"),
        "apart": apart,
        "weapons": _weapons(strikers),
        "facing": [menus.facings("facing", struck.living[0])] if struck.is_vehicle else [],
        "defence": menus.defence(page, struck),
        "results": menus.damage_results("results", struck),
        "standing": len(struck.living),
        "in_order": page.battle.rulebook.has(Fix.STRIKE_IN_ORDER),
    }


def fight(
    page: BattlePage, typed: QueryDict, unit: UnitSummary, target: UnitSummary | None = None
) -> dict[str, Any]:
    """Returns the Fight sheet's context. It ignores the fields of a part that was just switched off."""
    squads = combat_of(page.table, page.table.squad(unit.id))
    off = ("attacker", "target", "sweeps", "rival", *(() if "_losses" in typed else ("losses",)))
    fields = {name: values for name, values in typed.lists() if not name.startswith(off)}
    fields["unit"] = [unit.id]
    sides = [_orders(page, squad, f"orders.{n}.", unit, target) for n, squad in enumerate(squads)]
    for side in sides:
        fields.setdefault(f"{side['prefix']}unit", [side["unit"].id])
        for menu in side["target"]:
            fields.setdefault(menu.name, list(menu.chosen))
    parts = {
        "duel": _duel(page, squads, typed, fields),
        "sweepers": _sweepers(page, squads, typed, fields),
        "losses": _losses(page, squads, fields) if "_losses" in typed else [],
    }
    action, shown = menus.checked(page, "fight", fields)
    table = special_rules.as_declared(page, action)
    declared = [table.squad(squad.lead.id) for squad in squads]
    if isinstance(action, Fight):
        orders = {one.unit: one for one in action.orders}
        for side, squad in zip(sides, declared, strict=True):
            side |= _blows(page, table, squad, orders.get(squad.lead.id) or Orders(unit=squad.lead.id))
    duellists = [figure.name for squad in squads for figure in squad.living if figure.has("duelling")]
    shown |= special_rules.chosen(action, declared) | {
        "panels": [side["panel"] for side in sides],
        **special_rules.switches(page, squads),
        "reminders": special_rules.reminders(declared, "fight"),
        "at_a_glance": " · ".join(
            f"{side['unit'].name}: {side['summary'].partition(',')[0]}" for side in sides if "summary" in side
        ),
    }
    return shown | parts | {"fighter": unit, "sides": sides, "duellists": duellists}


def _orders(
    page: BattlePage, squad: Squad, prefix: str, unit: UnitSummary, target: UnitSummary | None
) -> dict[str, Any]:
    table = page.table
    enemies = [(enemy.lead.id, page.unit(enemy.lead.id).label) for enemy in table.enemies_engaged(squad)]
    tapped = [table.squad(target.id).lead.id] if target and table.unit(unit.id) in squad.units else []
    hammers = squad.has("charged") and bool(hammer_of_wrath(squad.living, round_of(squad)))
    return {
        "unit": page.unit(squad.lead.id),
        "prefix": prefix,
        "panel": special_rules.panel(
            page, f"{prefix}modifiers", "fights", squad, next(iter(table.enemies_engaged(squad)), squad)
        ),
        "yours": page.seat.runs_unit(squad.lead),
        "target": [Menu(f"{prefix}target", "Strikes at", enemies, tapped)] if enemies[1:] else [],
        "weapons": _weapons(squad),
        "able": sum(map(can_strike, squad.living)),
        "hammers": len(squad.living) if hammers else 0,
        "defence": menus.defence(page, squad, prefix),
    }


def _blows(page: BattlePage, table: Table, squad: Squad, orders: Orders) -> dict[str, Any]:
    """Returns the squad's blows and their odds, if every model lives to strike, with no duel or Sweep."""
    if squad.has("struck"):
        return {"summary": "Has already struck."}
    enemy = (table.squad(orders.target) if orders.target else table.enemies_engaged(squad)[0]).crew()
    models = [figure for unit in squad.units for figure in unit.living]
    fighters = [f for f in fighters_of(squad)[: orders.fighters] if not f.has("blows_struck")]
    this_round = round_of(squad, orders.weapons).against(squad, enemy)
    volleys = grouped_into_volleys([blows_of(figure, this_round, table.rulebook) for figure in fighters])
    if squad.has("charged") and not squad.has("hammered"):
        volleys += hammer_of_wrath(models[: orders.touching], this_round, facing_touched(squad))
    if not (volleys and enemy.living):
        struck = any(figure.has("blows_struck") for figure in models)
        return {"summary": "Has already struck." if struck else "Does not strike."}
    unplayed = unplayed_rules(fighters, special_rules.rules_of(squad, {v.weapon for v in volleys}), enemy)
    in_order = tuple(sorted(volleys, key=lambda volley: -volley.step))
    engagement = Engagement(in_order, enemy, Exposure(), unplayed)
    return _chances(page, engagement) | {"enemy": page.names.unit(enemy.lead.id)}


def _named(page: BattlePage, figure: Figure) -> tuple[str, str]:
    unit = page.names.unit(figure.unit.id)
    return model_id(figure), unit if len(figure.unit.figures) == 1 else f"{figure.name} of {unit}"


def _duel(page: BattlePage, squads: list[Squad], typed: QueryDict, fields: Posted) -> dict[str, Any]:
    """Returns the menus for a duel. It adds the chosen rival to `fields`, if that suits the challenger."""
    figures = [figure for squad in squads for figure in squad.living]
    characters = [figure for figure in figures if figure.is_character and can_strike(figure)]
    if len({one.unit.side for one in characters}) < 2 or any(figure.has("duelling") for figure in figures):
        return {}
    calls = Menu("challenger", "Challenger", [("", "Nobody"), *(_named(page, one) for one in characters)])
    challenger = next((one for one in characters if model_id(one) == typed.get("challenger")), None)
    if challenger is None:
        return {"calls": [calls], "stamp": "none"}
    rivals = [_named(page, one) for one in characters if one.unit.side != challenger.unit.side]
    options = [("", "Ask their player"), *rivals, (REFUSE, "Nobody: refused")]
    fields["rival"] = [value for value, _ in options if value == typed.get("rival")]
    answer = Menu("rival", "Accepted by", options, fields["rival"])
    return {"calls": [calls], "answer": [answer], "stamp": model_id(challenger)}


def _sweepers(
    page: BattlePage, squads: list[Squad], typed: QueryDict, fields: Posted
) -> list[dict[str, Any]]:
    """Returns a row for each model that may Sweep. Those with anyone in contact are added to `fields`."""
    able = [figure for squad in squads for figure in squad.living if may_sweep(figure) and can_strike(figure)]
    rows = []
    for position, figure in enumerate(able[:MOST_SWEEPERS]):
        prefix, (model, name) = f"sweeps.{position}.", _named(page, figure)
        sweeps = any(typed.getlist(f"{prefix}contact"))
        if sweeps:
            fields |= {prefix + field: typed.getlist(prefix + field) for field in ("contact", "sweeps")}
            fields[f"{prefix}model"] = [model]
        near = [
            {
                "unit": page.unit(squad.lead.id),
                "friend": squad.lead.side == figure.unit.side,
                "menus": found,
            }
            for squad in sorted(squads, key=lambda squad: squad.lead.side == figure.unit.side)
            if (found := menus.how_many(f"{prefix}contact", (f for f in squad.living if f is not figure)))
        ]
        rows.append({"prefix": prefix, "model": model, "name": name, "sweeps": sweeps, "near": near})
    return rows


def _losses(page: BattlePage, squads: list[Squad], fields: Posted) -> list[dict[str, Any]]:
    """Returns a row for each unit's casualties, and adds each unit to `fields`."""
    rows = []
    for position, unit in enumerate(unit for squad in squads for unit in squad.units if unit.living):
        prefix = f"losses.{position}."
        fields[f"{prefix}unit"] = [unit.id]
        rows.append(
            {
                "prefix": prefix,
                "unit": page.unit(unit.id),
                "spare": max(figure.wounds for figure in unit.living) - 1,
                "results": menus.damage_results(f"{prefix}results", Squad([unit])),
            }
        )
    return rows

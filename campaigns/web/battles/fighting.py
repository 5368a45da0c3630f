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
from rules.attack.shooting import gathered
from rules.attack.volley import Engagement, Exposure
from rules.battle.charge import facing_touched
from rules.battle.combat import REFUSE, combat_of, round_of
from rules.battle.commands import Fight, Orders, Strike
from rules.battle.preview import preview
from rules.battle.table import model_id
from rules.errors import BadInput
from rules.odds.exact import odds_of
from rules.squad import Figure, Squad

from ..charts import percent
from . import menus
from .menus import Menu, Posted
from .scene import Piece, Scene

MOST_SWEEPERS = 20


class Blows(NamedTuple):
    step: int
    weapon: str
    numbers: str

    @property
    def when(self) -> str:
        return "First" if self.step == HAMMER_STEP else f"I {self.step}"


def _chances(scene: Scene, engagement: Engagement) -> dict[str, Any]:
    try:
        odds = odds_of(engagement, scene.battle.setup.ruleset)
    except BadInput:
        return {"summary": "Too large for exact odds. It can still be rolled."}
    blows = [
        Blows(volley.step, volley.weapon, menus.numbers_needed(step, "attack"))
        for volley, step in zip(engagement.volleys, odds.steps, strict=True)
    ]
    noun = "hull points" if engagement.target.is_vehicle else "wounds"
    summary = f"{odds.mean_wounds:.1f} {noun} on average, {percent(odds.casualties[-1], 0)} to destroy it"
    return {"blows": blows, "summary": summary, "not_automated": odds.not_automated}


def _weapons(squad: Squad) -> list[str]:
    names = dict.fromkeys(weapon.name for figure in squad.living for weapon in melee_weapons(figure))
    return list(names | {BARE_HANDS.name: None}) if names else []


def strike(scene: Scene, typed: QueryDict, attacker: Piece, target: Piece) -> dict[str, Any]:
    strikers, struck = scene.table.squad(attacker.id), scene.table.squad(target.id)
    apart = struck.lead.id not in scene.table.place_of(strikers).engaged
    fields = dict(typed.lists()) | ({"charged": ["on"]} if apart and "kind" not in typed else {})
    action, shown = menus.checked(scene, "strike", fields)
    if isinstance(action, Strike):
        shown |= _chances(scene, preview(scene.battle, action).engagement)
    return shown | {
        "apart": apart,
        "weapons": _weapons(strikers),
        "facing": [menus.facings("facing", struck.living[0])] if struck.is_vehicle else [],
        "defence": menus.defence(scene, struck),
        "results": menus.damage_results("results", struck),
        "standing": len(struck.living),
    }


def fight(scene: Scene, typed: QueryDict, unit: Piece, target: Piece | None = None) -> dict[str, Any]:
    """A part of the form that has just been switched off is still in `typed`, and is left out here."""
    squads = combat_of(scene.table, scene.table.squad(unit.id))
    off = ("attacker", "target", "sweeps", "rival", *(() if "_losses" in typed else ("losses",)))
    fields = {name: values for name, values in typed.lists() if not name.startswith(off)}
    fields["unit"] = [unit.id]
    sides = [_orders(scene, squad, f"orders.{n}.", unit, target) for n, squad in enumerate(squads)]
    for side in sides:
        fields.setdefault(f"{side['prefix']}unit", [side["piece"].id])
        for menu in side["target"]:
            fields.setdefault(menu.name, list(menu.chosen))
    parts = {
        "duel": _duel(scene, squads, typed, fields),
        "sweepers": _sweepers(scene, squads, typed, fields),
        "losses": _losses(scene, squads, fields) if "_losses" in typed else [],
    }
    action, shown = menus.checked(scene, "fight", fields)
    if isinstance(action, Fight):
        orders = {one.unit: one for one in action.orders}
        for side, squad in zip(sides, squads, strict=True):
            side |= _blows(scene, squad, orders.get(squad.lead.id) or Orders(unit=squad.lead.id))
    duellists = [figure.name for squad in squads for figure in squad.living if figure.has("duelling")]
    return shown | parts | {"fighter": unit, "sides": sides, "duellists": duellists}


def _orders(scene: Scene, squad: Squad, prefix: str, unit: Piece, target: Piece | None) -> dict[str, Any]:
    table = scene.table
    enemies = [(enemy.lead.id, scene.names.unit(enemy.lead.id)) for enemy in table.enemies_engaged(squad)]
    tapped = [table.squad(target.id).lead.id] if target and table.troop(unit.id) in squad.troops else []
    hammers = squad.has("charged") and bool(hammer_of_wrath(squad.living))
    return {
        "piece": scene.piece(squad.lead.id),
        "prefix": prefix,
        "target": [Menu(f"{prefix}target", "Strikes at", enemies, tapped)] if enemies[1:] else [],
        "weapons": _weapons(squad),
        "able": sum(map(can_strike, squad.living)),
        "hammers": len(squad.living) if hammers else 0,
        "defence": menus.defence(scene, squad, prefix),
    }


def _blows(scene: Scene, squad: Squad, orders: Orders) -> dict[str, Any]:
    """As if nobody fell before their step, and with no duel or Sweep."""
    table = scene.table
    if squad.has("struck"):
        return {"summary": "Has already struck."}
    enemy = (table.squad(orders.target) if orders.target else table.enemies_engaged(squad)[0]).crew()
    models = [figure for troop in squad.troops for figure in troop.living]
    fighters = [figure for figure in models if can_strike(figure)][: orders.fighters]
    this_round = round_of(squad, orders.weapons)
    volleys = gathered([blows_of(figure, this_round, table.ruleset) for figure in fighters])
    if squad.has("charged"):
        volleys += hammer_of_wrath(models[: orders.touching], facing_touched(squad))
    if not (volleys and enemy.living):
        return {"summary": "Does not strike."}
    engagement = Engagement(tuple(sorted(volleys, key=lambda volley: -volley.step)), enemy, Exposure(), ())
    return _chances(scene, engagement) | {"enemy": scene.names.unit(enemy.lead.id)}


def _named(scene: Scene, figure: Figure) -> tuple[str, str]:
    unit = scene.names.unit(figure.troop.id)
    return model_id(figure), unit if len(figure.troop.figures) == 1 else f"{figure.name} of {unit}"


def _duel(scene: Scene, squads: list[Squad], typed: QueryDict, fields: Posted) -> dict[str, Any]:
    """Adds the rival to `fields`, if it suits the challenger."""
    figures = [figure for squad in squads for figure in squad.living]
    heroes = [figure for figure in figures if figure.is_character and can_strike(figure)]
    if len({hero.troop.side for hero in heroes}) < 2 or any(figure.has("duelling") for figure in figures):
        return {}
    calls = Menu("challenger", "Challenger", [("", "Nobody"), *(_named(scene, hero) for hero in heroes)])
    challenger = next((hero for hero in heroes if model_id(hero) == typed.get("challenger")), None)
    if challenger is None:
        return {"calls": [calls], "stamp": "none"}
    rivals = [_named(scene, hero) for hero in heroes if hero.troop.side != challenger.troop.side]
    options = [("", "Ask their player"), *rivals, (REFUSE, "Nobody: refused")]
    fields["rival"] = [value for value, _ in options if value == typed.get("rival")]
    answer = Menu("rival", "Accepted by", options, fields["rival"])
    return {"calls": [calls], "answer": [answer], "stamp": model_id(challenger)}


def _sweepers(scene: Scene, squads: list[Squad], typed: QueryDict, fields: Posted) -> list[dict[str, Any]]:
    """Adds to `fields` the Sweep of each model that has anyone in contact."""
    able = [figure for squad in squads for figure in squad.living if may_sweep(figure) and can_strike(figure)]
    rows = []
    for position, figure in enumerate(able[:MOST_SWEEPERS]):
        prefix, (model, name) = f"sweeps.{position}.", _named(scene, figure)
        sweeps = any(typed.getlist(f"{prefix}contact"))
        if sweeps:
            fields |= {prefix + field: typed.getlist(prefix + field) for field in ("contact", "sweeps")}
            fields[f"{prefix}model"] = [model]
        near = [
            {
                "piece": scene.piece(squad.lead.id),
                "friend": squad.lead.side == figure.troop.side,
                "menus": found,
            }
            for squad in sorted(squads, key=lambda squad: squad.lead.side == figure.troop.side)
            if (found := menus.how_many(f"{prefix}contact", (f for f in squad.living if f is not figure)))
        ]
        rows.append({"prefix": prefix, "model": model, "name": name, "sweeps": sweeps, "near": near})
    return rows


def _losses(scene: Scene, squads: list[Squad], fields: Posted) -> list[dict[str, Any]]:
    """Adds each unit to `fields`."""
    rows = []
    for position, troop in enumerate(troop for squad in squads for troop in squad.troops if troop.living):
        prefix = f"losses.{position}."
        fields[f"{prefix}unit"] = [troop.id]
        rows.append(
            {
                "prefix": prefix,
                "piece": scene.piece(troop.id),
                "spare": max(figure.wounds for figure in troop.living) - 1,
                "results": menus.damage_results(f"{prefix}results", Squad([troop])),
            }
        )
    return rows

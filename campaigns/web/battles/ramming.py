"""The ram's sheet: who is in the path, how far off, and what each does about it."""

from typing import Any, NamedTuple

from django.http import QueryDict

from rules.attack.firing import guns_of
from rules.attack.melee import BARE_HANDS, melee_weapons
from rules.battle.commands import MAX_PATH
from rules.battle.play import label_of
from rules.battle.table import model_id
from rules.system.movement import allowance
from rules.system.ram import ram_pen, ram_strength
from rules.system.squads import Squad
from rules.system.table_units import Figure

from . import menus
from .menus import Menu
from .page import BattlePage, UnitSummary

USUAL_DISTANCE = 6
FURTHEST_LISTED = 36


class Obstacle(NamedTuple):
    unit: UnitSummary
    inches: int
    shown: list[Menu]
    folded: list[Menu]


def ram(
    page: BattlePage, typed: QueryDict, attacker: UnitSummary, target: UnitSummary | None = None
) -> dict[str, Any]:
    table = page.table
    squadron = table.squad(attacker.id)
    vehicles = {model_id(f): f for f in sorted(squadron.living, key=lambda f: f.has("immobilised"))}
    rammer = vehicles.get(typed.get("_rammer", "")) or next(iter(vehicles.values()))
    speed = allowance(squadron.only([rammer]), table.rulebook).inches
    about = {squad.lead.id: squad for squad in page.deployed() if squad.living != [rammer]}
    tapped = [table.squad(target.id).lead.id] if target and "kind" not in typed else typed.getlist("_path")
    # Rows are numbered afresh whenever their order changes, so each is found by its unit.
    earlier = {
        values[-1]: name.removesuffix("unit")
        for name, values in typed.lists()
        if name.startswith("path.") and name.endswith(".unit")
    }
    found = [
        _obstacle(page, typed, earlier.get(key, ""), squad, rammer, speed)
        for key, squad in about.items()
        if key in tapped
    ]
    path = sorted(found, key=lambda obstacle: obstacle.inches)[:MAX_PATH]
    fields = {"attacker": [model_id(rammer)], "dice": typed.getlist("dice")}
    for position, obstacle in enumerate(path):
        fields[f"path.{position}.unit"] = [obstacle.unit.id]
        for group in (obstacle.shown, obstacle.folded):
            group[:] = [menu._replace(name=f"path.{position}.{menu.name}") for menu in group]
            fields |= {menu.name: list(menu.chosen) for menu in group}
    _, shown = menus.checked(page, "ram", fields)
    choice = [(key, f"No. {f.index + 1}: {label_of(f)}") for key, f in vehicles.items()]
    return (shown if path else shown | {"problem": "Pick who is in the path."}) | {
        "vehicle": attacker,
        "rammer": model_id(rammer),
        "squadron": [Menu("_rammer", "Which vehicle", choice)] if choice[1:] else [],
        "speed": speed,
        "strength": ram_strength(rammer.armour("front") + rammer.traits.ram_bonus, tank=rammer.traits.tank),
        "about": [{"unit": page.unit(key), "chosen": key in tapped} for key in about],
        "path": path,
        "hits": [(obstacle.unit.name, obstacle.inches, ram_pen(obstacle.inches)) for obstacle in path],
        "stamp": " ".join([model_id(rammer), *(obstacle.unit.id for obstacle in path)]),
    }


def _obstacle(
    page: BattlePage, typed: QueryDict, was: str, squad: Squad, rammer: Figure, speed: int
) -> Obstacle:
    """Returns one unit's row in the path. `was` is the prefix of its fields in `typed`."""

    def kept(listed: list[Menu]) -> list[Menu]:
        return [menu._replace(chosen=typed.getlist(was + menu.name) if was else ()) for menu in listed]

    reach = {str(inches): inches for inches in range(max(speed, FURTHEST_LISTED) + 1)}
    inches = reach.get(typed.get(f"{was}distance", ""), min(USUAL_DISTANCE, speed))
    distance = Menu("distance", "Distance", [(key, f'{key}"') for key in reach], [str(inches)])
    others = [figure for figure in squad.living if figure is not rammer]
    folded = menus.how_many("models", others, "\N{EN DASH}") if others[1:] else []
    if squad.is_vehicle:
        choice = menus.facings("facing", others[0])
    else:
        foe = squad.lead.side != rammer.unit.side
        responses = [("", "Ask each"), ("dodge", "Dodge")]
        responses += [("death_or_glory", "Death or Glory")] * foe
        choice = Menu("response", "Response", [*responses, ("neither", "Stand and take it")])
        folded += [_glory_weapons(others)] * foe
    return Obstacle(page.unit(squad.lead.id), inches, [distance, *kept([choice])], kept(folded))


def _glory_weapons(figures: list[Figure]) -> Menu:
    names = dict.fromkeys(
        weapon.name
        for figure in figures
        for weapon in (*(gun.weapon for gun in guns_of(figure)), *melee_weapons(figure), BARE_HANDS)
    )
    return Menu("weapon", "Death or Glory with", [("", "The likeliest"), *((name, name) for name in names)])

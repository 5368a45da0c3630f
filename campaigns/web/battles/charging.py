"""The sheets for getting into a combat and out of it."""

from typing import Any

from django.http import QueryDict

from rules.battle.charge import DIFFICULT_TERRAIN
from rules.dice import FACES
from rules.movement import MAX_CHARGE, pack_of

from ..charts import percent
from . import menus
from .scene import Piece, Scene

USUAL_DISTANCE = 6


def chance_to_reach(inches: int, *, slowed: bool, rerolls: bool) -> float:
    needed = inches + DIFFICULT_TERRAIN * slowed
    fails = sum(first + second < needed for first in FACES for second in FACES) / 36
    return 1 - (fails * fails if rerolls else fails)


def charge(scene: Scene, typed: QueryDict, attacker: Piece, target: Piece) -> dict[str, Any]:
    table = scene.table
    chargers, charged = table.squad(attacker.id), table.squad(target.id)
    slowed = "difficult_terrain" in typed and not chargers.anyone("move_through_cover")
    rerolls = "pack" in typed or chargers.everyone("fleet")
    _, shown = menus.checked(scene, "charge", {"distance": [str(USUAL_DISTANCE)]} | dict(typed.lists()))
    return shown | {
        "usual": USUAL_DISTANCE,
        "distances": [
            (inches, percent(chance_to_reach(inches, slowed=slowed, rerolls=rerolls), 0))
            for inches in range(1, MAX_CHARGE + 1)
        ],
        "fleet": chargers.everyone("fleet"),
        "jumps": pack_of(chargers) == "jump",
        "facing": [menus.facings("facing", charged.living[0])] if charged.is_vehicle else [],
        "further": [
            scene.piece(squad.lead.id)
            for squad in scene.deployed()
            if squad.lead.side == target.side and squad.lead is not charged.lead
        ],
        "overwatch": [
            menus.yes_or_no("overwatch", "Target fires Overwatch"),
            *menus.defence(scene, chargers),
        ],
    }


def hit_and_run(scene: Scene, typed: QueryDict, unit: Piece) -> dict[str, Any]:
    _, shown = menus.checked(scene, "hit_and_run", dict(typed.lists()))
    most = min(5, scene.table.squad(unit.id).initiative)
    return shown | {"most": most, "chance": percent(most / 6, 0)}

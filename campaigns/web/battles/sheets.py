"""Every sheet that the battle page can open.

To offer another kind of command, add an entry to SHEETS and a template `battles/sheets/KIND.html` that
extends `sheet.html`. Its fields are named as the command's are: see `fields.py`.
"""

from typing import Any

from django.http import QueryDict

from campaigns.services.errors import NotFound

from . import assault, shooting
from .scene import Piece, Scene
from .sheet import Sheet, in_play

MOST_MODELS_ONE_BY_ONE = 40


def _may_attack(scene: Scene, attacker: Piece, target: Piece) -> bool:
    return scene.seat.runs(attacker.side) and in_play(scene, attacker, target)


def _cover(scene: Scene, typed: QueryDict, unit: Piece) -> dict[str, Any]:
    return shooting.cover_choices(scene, unit)


def _adjust(scene: Scene, typed: QueryDict, unit: Piece) -> dict[str, Any]:
    """Models of one wound, and hordes, are only counted."""
    if unit.full == unit.size or unit.size > MOST_MODELS_ONE_BY_ONE:
        return {}
    models = [
        {"field": f"wounds.{figure.index}", "name": figure.name, "wounds": figure.wounds, "full": figure.full}
        for figure in scene.table.troop(unit.id).figures
    ]
    return {"models": models, "noun": "Hull points left" if unit.is_vehicle else "Wounds left"}


def _card(scene: Scene, typed: QueryDict, unit: Piece) -> dict[str, Any]:
    return {"profile": scene.table.troop(unit.id).unit}


def _finish(scene: Scene, typed: QueryDict) -> dict[str, Any]:
    scores = enumerate(zip(scene.names.sides, scene.board.outcome.points, strict=True))
    return {
        "sides": [{"field": f"points.{n}", "name": name, "points": points} for n, (name, points) in scores]
    }


SHEETS = (
    Sheet("shoot", "Shoot", "pair", shooting.context, _may_attack),
    *assault.SHEETS,
    Sheet("cover", "Cover", "unit", _cover),
    Sheet("adjust", "Adjust", "unit", _adjust, lambda scene, unit: scene.plays),
    Sheet("card", "Card", "unit", _card, lambda scene, unit: True),
    Sheet("note", "Add a note", "battle", offered=lambda scene: scene.plays),
    Sheet("finish", "Finish", "battle", _finish),
)
SUBJECTS = {"battle": (), "unit": ("unit",), "pair": ("attacker", "target")}


def offered(scene: Scene, scope: str, *pieces: Piece) -> list[Sheet]:
    return [sheet for sheet in SHEETS if sheet.scope == scope and sheet.offered(scene, *pieces)]


def opened(scene: Scene, typed: QueryDict) -> tuple[str, dict[str, Any]]:
    """The template and context of the sheet `_sheet`. "attack" is the first on offer for a pair of units."""
    name = typed.get("_sheet")
    scope = next((sheet.scope for sheet in SHEETS if sheet.name == name), "pair")
    ids = {role: typed.get(role, "") for role in SUBJECTS[scope]}
    if not set(ids.values()) <= scene.board.units.keys():
        raise NotFound("There is no such unit in this battle.")
    pieces = {role: scene.piece(unit_id) for role, unit_id in ids.items()}
    choice = offered(scene, scope, *pieces.values())
    sheet = next((sheet for sheet in choice if name in (sheet.name, "attack")), None)
    if sheet is None:
        raise NotFound("That cannot be done just now.")
    context = {"sheet": sheet, "others": choice if scope == "pair" and choice[1:] else [], **pieces}
    return f"battles/sheets/{sheet.name}.html", context | sheet.context(scene, typed, *pieces.values())

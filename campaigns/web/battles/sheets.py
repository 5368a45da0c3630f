"""Every sheet that the battle page can open.

To offer another kind of command, add an entry to SHEETS and a template `battles/sheets/KIND.html` that
extends `sheet.html`. Its fields are named as the command's are: see `fields.py`.
"""

from typing import Any

from django.http import QueryDict

from campaigns.services.errors import NotFound

from . import assault, last_word, moving, offline, retake, shooting
from .last_word import UNDO
from .scene import Piece, Scene
from .sheet import Sheet, in_play

MOST_BUTTONS = 8


def _may_attack(scene: Scene, attacker: Piece, target: Piece) -> bool:
    return scene.seat.runs(attacker.side) and in_play(scene, attacker, target)


def _cover(scene: Scene, typed: QueryDict, unit: Piece) -> dict[str, Any]:
    return shooting.cover_choices(scene, unit)


def _card(scene: Scene, typed: QueryDict, unit: Piece) -> dict[str, Any]:
    return {"profile": scene.table.troop(unit.id).unit}


def _menu(scene: Scene, typed: QueryDict, *unit: Piece) -> dict[str, Any]:
    choice = offered(scene, "unit" if unit else "battle", *unit)
    return {"menu": [sheet for sheet in choice if sheet.context is not _menu]}


SHEETS = (
    Sheet("shoot", "Shoot", "pair", shooting.context, _may_attack),
    *moving.SHEETS,
    *assault.SHEETS,
    Sheet("cover", "Cover", "unit", _cover, likely=lambda scene, unit: scene.on_the_table(unit.id)),
    last_word.ADJUST,
    Sheet("card", "Card", "unit", _card, lambda scene, unit: True),
    Sheet("unit_menu", "More", "unit", _menu),
    Sheet("note", "Add a note", "battle", offered=lambda scene: scene.plays),
    *last_word.SHEETS,
    Sheet("menu", "More", "battle", _menu),
)
SUBJECTS = {"battle": (), "unit": ("unit",), "pair": ("attacker", "target")}


def offered(scene: Scene, scope: str, *pieces: Piece) -> list[Sheet]:
    return [sheet for sheet in SHEETS if sheet.scope == scope and sheet.offered(scene, *pieces)]


def buttons(scene: Scene, scope: str, *pieces: Piece) -> list[Sheet]:
    """The likeliest sheets, in two rows of a phone at most, and More if that leaves any out."""
    choice = offered(scene, scope, *pieces)
    menu = [sheet for sheet in choice if sheet.context is _menu]
    likely = [sheet for sheet in choice if sheet not in menu and sheet.likely(scene, *pieces)]
    shown = likely[: MOST_BUTTONS - len(menu)]
    return shown + menu if len(shown + menu) < len(choice) else shown


def opened(scene: Scene, typed: QueryDict) -> tuple[str, dict[str, Any]]:
    """The template and context of the sheet `_sheet`. "attack" is the likeliest for a pair of units."""
    name = typed.get("_sheet")
    if name == "offline":
        return "battles/sheets/offline.html", offline.context(scene)
    for own in (UNDO, retake.SHEET):  # Each has a button of its own, and is in no menu.
        if name == own.name and own.offered(scene):
            return f"battles/sheets/{name}.html", {"sheet": own} | own.context(scene, typed)
    scope = next((sheet.scope for sheet in SHEETS if sheet.name == name), "pair")
    ids = {role: typed.get(role, "") for role in SUBJECTS[scope]}
    if not set(ids.values()) <= scene.board.units.keys():
        raise NotFound("There is no such unit in this battle.")
    pieces = {role: scene.piece(unit_id) for role, unit_id in ids.items()}
    choice = offered(scene, scope, *pieces.values())
    if name == "attack" and choice:
        wanted = assault.likeliest(scene, *pieces.values())
        name = next((sheet for sheet in choice if sheet.name == wanted), choice[0]).name
    sheet = next((sheet for sheet in choice if sheet.name == name), None)
    if sheet is None:
        raise NotFound("That cannot be done just now.")
    context = {"sheet": sheet, "others": choice if scope == "pair" and choice[1:] else [], **pieces}
    context["dice"] = scene.battle.setup.dice
    return f"battles/sheets/{sheet.name}.html", context | sheet.context(scene, typed, *pieces.values())

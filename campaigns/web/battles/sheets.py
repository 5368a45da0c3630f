"""Every sheet that the battle page can open.

To offer another kind of command, add an entry to SHEETS and a template `battles/sheets/KIND.html` that
extends `sheet.html`. Its fields are named as the command's are: see `web/fields.py`.
"""

from typing import Any

from django.http import QueryDict

from campaigns.narration.pregame import warlord_name
from campaigns.services.errors import NotFound
from rules.core.rule_shapes import Moment

from . import (
    abilities,
    assault,
    corrections,
    moving,
    offline,
    pregame,
    psychic,
    reserves,
    retake,
    rolls,
    scoring,
    shooting,
    special_rules,
    splitting,
    whole_battle,
)
from .page import BattlePage, UnitSummary
from .sheet import Sheet, own_in_play
from .summaries import warlords_in

MOST_BUTTONS = 8
MOMENTS: dict[str, Moment] = {
    **dict.fromkeys(("deploy", "arrive"), "deployment"),
    **dict.fromkeys(("move", "run", "flat_out", "embark", "disembark"), "movement"),
    **dict.fromkeys(("score", "finish"), "scoring"),
}
"""By sheet, the moment whose reminders it shows. An attack's sheet finds its own."""


def _cover(page: BattlePage, typed: QueryDict, unit: UnitSummary) -> dict[str, Any]:
    return shooting.cover_choices(page, unit)


def _card(page: BattlePage, typed: QueryDict, unit: UnitSummary) -> dict[str, Any]:
    on_table = page.table.unit(unit.id)
    led_by = [warlord_name(key, page.names) for key in warlords_in(page, unit.id)]
    return {
        "warlords": led_by,
        "profile": on_table.profile,
        "rulebook": page.table.rulebook,
        "on_table": on_table,
    }


def _menu(page: BattlePage, typed: QueryDict, *unit: UnitSummary) -> dict[str, Any]:
    choice = offered(page, "unit" if unit else "battle", *unit)
    on_the_scoreboard = "score" if page.battle.setup.mission else None
    return {"menu": [one for one in choice if one.context is not _menu and one.name != on_the_scoreboard]}


SHEETS = (
    Sheet("shoot", "Shoot", "pair", shooting.context, own_in_play),
    *abilities.SHEETS,
    *reserves.SHEETS,
    psychic.CAST,
    *moving.SHEETS,
    *splitting.SHEETS,
    *rolls.SHEETS,
    *assault.SHEETS,
    *psychic.SHEETS,
    Sheet("cover", "Cover", "unit", _cover, likely=lambda page, unit: page.on_the_table(unit.id)),
    abilities.SWITCHES,
    corrections.ADJUST,
    Sheet("card", "Card", "unit", _card, lambda page, unit: True),
    Sheet("unit_menu", "More", "unit", _menu),
    Sheet("note", "Add a note", "battle", offered=lambda page: page.plays),
    pregame.SHEET,
    *scoring.SHEETS,
    *whole_battle.SHEETS,
    Sheet("menu", "More", "battle", _menu),
)
SUBJECTS = {"battle": (), "unit": ("unit",), "pair": ("attacker", "target")}


def offered(page: BattlePage, scope: str, *units: UnitSummary) -> list[Sheet]:
    return [sheet for sheet in SHEETS if sheet.scope == scope and sheet.offered(page, *units)]


def buttons(page: BattlePage, scope: str, *units: UnitSummary) -> list[Sheet]:
    """Returns the likeliest sheets that fit two rows of a phone, and More if that leaves any out."""
    choice = offered(page, scope, *units)
    menu = [sheet for sheet in choice if sheet.context is _menu]
    likely = [sheet for sheet in choice if sheet.context is not _menu and sheet.likely(page, *units)]
    shown = likely[: MOST_BUTTONS - len(menu)]
    return shown + menu if len(shown + menu) < len(choice) else shown


def opened(page: BattlePage, typed: QueryDict) -> tuple[str, dict[str, Any]]:
    """Returns the template and context of the sheet `_sheet`. "attack" means a pair's likeliest sheet."""
    name = typed.get("_sheet")
    if name == "offline" and page.plays:
        return "battles/sheets/offline.html", offline.context(page)
    for own in (corrections.UNDO, retake.SHEET):  # Each has a button of its own, and is in no menu.
        if name == own.name and own.offered(page):
            return f"battles/sheets/{name}.html", {"sheet": own} | own.context(page, typed)
    scope = next((sheet.scope for sheet in SHEETS if sheet.name == name), "pair")
    ids = {role: typed.get(role, "") for role in SUBJECTS[scope]}
    if not set(ids.values()) <= page.board.units.keys():
        raise NotFound("There is no such unit in this battle.")
    units = {role: page.unit(unit_id) for role, unit_id in ids.items()}
    choice = offered(page, scope, *units.values())
    if name == "attack" and choice:
        wanted = assault.likeliest(page, *units.values())
        name = next((sheet for sheet in choice if sheet.name == wanted), choice[0]).name
    sheet = next((sheet for sheet in choice if sheet.name == name), None)
    if sheet is None:
        raise NotFound("That cannot be done just now.")
    context: dict[str, Any] = {
        "sheet": sheet,
        "others": choice if scope == "pair" and choice[1:] else [],
        **units,
    }
    context["dice"] = page.battle.setup.dice
    if moment := MOMENTS.get(sheet.name):
        context["due"] = special_rules.reminders(page.table.squads(ids.values() or None), moment)
    return f"battles/sheets/{sheet.name}.html", context | sheet.context(page, typed, *units.values())

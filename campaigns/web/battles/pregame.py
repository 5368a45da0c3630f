"""The checklist before turn 1: its sheet, and its reminder."""

from collections.abc import Iterable, Iterator
from typing import Any

from django.http import QueryDict

from campaigns.narration import counted, request_words
from campaigns.narration.deployments import DEPLOYMENTS
from campaigns.narration.names import listed
from campaigns.narration.pregame import trait_name, warlord_name
from rules.battle import checklist, warlords
from rules.battle.actions.pregame import NIGHT_ON, SEIZE_ON
from rules.battle.board.pregame import PregameStep
from rules.battle.commands import NameWarlord, SettleStep
from rules.battle.commands.pregame import STATED_BY
from rules.battle.consent import open_requests
from rules.battle.restrictions import deployment_is_over
from rules.battle.table import model_id

from .page import BattlePage
from .sheet import Reminder, Sheet, in_play, never

Asked = dict[object, dict[str, Any]]
"""The request that waits on a step, or on an army's Warlord."""
TITLES: dict[PregameStep, str] = {
    "attacker": "Attacker",
    "deployment": "Deployment",
    "night_fighting": "Night Fighting",
    "first_turn": "First turn",
    "seize": "Seize the Initiative",
}
ROLLS = {"deployment": "Roll", "night_fighting": f"Roll ({NIGHT_ON}+)", "seize": f"Roll ({SEIZE_ON}+)"}


def _result(page: BattlePage, step: PregameStep) -> str:
    pregame, sides = page.board.pregame, page.names.sides
    if step == "deployment":
        deployment = checklist.deployment_of(page.battle)
        return DEPLOYMENTS[deployment].name if deployment else ""
    if step == "night_fighting":
        return "Night in turn 1" if page.board.night else "Day"
    if step == "seize":
        return f"Seized by {sides[pregame.first]}" if pregame.seized else "Not seized"
    return sides[pregame.attacker if step == "attacker" else pregame.first]


def _options(page: BattlePage, step: PregameStep) -> list[tuple[object, str]]:
    if step == "deployment":
        return [(key, words.name) for key, words in DEPLOYMENTS.items()]
    if step == "night_fighting":
        return [("true", "Night"), ("false", "Day")]
    if step == "seize":
        return [("true", "Seized"), ("false", "Not seized")]
    return list(enumerate(page.names.sides))


def _step(page: BattlePage, step: PregameStep, asked: Asked) -> dict[str, Any]:
    pregame, is_left = page.board.pregame, step in checklist.steps_of(page.battle)
    done = step in pregame.settled or not is_left
    return {
        "step": step,
        "title": TITLES[step],
        "result": _result(page, step) if done else "",
        "how": "rolled" if step in pregame.rolled else "" if step in pregame.settled else "by the mission",
        "open": is_left and (step != "seize" or ("first_turn" in pregame.settled and not done)),
        "asked": asked.get(step),
        "roll": ROLLS.get(step, "Roll off"),
        "field": STATED_BY[step],
        "options": _options(page, step),
    }


def _armies(page: BattlePage) -> list[tuple[int, int]]:
    return sorted({(pin.side, pin.army) for pin in page.table.pins.values()})


def _is_yours(page: BattlePage, army: tuple[int, int]) -> bool:
    return page.seat.runs(army[0]) and army not in page.seat.others


def _labelled(page: BattlePage, models: Iterable[str]) -> dict[str, str]:
    """Returns the first model of each name, by that name."""
    labelled: dict[str, str] = {}
    for model in models:
        labelled.setdefault(warlord_name(model, page.names), model)
    return labelled


def _warlord(page: BattlePage, army: tuple[int, int], asked: Asked) -> dict[str, Any]:
    table, names = page.table, page.names
    units = [table.unit(key) for key in table.pins if table.army_of(key) == army]
    named, able = warlords.warlord_of(table, army), warlords.candidates(units)
    models = dict.fromkeys([*filter(None, [named]), *map(model_id, able)])
    trait = table.pregame.trait_of(named or "")
    rule = table.rulebook.special.find(trait) if trait else None
    from_list = warlords.listed_traits(table.figure(next(iter(models)))) if models and not trait else []
    return {
        "key": f"{army[0]}-{army[1]}",
        "side": army[0],
        "army": names.armies[army],
        "yours": _is_yours(page, army),
        "result": warlord_name(named, names) if named else "",
        "trait": trait_name(trait),
        "summary": rule and (rule.summary or rule.reminder),
        "from_list": listed(map(trait_name, from_list)),
        "asked": asked.get(army),
        "models": {} if army in page.seat.others else _labelled(page, models),
    }


def _reserves(page: BattlePage) -> dict[str, Any]:
    units = [unit for unit in map(page.unit, page.table.pins) if unit.left]
    waiting = [unit for unit in units if page.place_of(unit.id).reserve]
    mission = page.battle.setup.mission
    return {
        "allowed": mission is None or mission.reserves,
        "held": [
            (name, page.names.units(ids))
            for side, name in enumerate(page.names.sides)
            if (ids := [unit.id for unit in waiting if unit.side == side])
        ],
        "units": [
            (unit, "In reserve" if unit in waiting else "" if page.on_the_table(unit.id) else "Embarked")
            for unit in units
            if _is_yours(page, page.table.army_of(unit.id))
        ],
    }


def _asked(page: BattlePage) -> Asked:
    asked: Asked = {}
    for request in open_requests(page.battle):
        if isinstance(one := request.command, SettleStep | NameWarlord):
            asked[one.step if isinstance(one, SettleStep) else page.table.army_of(one.unit)] = {
                "seq": request.seq,
                "text": f"{page.names.seat(request.seat)} asks {request_words(one, page.names)}.",
                "mine": page.seat.is_with(request.seat),
            }
    return asked


def _context(page: BattlePage, typed: QueryDict) -> dict[str, Any]:
    asked = _asked(page)
    special, left = page.table.rulebook.special, checklist.steps_of(page.battle)
    shown = (step for step in TITLES if step in left or step not in ("attacker", "seize"))
    armies = sorted(_armies(page), key=lambda army: not _is_yours(page, army))
    return {
        "steps": {step: _step(page, step, asked) for step in shown},
        "deployment": checklist.deployment_of(page.battle),
        "attacker": page.board.pregame.attacker,
        "seizer": page.names.sides[checklist.seizing_side(page.table)],
        "warlords": [_warlord(page, army, asked) for army in armies],
        "table": [
            (name, trait_name(name), rule.summary)
            for name in warlords.TRAIT_TABLE
            if (rule := special.find(name))
        ],
        "rules": sorted(rule.name for rule in special.rules if rule.status != "no_effect"),
        "reserves": _reserves(page),
        "seq": page.view.seq,
        "own_sides": page.seat.sides,
        "begun": deployment_is_over(page.table),
    }


def _left(page: BattlePage) -> int:
    """Returns how many steps this viewer has still to settle, while a mission waits for turn 1."""
    if page.board.tick or not page.battle.setup.mission or deployment_is_over(page.table):
        return 0
    yours = (army for army in _armies(page) if _is_yours(page, army))
    return len(checklist.open_steps(page.battle)) + sum(
        warlords.warlord_of(page.table, army) is None for army in yours
    )


def reminders(page: BattlePage) -> Iterator[Reminder]:
    if left := _left(page):
        yield Reminder(f"Before turn 1: {counted(left, 'step')} to settle", SHEET.name, "Checklist")


def _offered(page: BattlePage) -> bool:
    """Once play has begun, only to those who have a use for it."""
    pregame = page.board.pregame
    used = page.battle.setup.mission or pregame.settled or pregame.warlords
    return in_play(page) and bool(used or not page.board.tick)


SHEET = Sheet("pregame", "Before turn 1", "battle", _context, _offered, likely=never)

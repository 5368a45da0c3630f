"""The sheets for getting into a combat and out of it."""

from typing import Any

from django.http import QueryDict

from rules.battle.commands import Charge
from rules.system.movement import MAX_CHARGE, charge_roll, initiative_test_up_to, pack_of

from ..charts.plots import percent
from . import menus, special_rules
from .page import BattlePage, UnitSummary

USUAL_DISTANCE = 6


def charge(page: BattlePage, typed: QueryDict, attacker: UnitSummary, target: UnitSummary) -> dict[str, Any]:
    action, shown = menus.checked(page, "charge", {"distance": [str(USUAL_DISTANCE)]} | dict(typed.lists()))
    table, inches = special_rules.as_declared(page, action), USUAL_DISTANCE
    if isinstance(action, Charge):
        inches = action.distance
    chargers, charged = table.squad(attacker.id), table.squad(target.id)
    roll = charge_roll(
        chargers, difficult_terrain="difficult_terrain" in typed, pack="pack" in typed, target=charged
    )
    shown |= special_rules.of_pair(page, chargers, charged, ("charges", "shoots"))
    shown |= special_rules.chosen(action, [chargers, charged])
    borne = special_rules.rules_of(chargers, ()) + special_rules.rules_of(charged, ())
    return shown | {
        "reminders": special_rules.reminders([chargers], "charge")
        + special_rules.reminders([charged], "charged"),
        "not_automated": table.rulebook.special.not_automated(borne),
        "at_a_glance": f'{percent(roll.chance(inches), 0)} to make {inches}"',
        "usual": USUAL_DISTANCE,
        "distances": [(inches, percent(roll.chance(inches), 0)) for inches in range(1, MAX_CHARGE + 1)],
        "fleet": chargers.everyone("fleet"),
        "jumps": pack_of(chargers) == "jump",
        "facing": [menus.facings("facing", charged.living[0])] if charged.is_vehicle else [],
        "further": [
            page.unit(squad.lead.id)
            for squad in page.deployed()
            if squad.lead.side == target.side and squad.lead is not charged.lead
        ],
        "overwatch": [
            menus.yes_or_no("overwatch", "Target fires Overwatch"),
            *menus.defence(page, chargers),
        ],
    }


def hit_and_run(page: BattlePage, typed: QueryDict, unit: UnitSummary) -> dict[str, Any]:
    _, shown = menus.checked(page, "hit_and_run", dict(typed.lists()))
    most = initiative_test_up_to(page.table.squad(unit.id))
    return shown | {"most": most, "chance": percent(most / 6, 0)}

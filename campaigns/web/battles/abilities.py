"""The sheets for orders and other abilities, and for a unit's switches."""

from functools import partial
from typing import Any

from django.http import QueryDict

from campaigns.narration import counted
from campaigns.services.battles import unit_rules
from rules.battle.abilities import abilities_of, usable
from rules.core.rule_shapes import Ability
from rules.system.matchup import together
from rules.system.morale import changed_leadership

from . import special_rules
from .page import BattlePage, UnitSummary
from .sheet import Sheet, in_play, never, own_in_play


def _is_order(ability: Ability) -> bool:
    return ability.test == "order"


def _offered(orders: bool, page: BattlePage, unit: UnitSummary) -> bool:
    if not own_in_play(page, unit):
        return False
    return any(_is_order(ability) == orders for _, ability in abilities_of(page.table.unit(unit.id)))


def _likely(orders: bool, page: BattlePage, unit: UnitSummary) -> bool:
    ready = usable(page.table, page.table.unit(unit.id)) if page.may(unit, "ability") else ()
    return any(_is_order(ability) == orders for _, ability in ready)


def _terms(page: BattlePage, now: unit_rules.AbilityNow, lasting: bool) -> str:
    """Returns its test, duration and uses."""
    use = now.use
    tests = {"order": "The target takes a Leadership test.", "leadership": "It takes a Leadership test."}
    lasts = "for the rest of the battle" if now.until is None else page.lasts(now.until)
    said = [
        tests.get(use.test or "", ""),
        f"It works on {use.on}+." * (use.on > 1),
        "The unit uses it instead of shooting." * use.in_place_of_shooting,
        f"It lasts {lasts}." * lasting,
        f"{counted(now.uses_left, 'use')} left this {use.per}.",
    ]
    return " ".join(filter(None, said))


def _needs(page: BattlePage, user: str, target: str, ability: Ability) -> str:
    """Returns what the first of its dice must show, such as "Ld 8, with a re-roll"."""
    if ability.test is None:
        return f"{ability.on}+" * (ability.on > 1)
    tested, other = map(page.table.squad, (target, user) if _is_order(ability) else (user, target))
    change = together(tested, other).roll(ability.test)
    helps = f", the lowest two of {2 + change.extra_dice}D6" * bool(change.extra_dice)
    helps += ", with a re-roll" * (change.reroll == "fails")
    return f"Ld {changed_leadership(tested.leadership, change)}{helps}"


def _context(orders: bool, page: BattlePage, typed: QueryDict, unit: UnitSummary) -> dict[str, Any]:
    table, user = page.table, page.table.unit(unit.id)
    listed = [one for one in unit_rules.abilities(table, user) if _is_order(one.use) == orders]
    chosen = next((one for one in listed if one.name == typed.get("ability")), listed[0])
    rule, ability = next(pair for pair in abilities_of(user) if pair[0].name == chosen.name)
    own = table.squad(unit.id).lead.id
    # An officer seldom orders its own unit.
    targets = sorted(unit_rules.targets(table, user, rule, ability).items(), key=lambda pair: pair[0] == own)
    real_dice = (typed.get("dice") or page.battle.setup.dice) == "typed"
    return {
        "abilities": listed,
        "chosen": chosen,
        "terms": _terms(page, chosen, bool(rule.effects or rule.timed)),
        "reminder": rule.reminder,
        "lawful": [
            (key, page.unit(key).label, _needs(page, unit.id, key, ability))
            for key, refusal in targets
            if not refusal
        ],
        "unlawful": [(key, page.unit(key).label, refusal) for key, refusal in targets if refusal],
        "test": (ability.test or "ability" * (ability.on > 1)) if real_dice else "",
    }


def _switches(page: BattlePage, typed: QueryDict, unit: UnitSummary) -> dict[str, Any]:
    return special_rules.switches(page, [page.table.squad(unit.id)])


def _has_switches(page: BattlePage, unit: UnitSummary) -> bool:
    return in_play(page, unit) and bool(page.table.switches_of(page.table.squad(unit.id)))


SHEETS = tuple(
    Sheet(name, label, "unit", partial(_context, orders), partial(_offered, orders), partial(_likely, orders))
    for name, label, orders in (("orders", "Orders", True), ("ability", "Ability", False))
)
SWITCHES = Sheet("switch", "Auras and conditions", "unit", _switches, _has_switches, never)

"""Each unit's abilities and switches, as the page offers them and the API lists them."""

from msgspec import Struct

from rules.battle.abilities import abilities_of, last_tick, on_receiving, on_using, uses_allowed, uses_made
from rules.battle.psykers import mastery_level
from rules.battle.state import Battle
from rules.battle.table import Table
from rules.core.rule_shapes import Ability, SpecialRule
from rules.system.table_units import TableUnit

from . import powers


class AbilityNow(Struct):
    name: str
    summary: str
    use: Ability
    uses_left: int
    until: int | None
    """The last phase in which it would hold if it were used now. Null is the rest of the battle."""
    refusal: str
    """Why using it now would need an override, or empty."""
    targets: list[str]
    """The units on which it may lawfully be used."""


class SwitchNow(Struct):
    rule: str
    question: str
    on: bool


class InForce(Struct):
    rule: str
    until: int | None


class UnitRules(Struct):
    abilities: list[AbilityNow]
    switches: list[SwitchNow]
    in_force: list[InForce]
    mastery_level: int
    powers: list[powers.PowerNow]


def of_every_unit(battle: Battle) -> dict[str, UnitRules]:
    table = Table(battle)
    return {key: _of_unit(table, table.unit(key)) for key in table.pins}


def _of_unit(table: Table, unit: TableUnit) -> UnitRules:
    if not unit.living:
        return UnitRules([], [], [], 0, [])
    held = [InForce(e.rule, e.until) for e in unit.effects if e.name == "ability" and e.rule]
    psychic = mastery_level(table, unit), powers.of_unit(table, unit)
    return UnitRules(abilities(table, unit), switches(table, unit.id), held, *psychic)


def abilities(table: Table, unit: TableUnit) -> list[AbilityNow]:
    """Returns the unit's abilities, with those that it may use now first."""
    found = [
        AbilityNow(
            name=rule.name,
            summary=rule.summary,
            use=ability,
            uses_left=max(0, uses_allowed(unit, ability) - uses_made(unit, rule, ability)),
            until=last_tick(table.clock, ability, unit.side),
            refusal=" ".join(message for _, message in on_using(table, unit, rule, ability)),
            targets=[key for key, refusal in targets(table, unit, rule, ability).items() if not refusal],
        )
        for rule, ability in abilities_of(unit)
    ]
    return sorted(found, key=lambda one: bool(one.refusal or not one.targets))


def targets(table: Table, unit: TableUnit, rule: SpecialRule, ability: Ability) -> dict[str, str]:
    """Returns the units of the side that an ability is for, each with any reason against it."""
    user = table.squad(unit.id)
    side = 1 - unit.side if ability.target == "enemy" else unit.side
    squads = [user] if ability.target == "self" else [one for one in table.squads() if one.lead.side == side]
    return {
        squad.lead.id: next((message for _, message in on_receiving(table, user, squad, rule, ability)), "")
        for squad in squads
    }


def switches(table: Table, unit_id: str) -> list[SwitchNow]:
    squad = table.squad(unit_id)
    return [
        SwitchNow(rule.name, question_of(rule), any(rule.name in unit.switched for unit in squad.units))
        for rule in table.switches_of(squad)
    ]


def question_of(rule: SpecialRule) -> str:
    return rule.question or "Is it in reach?"

"""The abilities that a unit has, and what stops it using one."""

from ..core.clock import Clock
from ..core.rule_shapes import Ability, SpecialRule
from ..system.squads import Squad
from ..system.table_units import TableUnit
from . import restrictions
from .restrictions import Broken
from .table import Table


def abilities_of(unit: TableUnit) -> list[tuple[SpecialRule, Ability]]:
    """Returns the unit's abilities, each with its rule. Psychic powers are left out."""
    rules = unit.rules_in_force(weapons=True)
    return [(rule, rule.ability) for rule in rules if rule.ability and not rule.ability.warp_charge]


def uses_made(unit: TableUnit, rule: SpecialRule, ability: Ability) -> int:
    counted = ability.pool or rule.name
    return max((e.value for e in unit.effects if (e.name, e.rule) == ("used", counted)), default=0)


def uses_allowed(unit: TableUnit, ability: Ability) -> int:
    given = (rule.allowance for rule in unit.rules_in_force() if rule.allowance)
    return max([ability.uses, *(one.uses for one in given if one.pool == ability.pool)])


def until_next_powers(clock: Clock, side: int) -> int:
    """Returns the tick of that side's next Movement phase, after which it casts again."""
    return clock.end_of_next_turn(side) - 2


def last_tick(clock: Clock, ability: Ability, side: int) -> int | None:
    """Returns the last tick of an ability that this side uses now, or None if it lasts the battle."""
    if ability.warp_charge and ability.lasts == "until_next_turn":
        return until_next_powers(clock, side)
    if ability.lasts == "phase" and ability.phase:
        return max(clock.tick, clock.at(ability.phase))
    return clock.end_of(ability.lasts, side)


def on_using(table: Table, unit: TableUnit, rule: SpecialRule, ability: Ability) -> Broken:
    squad, own_turn = table.squad(unit.id), unit.side == table.clock.side
    if ability.turn == ("enemy" if own_turn else "own"):
        whose = "its own" if ability.turn == "own" else "the enemy's"
        yield "wrong_turn", f"{unit.name} uses {rule.name} only in {whose} turn."
    elif ability.phase:
        yield from restrictions.on_timing(table, None, ability.phase)
    if ability.at_night and not table.night:
        yield "not_night", f"{rule.name} is used only under Night Fighting."
    if table.place_of(squad).reserve:
        yield "in_reserve", f"{squad.name} is still in reserve."
    if (allowed := uses_allowed(unit, ability)) <= uses_made(unit, rule, ability):
        times = "once" if allowed == 1 else f"{allowed} times"
        yield "ability_used", f"{unit.name} may use {ability.pool or rule.name} {times} a {ability.per}."
    if ability.in_place_of_shooting and (squad.has("fired") or squad.has("ran")):
        yield "already_fired", f"{rule.name} replaces shooting, and {squad.name} has already fired or run."
    if ability.test == "order" and (
        table.is_locked(squad) or squad.has("falling_back") or squad.has("gone_to_ground")
    ):
        yield (
            "cannot_order",
            f"{squad.name} cannot give orders while it is in a combat, falling back or gone to ground.",
        )


def on_receiving(table: Table, user: Squad, target: Squad, rule: SpecialRule, ability: Ability) -> Broken:
    own = target.lead is user.lead
    if not {
        "self": own,
        "friend": target.lead.side == user.lead.side,
        "enemy": target.lead.side != user.lead.side,
    }[ability.target]:
        whom = {"self": "the unit itself", "friend": "a friendly unit", "enemy": "an enemy unit"}[
            ability.target
        ]
        yield "wrong_target", f"{rule.name} is used on {whom}."
    if ability.target_type and target.lead.profile.type not in ability.target_type:
        yield "wrong_target", f"{rule.name} cannot be used on {target.name}, which is the wrong type of unit."
    if not own:
        yield from restrictions.off_the_table(table, target)
    if ability.pool and any((e.name, e.rule) == ("received", ability.pool) for e in target.lead.effects):
        yield "already_ordered", f"{target.name} has already had one of {ability.pool} this turn."
    if ability.test == "order":
        shaken = ability.then != "regroup" and (target.has("falling_back") or target.has("gone_to_ground"))
        if shaken or table.is_locked(target):
            yield "cannot_order", f"{target.name} is in a combat, falling back or gone to ground."
        if target.has("fired") or target.has("ran"):
            yield "already_fired", f"{target.name} has already fired or run this turn."


def usable(table: Table, unit: TableUnit) -> list[tuple[SpecialRule, Ability]]:
    """Returns the abilities that it may use now, if it has a target."""
    return [pair for pair in abilities_of(unit) if not any(on_using(table, unit, *pair))]

"""Who is a psyker, which powers it has, and what stops it casting one."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from ..core.profiles import Weapon
from ..core.rule_shapes import MAX_WARP_CHARGE, Ability, SpecialRule
from ..core.weapons import is_melee, missing_cells
from ..special.library import Library
from ..system.squads import Squad
from ..system.table_units import Figure, TableUnit
from . import restrictions
from .abilities import on_receiving, uses_made
from .restrictions import Broken
from .table import Table

_WITH_ITS_COST = re.compile(r"(?i)(.*\S)\s*\((?:(?:warp charge|wc):? ?([1-9])|([1-9]) warp charges?)\)")
_SHOOTING = ("fired", "ran", "pack_shooting")


class Power(NamedTuple):
    name: str
    cost: int | None = None
    """In Warp Charge. None where nobody has said."""
    rule: SpecialRule | None = None
    weapon: Weapon | None = None
    """A witchfire's profile."""

    @property
    def ability(self) -> Ability | None:
        return self.rule.ability if self.rule else None

    @property
    def target(self) -> str:
        """Returns "self", "friend" or "enemy"; or "any" for a power that is played by hand."""
        return "enemy" if self.weapon else self.ability.target if self.ability else "any"


def power_of(rule: SpecialRule | None) -> Power | None:
    if not (rule and rule.ability and rule.ability.warp_charge):
        return None
    weapon = rule.witchfire.weapon(rule.name) if rule.witchfire else None
    return Power(rule.name, rule.ability.warp_charge, rule, weapon)


def power_named(special: Library, spelling: str) -> Power:
    """Returns a power for any name. A name such as "Mirage (Warp Charge 2)" gives its cost."""
    found = _WITH_ITS_COST.fullmatch(spelling.strip())
    name, cost = (found[1], int(found[2] or found[3])) if found else (spelling.strip(), None)
    return power_of(special.find(name)) or Power(name, cost)


def every_power(special: Library) -> list[Power]:
    return sorted(filter(None, map(power_of, special.rules)), key=lambda power: power.name.casefold())


def _listed_powers(unit: TableUnit) -> Iterator[Power]:
    special = unit.rulebook.special
    for figure in {id(figure.model): figure for figure in unit.living}.values():
        for _, weapon in figure.weapons():
            cost = special.traits_of(weapon.rules).warp_charge
            if cost and not (missing_cells(weapon) or is_melee(weapon)):
                yield Power(weapon.name, min(cost, MAX_WARP_CHARGE), None, weapon)
        yield from (power_named(special, name) for name in figure.rules if _WITH_ITS_COST.fullmatch(name))
    yield from filter(None, map(power_of, unit.rules_in_force(weapons=True)))


def powers_of(table: Table, unit: TableUnit) -> list[Power]:
    """Returns those of its list and those that it was given, less any that it has forgotten."""
    special, known = table.rulebook.special, table.warp.known_by(unit.id)
    found: dict[str, Power] = {}
    for power in (*_listed_powers(unit), *(power_named(special, name) for name in known.powers)):
        found.setdefault(special.name_of(power.name), power)
    forgotten = set(map(special.name_of, known.forgotten))
    return [power for key, power in found.items() if key not in forgotten]


def find_power(table: Table, unit: TableUnit, spelling: str) -> Power:
    """Returns the unit's own power of that name, or else any."""
    special = table.rulebook.special
    named = power_named(special, spelling)
    key = special.name_of(named.name)
    return next((one for one in powers_of(table, unit) if special.name_of(one.name) == key), named)


def mastery_level(table: Table, unit: TableUnit) -> int:
    """Returns what the unit adds to its side's pool. A Brotherhood counts once."""
    given = table.warp.known_by(unit.id).mastery_level
    if given is not None:
        return given if unit.living else 0
    levels = [(figure.traits.brotherhood, figure.traits.mastery_level) for figure in unit.living]
    together = max((level for brother, level in levels if brother), default=0)
    return together + sum(level for brother, level in levels if not brother)


def highest_level(table: Table, unit: TableUnit) -> int:
    """Returns the level of its strongest psyker."""
    if table.warp.known_by(unit.id).mastery_level is not None:
        return mastery_level(table, unit)
    return max((figure.traits.mastery_level for figure in unit.living), default=0)


def caster_in(unit: TableUnit, power: Power) -> Figure:
    """Returns the model that casts, and risks Perils: a witchfire's bearer, or the strongest psyker."""
    bearers = [figure for figure in unit.living if power.weapon in figure.listed.weapons]
    return max(
        bearers or unit.living,
        key=lambda f: (f.traits.mastery_level, f.is_character and not f.traits.brotherhood),
    )


def psykers(table: Table) -> list[TableUnit]:
    """Returns both sides' living psyker units. It builds no other unit, as every redraw asks."""
    traits_of, given = table.rulebook.special.traits_of, {one.unit for one in table.warp.known}
    likely = (
        table.unit(key)
        for key, unit in zip(table.pins, map(table.listed, table.pins), strict=True)
        if key in given or any(traits_of(unit.rules + m.rules).mastery_level for m in unit.models)
    )
    return [unit for unit in likely if mastery_level(table, unit)]


def on_the_table(table: Table, side: int) -> list[TableUnit]:
    """Returns that side's psykers that are not in reserve. Those in a transport count."""
    return [u for u in psykers(table) if u.side == side and not table.place_of(table.squad(u.id)).reserve]


def levels(table: Table, side: int) -> int:
    return sum(mastery_level(table, unit) for unit in on_the_table(table, side))


def most_dice(table: Table, side: int) -> int:
    """Returns the side's dice left, or before the pool is rolled the most that it could hold."""
    pool = table.warp.pool_at(table.clock.tick)
    return pool.dice[side] if pool else levels(table, side) + 6


def after_shooting(table: Table) -> Broken:
    ours = (state for state in table.places() if table.pins[state.id].side == table.clock.side)
    if any(effect.name in _SHOOTING for state in ours for effect in state.effects):
        yield "after_shooting", "Powers are cast before shooting, and this side has already fired or run."


def is_time(table: Table) -> bool:
    """Whether the side whose turn it is may still cast."""
    return table.clock.phase != "assault" and not any(after_shooting(table))


def on_casting(table: Table, unit: TableUnit, power: Power) -> Broken:
    """Yields what stops the unit casting it, apart from the phase, the target and the dice."""
    special, squad, known = table.rulebook.special, table.squad(unit.id), table.warp.known_by(unit.id)
    place, key = table.place_of(squad), special.name_of(power.name)
    if not mastery_level(table, unit):
        yield "not_a_psyker", f"{unit.name} is not a psyker."
    if key in map(special.name_of, known.forgotten):
        yield "forgotten_power", f"{unit.name} lost {power.name} to Perils of the Warp."
    elif known.powers and key not in (special.name_of(one.name) for one in powers_of(table, unit)):
        yield "unknown_power", f"{power.name} is not among the powers that {unit.name} was given."
    if place.reserve:
        yield "in_reserve", f"{squad.name} is still in reserve."
    if place.inside and not power.weapon:
        yield "embarked", f"{squad.name} is inside a transport, from which it casts only witchfires."
    if power.weapon and table.is_locked(squad):
        yield "locked_in_combat", f"{squad.name} is in a combat, and cannot cast a witchfire."
    tried = (e.rule for member in squad.units for e in member.effects if e.name == "tried_power" and e.rule)
    if key in map(special.name_of, tried):
        yield "power_used", f"{squad.name} has already tried {power.name} this turn."
    elif power.rule and (use := power.ability) and uses_made(unit, power.rule, use) >= use.uses:
        yield "ability_used", f"{unit.name} has no uses of {power.name} left in this battle."


def on_targeting(table: Table, caster: Squad, target: Squad, power: Power) -> Broken:
    if power.rule and power.ability:
        yield from on_receiving(table, caster, target, power.rule, power.ability)
    elif target.lead is not caster.lead:
        yield from restrictions.off_the_table(table, target)
    if power.weapon and not power.rule and target.lead.side == caster.lead.side:
        yield "wrong_target", f"{power.name} is used on an enemy unit."
    if power.weapon and table.is_locked(target):
        yield "target_in_combat", f"{target.name} is in a combat, and cannot be shot."


def targets(table: Table, unit: TableUnit, power: Power) -> dict[str, str]:
    """Returns the units of the kind that a power is for, its own first, each with any reason against it."""
    caster = table.squad(unit.id)
    sides = {"self": (), "friend": (unit.side,), "enemy": (1 - unit.side,), "any": (0, 1)}[power.target]
    others = [one for one in table.squads() if one.lead.side in sides and one.lead is not caster.lead]
    return {
        squad.lead.id: next((message for _, message in on_targeting(table, caster, squad, power)), "")
        for squad in [caster] * (power.target != "enemy") + others
    }


def ready(table: Table) -> list[TableUnit]:
    """Returns the psykers that may begin a cast now. A power or its target can still rule one out."""
    found = on_the_table(table, table.clock.side)
    return found if found and is_time(table) and most_dice(table, table.clock.side) else []

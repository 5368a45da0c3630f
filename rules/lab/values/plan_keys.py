"""Keys that are equal for targets on which an attack is planned alike, so that they share a plan."""

from collections.abc import Hashable, Iterator

from ...core.rule_shapes import RuleEffect, SpecialRule
from ...special.changes import aura_effects
from ...special.library import Library
from ...system.table_units import TableUnit

_COVER = ("visual_cover", "protective_cover", "stealth", "shrouded")
_ROLLS = (None, "hit", "wound", "penetrate", "damage", "save", "feel_no_pain")
"""Those of an attack, as against Leadership tests and the like."""


def _rules_of_models(unit: TableUnit) -> set[str]:
    return {rule for figure in unit.entries() for rule in figure.rules}


def _effects_of(name: str, special: Library) -> Iterator[RuleEffect]:
    for rule in special.reachable((name,)):
        if rule.aura:
            yield from (one.effect for one in aura_effects(rule))
        elif not rule.ability:
            yield from rule.effects


def _is_planned_for(effect: RuleEffect, attack: str) -> bool:
    if effect.roll not in _ROLLS or (effect.when and effect.when.attack not in (None, attack)):
        return False
    return effect.enemy or effect.unit_wide or (attack == "shoot" and (effect.stat or effect.trait) in _COVER)


def plan_key_of(unit: TableUnit, attack: str) -> Hashable:
    """Returns its type, and its rules that reach the enemy, the rest of the unit or its cover.

    `attack` is "shoot" or "strike". Any other rule is read from the target itself, hit by hit.
    """
    special = unit.rulebook.special
    relevant = set[SpecialRule | None]()
    denying = set[SpecialRule | None]()
    for name in _rules_of_models(unit):
        for effect in _effects_of(name, special):
            if _is_planned_for(effect, attack):
                relevant.add(special.find(name))
            elif effect.deny:
                denying.add(special.find(name))
    return unit.profile.type, frozenset(relevant and relevant | denying)


def rules_asked(unit: TableUnit) -> frozenset[str]:
    """Returns the names that its rules, or its weapons', look for in an enemy as it attacks."""
    special = unit.rulebook.special
    names = _rules_of_models(unit).union(unit.profile.rule_names())
    effects = (effect for name in names for effect in _effects_of(name, special))
    conditions = (effect.when for effect in effects if effect.when and effect.roll in _ROLLS)
    return frozenset(
        special.name_of(n) for when in conditions for n in (when.enemy_has, when.enemy_lacks) if n
    )

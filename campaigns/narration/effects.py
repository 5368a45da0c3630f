"""Modifiers and lasting effects in words."""

from collections.abc import Iterable

from rules.battle.commands import Action, modifiers_of
from rules.core.effects import LABELS, Effect
from rules.core.rule_shapes import RuleEffect
from rules.special.words import in_words, trait_in_words

from .names import Names

_WITH_A_RULE = {"ability": "{}", "switch": "{}", "used": "{} used", "received": "Has had one of {}"}


def effect_words(effect: Effect) -> str:
    """Returns the name of its rule if it has one, and otherwise its label."""
    if effect.rule and effect.name in _WITH_A_RULE:
        return _WITH_A_RULE[effect.name].format(effect.rule)
    return LABELS[effect.name]


def modifier_words(effects: Iterable[RuleEffect]) -> str:
    """Returns words such as "+1 shots, gains Rending"."""
    return ", ".join(
        (in_words(effect) or trait_in_words(effect))
        + " for the enemy" * effect.enemy
        + " (on a condition)" * bool(effect.when)
        for effect in effects
    )


def modifier_lines(action: Action, names: Names) -> list[str]:
    """Returns a sentence for each unit that the action modifies."""
    return [
        f"Modifier for {names.unit(unit)}: {modifier_words(given)}." for unit, given in modifiers_of(action)
    ]

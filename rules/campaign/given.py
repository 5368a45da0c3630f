"""One special rule that a campaign gives in battle."""

from typing import NamedTuple

from ..core.rule_shapes import RuleEffect, SpecialRule


class Given(NamedTuple):
    rule: SpecialRule
    source: str
    """A word that follows the rule's name in battle, as in "Dead Eyes (honour)"."""
    unit: str | None = None
    """The key of the unit that has it. None is every unit of the army."""


def granting(name: str) -> SpecialRule:
    """Returns a rule that gives its bearer the built-in or taught rule of this name."""
    return SpecialRule(name=name, effects=(RuleEffect(grant=name),))

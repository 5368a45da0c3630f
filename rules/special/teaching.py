"""Adding a rule to those that have been taught."""

from functools import lru_cache

from ..core.rule_shapes import MAX_SPECIAL_RULES, SpecialRule
from ..errors import BadInput
from .built_in import library_of
from .checks import check_taught
from .spelling import key_of

Taught = tuple[SpecialRule, ...]


@lru_cache(maxsize=64)
def merged(taught: Taught, later: Taught) -> Taught:
    """Returns both, a later rule taking the place of an earlier one of the same name."""
    return tuple({key_of(rule.name): rule for rule in (*taught, *later)}.values())


def without(taught: Taught, name: str) -> Taught:
    return tuple(rule for rule in taught if key_of(rule.name) != key_of(name))


def with_rule(taught: Taught, rule: SpecialRule, revision: int) -> Taught:
    """Returns the rules with this one among them, or raises BadInput about `rule`."""
    rules = merged(taught, (rule,))
    if len(rules) > MAX_SPECIAL_RULES:
        raise BadInput("rule", f"would be past the limit of {MAX_SPECIAL_RULES} taught rules")
    try:
        check_taught(rules, library_of(revision, rules))
    except BadInput as error:
        raise BadInput("rule", error.message) from None
    return rules

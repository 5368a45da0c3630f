"""The special rules that a campaign gives its units for a battle, on top of those in their lists."""

import re
from collections.abc import Callable, Iterable, Mapping
from itertools import count
from typing import get_args

from msgspec.structs import replace

from ..core.profiles import MAX_NAME, MAX_RULES, Army, Unit
from ..core.rule_shapes import MAX_SPECIAL_RULES, SpecialRule
from ..core.ruleset import Ruleset
from ..errors import BadInput, Impossible
from ..rulebook import Rulebook
from ..special.checks import check_taught
from ..special.spelling import loose_key_of
from .given import Given
from .growth.shapes import Table
from .growth.standing import given_by_growth
from .maps.gifts import territory_rules
from .state import Campaign
from .unit_keys import unit_keys

SOURCES: tuple[Callable[[Campaign, str], Iterable[Given]], ...] = (given_by_growth, territory_rules)
"""Each returns what one seat's army is given."""
_GIVEN_NAME = re.compile(rf".* \((?:{'|'.join(get_args(Table))}|territory)(?: \d+)?\)", re.DOTALL)


def with_given_rules(campaign: Campaign, armies: Mapping[str, Army]) -> tuple[dict[str, Army], Ruleset]:
    """Returns each seat's army with the rules' names on its units, and a ruleset that defines them."""
    ruleset = campaign.terms.ruleset
    names = _Names(ruleset)
    fielded = {}
    for seat, army in armies.items():
        given = [one for source in SOURCES for one in source(campaign, seat)]
        units = tuple(
            _bearing(unit, [names.of(one) for one in given if one.unit in (None, key)])
            for key, unit in zip(unit_keys(army.units), army.units, strict=True)
        )
        fielded[seat] = replace(army, units=units)
    if names.rules:
        ruleset = replace(ruleset, special_rules=(*ruleset.special_rules, *names.rules.values()))
        _check_playable(ruleset)
    return fielded, ruleset


def given_rules_in(ruleset: Ruleset) -> tuple[SpecialRule, ...]:
    """Returns those of a battle's taught rules that its campaign gave, which their names show."""
    return tuple(rule for rule in ruleset.special_rules if _GIVEN_NAME.fullmatch(rule.name))


def without_given_rules(ruleset: Ruleset) -> Ruleset:
    """Returns a battle's ruleset as its campaign had it."""
    given = set(given_rules_in(ruleset))
    return replace(ruleset, special_rules=tuple(rule for rule in ruleset.special_rules if rule not in given))


class _Names:
    """Names each rule apart from every other, so that it reaches only the units that were given it."""

    def __init__(self, ruleset: Ruleset) -> None:
        self.rules: dict[tuple[SpecialRule, str], SpecialRule] = {}
        self._library = Rulebook.of(ruleset).special

    def of(self, given: Given) -> str:
        key = (given.rule, given.source)
        if key not in self.rules:
            taken = {loose_key_of(rule.name) for rule in self.rules.values()}
            ends = (f" ({given.source}{f' {number}' * (number > 1)})" for number in count(1))
            names = (given.rule.name[: MAX_NAME - len(end)] + end for end in ends)
            name = next(one for one in names if not (self._library.entry(one) or loose_key_of(one) in taken))
            self.rules[key] = replace(given.rule, name=name, also=())
        return self.rules[key].name


def _bearing(unit: Unit, names: list[str]) -> Unit:
    rules = (*unit.rules, *dict.fromkeys(names))
    if len(rules) > MAX_RULES:
        raise Impossible("limit", f"{unit.name} has over {MAX_RULES} special rules, with the campaign's.")
    return replace(unit, rules=rules)


def _check_playable(ruleset: Ruleset) -> None:
    if len(ruleset.special_rules) > MAX_SPECIAL_RULES:
        message = (
            f"This battle has over {MAX_SPECIAL_RULES} taught rules, counting those that the campaign gives."
        )
        raise Impossible("limit", message)
    try:
        check_taught(ruleset.special_rules, Rulebook.of(ruleset).special)
    except BadInput as error:
        message = f"A rule that the campaign gives cannot be played: {error.message}."
        raise Impossible("unplayable_rule", message) from None

"""What a rule would do to the odds, in four plain attacks between its bearer and one enemy."""

from collections.abc import Iterable
from contextlib import suppress
from typing import NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from campaigns.rosters.starters import STARTERS
from rules.core.profiles import Army, Unit
from rules.core.rule_shapes import SpecialRule
from rules.core.ruleset import Ruleset
from rules.errors import BadInput, Refusal
from rules.odds import scenario_odds
from rules.rulebook import BUILT_IN_RULES
from rules.scenario import Attack, Scenario
from rules.special.army_rules import rules_of
from rules.special.spelling import key_of

from .teaching import taught

RANGE = 12
_WORKING = "The previewed rule, while it holds"
STAND_IN, USUAL_ENEMY = (army.units[0] for army in STARTERS.values())
_SHOOT, _STRIKE = Attack(kind="shoot", range=RANGE), Attack(kind="strike", charged=True)


class _Sample(NamedTuple):
    label: str
    attack: Attack
    attacking: bool


_SAMPLES = (
    _Sample(f'Shooting at {RANGE}"', _SHOOT, True),
    _Sample("Charging", _STRIKE, True),
    _Sample(f'Shot at from {RANGE}"', _SHOOT, False),
    _Sample("Charged", _STRIKE, False),
)


class OddsChange(Struct):
    attack: str
    counts: str
    before: float
    after: float

    @property
    def differs(self) -> bool:
        return abs(self.after - self.before) > 1e-9


class RulePreview(Struct):
    bearer: str
    enemy: str
    odds: list[OddsChange]
    """Means. An attack that the two units cannot make is left out."""


def carries(unit: Unit, name: str) -> bool:
    listed = rules_of(Army(name=unit.name, units=(unit,)), BUILT_IN_RULES)
    return any(key_of(rule.name) == key_of(name) for rule in listed)


def bearer_among(units: Iterable[Unit], name: str) -> Unit:
    """Returns the first complete unit that carries the rule, or else a starter's squad."""
    return next((unit for unit in units if carries(unit, name) and not unit.missing_stats()), STAND_IN)


def _given(unit: Unit, name: str) -> Unit:
    return replace(unit, rules=(*unit.rules, name))


def preview(ruleset: Ruleset, rule: SpecialRule, bearer: Unit, enemy: Unit) -> RulePreview:
    """Returns the odds without the rule and with it. A question is answered yes, and an ability works."""
    after, pair = taught(ruleset, rule), [bearer, enemy]
    if rule.is_switch or rule.ability:
        # Its effects go under a name of their own, which is always on, to the unit that they would reach.
        working = SpecialRule(name=_WORKING, effects=rule.effects, melee_only=rule.melee_only)
        reached = int(rule.aura == "enemies" or bool(rule.ability and rule.ability.target == "enemy"))
        after = replace(after, special_rules=(*after.special_rules, working))
        pair[reached] = _given(pair[reached], _WORKING)
    if not carries(bearer, rule.name):
        pair[0] = _given(pair[0], rule.name)
    odds = []
    for sample in _SAMPLES if not (bearer.missing_stats() or enemy.missing_stats()) else ():
        with suppress(BadInput, Refusal):
            odds.append(_change(sample, ([bearer, enemy], ruleset), (pair, after), rule))
    return RulePreview(bearer.name, enemy.name, odds)


def _change(
    sample: _Sample, before: tuple[list[Unit], Ruleset], after: tuple[list[Unit], Ruleset], rule: SpecialRule
) -> OddsChange:
    rises = not sample.attacking and rule.timed is not None and rule.timed.does == "return_models"

    def mean(pair: list[Unit], ruleset: Ruleset) -> float:
        attacker, target = pair if sample.attacking else reversed(pair)
        odds = scenario_odds(
            Scenario(attacker=attacker, target=target, attack=sample.attack, ruleset=ruleset)
        )
        if rises:
            return sum(lost * chance for lost, chance in enumerate(odds.stay_down or odds.casualties))
        return odds.mean_wounds

    counts = "models that stay down" if rises else "wounds dealt" if sample.attacking else "wounds taken"
    return OddsChange(sample.label, counts, mean(*before), mean(*after))

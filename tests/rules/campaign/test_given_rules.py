import pytest

from rules.campaign import given_rules
from rules.campaign.given import Given, granting
from rules.core.profiles import MAX_RULES, Army, Model, Unit
from rules.core.rule_shapes import RuleEffect, SpecialRule
from rules.errors import Impossible
from rules.rulebook import Rulebook
from tests.support.season import Season

SQUAD = Unit(name="Squad", type="infantry", models=(Model(name="Trooper"),))
ARMY = Army(name="Army", units=(SQUAD, SQUAD))


def fielded(monkeypatch, **given):
    monkeypatch.setattr(given_rules, "SOURCES", (lambda campaign, seat: given.get(seat, ()),))
    armies, ruleset = given_rules.with_given_rules(Season("ab").campaign, {"a": ARMY, "b": ARMY})
    return [unit.rules for army in armies.values() for unit in army.units], Rulebook.of(ruleset).special


def aim(bonus, name="Aim"):
    return SpecialRule(name=name, effects=(RuleEffect(stat="bs", add=bonus),))


def test_a_rule_is_given_to_one_unit_or_to_a_whole_army(monkeypatch):
    one, every = Given(aim(1), "honour", "Squad (2)"), Given(granting("Stealth"), "territory")
    rules, library = fielded(monkeypatch, a=[one], b=[every, every])
    assert rules == [(), ("Aim (honour)",), ("Stealth (territory)",), ("Stealth (territory)",)]
    assert library.traits_of(rules[2]) == library.traits_of(("Stealth",)) != library.traits_of(())


def test_two_rules_of_one_name_are_kept_apart_and_replace_no_built_in_rule(monkeypatch):
    old, new = (Given(aim(bonus, "Stealth"), "honour") for bonus in (1, 2))
    rules, library = fielded(monkeypatch, a=[old], b=[new])
    assert [library.changes(one).stat("bs", 3) for one in (rules[0], rules[2], ("Stealth",))] == [4, 5, 3]


def test_more_rules_than_a_battle_can_hold_are_refused(monkeypatch):
    with pytest.raises(Impossible, match="Squad has over"):
        fielded(monkeypatch, a=[Given(aim(1, f"Aim {n}"), "item") for n in range(MAX_RULES + 1)])

"""An effect plays as if the profile had the new number, wherever its rule is listed."""

import pytest

from rules.errors import BadInput
from rules.odds import scenario_odds
from rules.odds.simulation import simulate
from rules.reading import read_ruleset
from rules.scenario import read_scenario
from tests.support.game import BOLTGUN, Game, blade, guardsmen, gun, marines, model, unit

SHOOT, STRIKE = {"kind": "shoot", "range": 18}, {"kind": "strike"}


def taught(*effects, name="Trick", **more):
    return {"special_rules": [{"name": name, "effects": list(effects), **more}]}


def odds(attacker, target, attack=SHOOT, ruleset=None):
    return scenario_odds(
        read_scenario({"attacker": attacker, "target": target, "attack": attack, "ruleset": ruleset})
    )


def same(one, other):
    return one.wounds == pytest.approx(other.wounds, abs=1e-12)


@pytest.mark.parametrize("attack", [SHOOT, STRIKE], ids=["shots", "blows"])
@pytest.mark.parametrize("when", [None, {"within": 30}], ids=["always", "on a condition"])
@pytest.mark.parametrize("stat", ["ws", "bs", "s", "t", "i", "a", "av", "iv"])
def test_an_effect_on_one_model_is_the_same_as_editing_that_model(stat, when, attack):
    def squad(**hero):
        return unit(
            model("Trooper", 2, BOLTGUN, av=3),
            model("Hero", 2, BOLTGUN, **({"av": 3} | hero)),
            model("Trooper", 1, BOLTGUN, av=3),
        )

    ruleset, edited = taught({"stat": stat, "set": 2, "when": when}), squad(**{stat: 2})
    assert same(odds(squad(rules=["Trick"]), marines(), attack, ruleset), odds(edited, marines(), attack))
    assert same(odds(marines(), squad(rules=["Trick"]), attack, ruleset), odds(marines(), edited, attack))


def test_an_effect_on_a_weapon_changes_that_weapon_alone():
    def squad(special):
        return unit(model("Trooper", 3, BOLTGUN), model("Gunner", 1, special))

    ruleset = taught({"stat": "weapon_s", "add": 2}, {"stat": "av", "add": -2, "enemy": True})
    by_rule = odds(squad(gun(rules=["Trick"])), marines(i=1), ruleset=ruleset)
    assert same(by_rule, odds(squad(gun(s=6, pen=2)), marines(i=1)))


def test_one_model_can_give_its_unit_a_rule_for_as_long_as_it_lives():
    ruleset = taught({"grant": "Feel No Pain", "unit_wide": True})
    tended = unit(model("Medic", rules=["Trick"]), model("Trooper", 4))
    assert same(odds(marines(), tended, ruleset=ruleset), odds(marines(), marines(rules=["Feel No Pain"])))
    game = Game(marines(1, gun(pen=5)), tended, **ruleset)
    game.shoot(hits=[6], wounds=[6], then=[1])
    game.next_turn(2)
    game.shoot(hits=[6], wounds=[6])
    assert game.left("b1") == 3


def test_a_joined_character_gives_the_unit_its_rule():
    leader = marines(1, rules=["Independent Character", "Trick"])
    game = Game(
        [marines(1), leader], guardsmen(), **taught({"roll": "hit", "reroll": "fails", "unit_wide": True})
    )
    game.do("deploy", unit="a2", host="a1")
    game.shoot(hits=[1, 1], then=[1, 1])
    assert "Trick: re-rolls failed rolls to hit" in game.working


def test_a_ruleset_replaces_a_built_in_rule_under_all_its_names():
    ruleset = taught({"stat": "t", "add": 1}, name="Feel No Pain")
    assert same(odds(marines(), marines(rules=["FNP"]), ruleset=ruleset), odds(marines(), marines(t=5)))


def test_the_working_names_the_rules_of_both_units_that_change_a_number():
    attacker = marines(1, gun(rules=["Twin-linked"]), rules=["Trick", "Furious Charge"])
    game = Game(attacker, marines(rules=["Stealth", "Fleet"]), **taught({"stat": "bs", "add": 1}))
    event = game.shoot(hits=[6], wounds=[1], modifiers={"target": [{"stat": "t", "add": 1}]})
    assert event.working[0].text == "Trick: +1 BS; Twin-linked; Stealth; Modifier: +1 Toughness (target)"
    assert (event.breaches, event.flags, event.not_automated) == ((), (), ())


def test_a_modifier_lasts_for_one_attack():
    game = Game(marines(1, gun()), guardsmen())
    assert (
        game.shoot(hits=[1, 1], modifiers={"attacker": [{"stat": "weapon_shots", "add": 1}]}).tallies[0].shots
        == 2
    )
    game.next_turn(2)
    assert game.shoot(hits=[1]).tallies[0].shots == 1


def test_effects_decide_the_order_and_number_of_blows_in_a_fight():
    quick = taught({"stat": "i", "add": 1, "when": {"charged": True}}, {"stat": "weapon_pen", "set": 10})
    game = Game(marines(1, blade(), rules=["Trick"]), marines(1), **quick)
    game.charge()
    game.do("fight", unit="a1", rolls=[6, 1, 6])
    assert (game.left("a1"), game.left("b1")) == (1, 0)


def test_a_leadership_test_can_be_rolled_again():
    game = Game(guardsmen(rules=["Trick"]), marines(), **taught({"roll": "leadership", "reroll": "fails"}))
    game.do("test", unit="a1", test="morale", rolls=[6, 6, 1, 2])
    assert not game.has("a1", "falling_back")


def test_a_charge_can_roll_three_dice_and_keep_the_best():
    game = Game(
        marines(rules=["Trick"]), guardsmen(), **taught({"roll": "charge", "extra_dice": 1, "add": 1})
    )
    game.do("charge", attacker="a1", target="b1", distance=10, overwatch=False, rolls=[1, 4, 5])
    assert game.state("a1").engaged == ("b1",)


@pytest.mark.parametrize("kind", ["firefight", "melee"])
def test_a_modifier_plays_in_a_simulated_fight_as_the_edited_profile_does(kind):
    attack = {"kind": kind, "range": 12, "rounds": 2}

    def result(target, **more):
        fight = read_scenario({"attacker": marines(3), "target": target, "attack": attack | more})
        return simulate(fight, 2000, 1)["survivors"]

    assert result(marines(3), modifiers={"target": [{"stat": "t", "add": 2}]}) == result(marines(3, t=6))


def chain(length):
    return [{"name": f"Step {n}", "effects": [{"grant": f"Step {n + 1}"}]} for n in range(length)]


@pytest.mark.parametrize(
    ("rules", "message"),
    [
        ([{"name": "A", "effects": [{"grant": "B"}]}, {"name": "B", "same_as": "A"}], "circle: A > B > A"),
        (chain(10), "limit of 8 deep"),
        (chain(10)[::-1], "limit of 8 deep"),
        (chain(501), "at most 500"),
        ([{"name": "A", "effects": [{"grant": "Shred"}] * 21}], "at most 20"),
        ([{"name": "A"}, {"name": "a"}], "given twice"),
        ([{"name": "A", "same_as": "Nothing known"}], "no rule called"),
        ([{"name": "A", "effects": [{"stat": "bs"}]}], "stat bs needs add or set or at_least"),
        ([{"name": "A", "effects": [{"stat": "bs", "roll": "hit", "add": 1}]}], "exactly one of"),
        ([{"name": "A", "effects": [{"trait": "flies"}]}], "not a trait"),
    ],
)
def test_a_bad_ruleset_is_refused_with_its_cause(rules, message):
    with pytest.raises(BadInput, match=message) as refusal:
        read_ruleset({"special_rules": rules})
    assert refusal.value.field.startswith("special_rules")

"""The built-in rules that have a procedure of their own."""

import pytest

from rules.errors import Breach
from rules.odds import scenario_odds
from rules.odds.simulation import simulate
from rules.scenario import read_scenario
from tests.rules.odds.test_against_the_resolver import assert_rolls_match
from tests.support.game import FIRST, SECOND, Game, blade, guardsmen, gun, marines, model, unit, vehicle

SHOOT, STRIKE = {"kind": "shoot", "range": 6}, {"kind": "strike"}
MIXED = unit(model("Scout", 2, av=2, w=2, t=3), model("Brute", 3, w=3, t=5, rules=["Feel No Pain"]))


def case(attacker, target, attack=SHOOT):
    return read_scenario({"attacker": attacker, "target": target, "attack": attack})


@pytest.mark.parametrize(
    "scenario",
    [
        case(marines(5, gun(s=5, rules=["Deflagrate"])), MIXED),
        case(marines(5, blade(s=6, rules=["Severing Cut"])), MIXED, STRIKE),
        case(marines(6, blade(s=6, pen=4, rules=["Murderous Strike"])), MIXED, STRIKE),
        case(marines(3, gun(pen=3, rules=["Blast"])), marines(3, w=3, rules=["Swarms"])),
        case(marines(4, gun(s=10, pen=6)), vehicle(hp=6, rules=["Super-heavy"])),
        case(marines(4, gun(s=8)), vehicle(gun(), rules=["Extra Armour", "Living Metal"])),
    ],
    ids=["Deflagrate", "Severing Cut", "Murderous Strike", "Swarms", "Super-heavy", "Extra Armour"],
)
def test_the_resolver_rolls_the_exact_odds(scenario):
    odds = scenario_odds(scenario)
    assert_rolls_match(scenario, 1500, odds.casualties, odds.wounds)


def test_deflagrate_hits_again_for_each_wound_but_only_once():
    game = Game(marines(1, gun(pen=5, rules=["Deflagrate"])), marines())
    game.shoot(hits=[6], wounds=[6], then=[6])
    assert game.left("b1") == 3


def test_a_template_takes_two_wounds_from_a_swarm():
    game = Game(marines(1, gun(range="Template", pen=5)), marines(1, w=3, rules=["Swarms"]))
    game.shoot(range=6, under_marker=1, wounds=[6])
    assert game.wounds("b1") == [1]


def test_a_unit_that_fails_its_fear_test_fights_that_round_at_ws_1():
    game = Game(marines(1, rules=["Fear"], a=0), marines(1))
    game.charge()
    game.do("fight", unit="a1", rolls=[6, 6, 1, 4])
    assert "WS 1 against WS 4, hit on 5+" in game.working
    game.next_turn()
    game.do("fight", unit="a1", rolls=[1, 1, 1])
    assert "WS 4 against WS 4, hit on 4+" in game.working


@pytest.mark.parametrize("rule", ["Fearless", "And They Shall Know No Fear"])
def test_the_brave_take_no_fear_test(rule):
    game = Game(marines(1, rules=["Fear"], a=0), marines(1, rules=[rule]))
    game.charge()
    assert not any(step.step == "fear" for step in game.do("fight", unit="a1", rolls=[1, 1]).working)


def test_the_odds_of_a_strike_weigh_in_its_fear_test():
    feared = case(guardsmen(), marines(rules=["Fear"]), STRIKE)
    brave, afraid = (scenario_odds(case(guardsmen(ws=ws), marines(), STRIKE)).mean_wounds for ws in (3, 1))
    expected = (21 * brave + 15 * afraid) / 36
    assert scenario_odds(feared).mean_wounds == pytest.approx(expected)
    assert simulate(feared, 1500, 1)["mean_wounds"] == pytest.approx(expected, abs=0.07)


def test_bulky_models_take_more_room():
    game = Game([vehicle(capacity=10), marines(6, rules=["Bulky"])], marines())
    with pytest.raises(Breach, match="has room for 10, and these models need 12"):
        game.do("deploy", unit="a2", transport="a1")


def test_only_as_many_fire_as_there_are_fire_points_and_by_default_the_strongest():
    squad = unit(model("Trooper", 4, gun("Rifle")), model("Gunner", 1, gun("Cannon", s=8)))
    game = Game([vehicle(capacity=10, rules=["Fire Points (2)"]), squad], marines())
    game.do("deploy", unit="a2", transport="a1")
    with pytest.raises(Breach, match="Only 2"):
        game.shoot("a2", weapons=[{"name": "Rifle", "count": 3}])
    assert [(t.weapon, t.shots) for t in game.shoot("a2", hits=[1, 1]).tallies] == [
        ("Rifle", 1),
        ("Cannon", 1),
    ]


def test_a_super_heavy_loses_only_hull_points():
    game = Game(marines(1, gun(s=10, pen=6)), vehicle(hp=9, rules=["Super-heavy"]))
    game.shoot(hits=[6], then=[6, 6])
    assert (game.wounds("b1"), game.state("b1").effects) == ([6], ())


def test_a_blinded_unit_shoots_at_bs_1_for_its_next_turn():
    game = Game(marines(1, gun(rules=["Blind"])), marines(1, gun()))
    game.shoot(hits=[6], wounds=[1], then=[5])
    game.next_turn()
    assert game.shoot("b1", "a1", hits=[5]).tallies[0].hits == 0
    game.next_turn()
    assert not game.has("b1", "ability")


def test_a_blaze_burns_each_turn_until_it_goes_out():
    game = Game(marines(1, gun(pen=5, rules=["Soul Blaze"])), marines(10))
    game.shoot(hits=[6], wounds=[6])
    game.next_turn(rolls=[4, 1, 6, 1])
    game.next_turn(rolls=[3])
    assert (game.left("b1"), game.has("b1", "ability")) == (8, False)


def test_the_defender_says_who_gives_supporting_fire():
    tau = marines(1, gun(), rules=["Supporting Fire"])
    game = Game(marines(), [tau, tau])
    game.do("charge", attacker="a1", target="b1", distance=3, rolls=[1], by=FIRST)
    event = game.answer(pick=["b2"], by=SECOND, rolls=[1, 6, 6])
    assert [tally.attacker for tally in event.tallies] == ["b1", "b2"]


def test_battle_focus_shoots_after_running_and_the_slow_do_not_run():
    game = Game(
        [marines(1, gun(), rules=["Battle Focus"]), marines(rules=["Slow and Purposeful"])], marines()
    )
    game.do("run", unit="a1", rolls=[3])
    assert not game.shoot(hits=[1]).breaches
    with pytest.raises(Breach):
        game.do("run", unit="a2")


def test_a_searchlight_takes_the_night_from_its_target():
    game = Game([vehicle(rules=["Searchlight"]), marines(1, gun())], marines())
    game.do("night_fighting", on=True)
    game.do("ability", unit="a1", ability="Searchlight", target="b1")
    assert game.shoot("a2", hits=[3], wounds=[1]).tallies[0].hits == 1

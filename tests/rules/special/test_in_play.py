"""Abilities, switches and timed rules in a battle."""

import pytest
from msgspec.structs import replace

from rules.analysis.report import history
from rules.campaign.battle_facts import FactCollector
from rules.errors import Breach, Impossible
from rules.odds import scenario_odds
from rules.scenario import read_scenario
from tests.support.game import Game, guardsmen, gun, marines, model, unit

KILLER = gun(type="Assault 4", s=10, pen=10)
VOLLEY = {
    "name": "Volley Fire",
    "effects": [{"stat": "weapon_shots", "add": 1}],
    "ability": {"phase": "shooting", "target": "friend", "test": "order", "pool": "Orders"},
}
BANNER = {"name": "Banner", "aura": "friends", "question": "In reach?", "effects": [{"stat": "bs", "add": 1}]}


def officer_and_squads(*rules):
    army = [guardsmen(1, rules=["Volley Fire", *rules]), guardsmen(1), guardsmen(1)]
    senior = {"name": "Senior", "allowance": {"pool": "Orders", "uses": 2}}
    return Game(army, marines(), special_rules=[VOLLEY, senior])


def order(game, target, rolls=(1, 2)):
    return game.do("ability", unit="a1", ability="volley fire", target=target, rolls=rolls)


def test_an_order_that_is_passed_holds_on_its_target_until_the_turn_ends():
    game = officer_and_squads()
    assert not order(game, "a2").breaches
    assert game.shoot("a2", hits=[1, 1]).tallies[0].shots == 2
    game.next_turn(2)
    assert game.shoot("a2", hits=[1]).tallies[0].shots == 1


def test_a_failed_order_is_used_up_and_does_nothing():
    game = officer_and_squads()
    order(game, "a2", rolls=[6, 6])
    assert game.shoot("a2", hits=[1]).tallies[0].shots == 1
    with pytest.raises(Breach, match="once a turn"):
        order(game, "a3")


def test_an_allowance_gives_a_second_order_but_not_to_the_same_unit():
    game = officer_and_squads("Senior")
    order(game, "a2")
    with pytest.raises(Breach, match="already had"):
        order(game, "a2")
    order(game, "a3")
    assert game.has("a3", "ability")


def test_an_unknown_ability_is_refused_with_those_that_the_unit_has():
    with pytest.raises(Impossible, match="It has: Volley Fire"):
        officer_and_squads().do("ability", unit="a1", ability="Dance")


def test_a_once_a_battle_ability_lasts_through_the_enemys_turn_and_never_returns():
    smoke = {
        "name": "Fog",
        "effects": [{"stat": "t", "add": 5}],
        "ability": {"per": "battle", "lasts": "until_next_turn"},
    }
    game = Game(marines(rules=["Fog"]), marines(1), special_rules=[smoke])
    game.do("ability", unit="a1", ability="Fog")
    game.next_turn()
    assert game.shoot("b1", "a1", hits=[6]).tallies[0].wounds == 0
    game.next_turn()
    assert not game.has("a1", "ability")
    with pytest.raises(Breach, match="once a battle"):
        game.do("ability", unit="a1", ability="Fog")


def test_a_switch_is_remembered_until_it_is_changed():
    game = Game(marines(1, rules=["Hatred (Orks)"], a=0), marines(1, a=0))
    game.do("switch", unit="a1", switches=[{"unit": "a1", "rule": "hatred (Orks)"}])
    game.charge()
    game.do("fight", unit="a1", rolls=[1, 1])
    assert "Hatred (Orks): gains Hatred; Hatred" in game.working


def test_an_aura_reaches_a_unit_that_is_switched_on_while_its_bearer_lives():
    game = Game([guardsmen(1, rules=["Banner"]), guardsmen(1)], marines(), special_rules=[BANNER])
    assert game.shoot("a1", hits=[3], wounds=[1]).tallies[0].hits == 1
    assert (
        game.shoot("a2", hits=[3], wounds=[1], switches=[{"unit": "a2", "rule": "Banner"}]).tallies[0].hits
        == 1
    )
    game.do("adjust", unit="a1", models_left=0)
    game.next_turn(2)
    assert game.shoot("a2", hits=[3]).tallies[0].hits == 0


def necrons(count=20, **more):
    return marines(count, rules=["Reanimation Protocols"], ld=10, **more)


def test_the_fallen_roll_to_get_up_when_the_phase_ends_and_are_nobodys_kills():
    game = Game(marines(1, KILLER), necrons())
    game.shoot(hits=[6] * 4, wounds=[6] * 4)
    game.do("next_phase", dice="typed")
    assert game.question.text.startswith("4 fell: roll Reanimation Protocols")
    game.answer(count=3)
    assert game.left("b1") == 19
    game.next_turn()
    game.do("finish")
    assert sum(kills.models for deed in history(game.events).deeds for kills in deed.kills.values()) == 1


def test_a_campaign_counts_only_those_who_stayed_down():
    game = Game(marines(1, KILLER), necrons())
    game.shoot(hits=[6] * 4, wounds=[6] * 4)
    game.do("next_phase", rolls=[5, 6, 1, 1])
    game.do("finish")
    collector = FactCollector()
    for seq, event in enumerate(game.events, 1):
        collector.add(replace(event, seq=seq))
    assert [unit.kills for unit in collector.facts("battle", "head").deeds[0]] == [2]


def test_a_unit_that_is_wiped_out_or_falls_back_leaves_its_fallen():
    wiped = Game(marines(1, KILLER), [necrons(4), marines()])
    wiped.shoot(hits=[6] * 4, wounds=[6] * 4)
    wiped.do("next_phase")
    fled = Game(marines(1, KILLER), necrons(5))
    fled.shoot(hits=[6] * 4, wounds=[6] * 4)
    fled.do("next_phase", rolls=[6, 6, 1, 1])
    assert (wiped.left("b1"), fled.left("b1")) == (0, 1)


def test_a_joined_character_gets_up_in_its_unit():
    lord = unit(model("Lord", rules=["Independent Character", "Reanimation Protocols"]))
    game = Game(marines(1, gun(s=10, pen=10)), [necrons(), lord])
    game.do("deploy", unit="b2", host="b1")
    game.shoot(order=["b2.0"], hits=[6], wounds=[6])
    game.do("next_phase", rolls=[5])
    assert (game.left("b2"), game.state("b2").host) == (1, "b1")


def test_the_odds_say_how_many_stay_down():
    shot = {
        "attacker": marines(1, gun(s=10, pen=10)),
        "target": necrons(),
        "attack": {"kind": "shoot", "range": 6},
    }
    odds = scenario_odds(read_scenario(shot))
    assert odds.stay_down[1] == pytest.approx(odds.casualties[1] * 2 / 3)


def test_a_wound_is_regained_at_the_end_of_its_own_turn():
    heals = {"name": "Knits", "timed": {"at": "turn_end", "does": "regain_wounds", "on": 5}}
    game = Game(marines(1, w=3, rules=["Knits"]), marines(), special_rules=[heals])
    game.do("adjust", unit="a1", wounds=[1])
    game.next_turn(2, rolls=[5])
    assert game.wounds("a1") == [2]


def test_a_timed_rule_can_deal_hits():
    burns = {
        "name": "Burns",
        "timed": {"at": "turn_end", "does": "take_hits", "on": 4, "hits": "D3", "s": 8, "pen": 5},
    }
    game = Game(marines(rules=["Burns"]), marines(), special_rules=[burns])
    game.next_turn(rolls=[4, 3, 2, 2])
    assert game.left("a1") == 3

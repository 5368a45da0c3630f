"""A strike is the same game as a charge and a fight."""

import pytest

from rules.analysis.expectation import expectation
from rules.battle.events import AttackResolved
from rules.errors import Breach
from tests.support.game import FIRST, SECOND, Game, blade, guardsmen, marines, model, unit

FIST = blade("Power fist", "x2", 5, ["Unwieldy"])


def brawlers(count=2, *, rules=(), **stats):
    return marines(count, blade(), rules=["Fearless", *rules], **({"av": 0} | stats))


def strike(game, *rolls, attacker="a1", target="b1", **fields):
    return game.do("strike", attacker=attacker, target=target, rolls=rolls, **fields)


def blows(event):
    return [(tally.attacker, tally.weapon, tally.shots) for tally in event.tallies]


def test_the_documented_call_resolves_in_one_request():
    game = Game(guardsmen(), marines())
    call = {"kind": "strike", "attacker": "a1", "target": "b1", "charged": True}
    event = game.send(call, game.do("note", note="Begin").seat, lambda number: number % 6 + 1)
    assert isinstance(event, AttackResolved)
    assert [tally.attacker for tally in event.tallies] == ["b1", "b1", "a1"]
    assert event.casualties == 5 - game.left("b1")


def test_the_quicker_enemy_strikes_first_and_only_once():
    game = Game(brawlers(i=3), brawlers(1))
    event = strike(game, 4, 4, 1, 1, charged=True)
    assert blows(event) == [("b1", "Blade", 1), ("a1", "Blade", 2)]
    assert not strike(game, attacker="b1", target="a1").tallies
    assert not game.do("fight", unit="a1").tallies
    assert "The combat goes against Marine, by 1" in game.working


def test_an_enemy_strikes_between_a_units_blades_and_its_fist():
    game = Game(unit(model("Marine", 1, blade()), model("Sergeant", 1, FIST)), brawlers(1, i=3))
    event = strike(game, 1, 1, 1, 1, 1, charged=True)
    assert [tally.weapon for tally in event.tallies] == ["Blade", "Blade", "Power fist"]
    assert event.tallies[1].attacker == "b1"


@pytest.mark.parametrize("entered", [{"rolls": [4, 1, 4]}, {"casualties": 1}])
def test_a_model_slain_on_its_own_step_strikes_in_the_fight(entered):
    game = Game(brawlers(1), brawlers())
    game.do("strike", attacker="a1", target="b1", charged=True, **entered)
    assert blows(game.do("fight", unit="a1", rolls=[1, 1])) == [("b1", "Blade", 2)]


def test_a_unit_wiped_out_on_its_own_step_strikes_as_it_falls():
    game = Game(brawlers(1), brawlers(1))
    strike(game, 4, 1, 4, 4, 4, charged=True)
    assert (game.left("a1"), game.left("b1")) == (0, 0)


def test_hammer_of_wrath_lands_once_and_before_a_defenders_strike():
    game = Game(brawlers(1, i=1, type="jump_infantry"), brawlers())
    game.charge()
    event = strike(game, 4, 1, attacker="b1", target="a1", by=SECOND)
    assert blows(event) == [("a1", "Hammer of Wrath", 1), ("b1", "Blade", 1)]
    assert blows(game.do("fight", unit="a1", rolls=[1, 1])) == [("a1", "Blade", 2)]


def test_a_strike_that_charges_meets_overwatch():
    game = Game(brawlers(1), guardsmen(1))
    event = strike(game, 6, 1, 6, 1, charged=True, by=FIRST)
    assert (blows(event), game.left("a1"), game.state("b1").engaged) == ([("b1", "Lasgun", 2)], 0, ())


def test_a_refusal_comes_before_overwatch_shows_a_die():
    with pytest.raises(Breach, match="2 hits at most"):
        strike(Game(brawlers(1), guardsmen()), charged=True, casualties=3)


def test_a_fleeing_target_regroups_or_is_cut_down():
    game = Game(brawlers(1), marines(3, blade()))
    game.do("adjust", unit="b1", effects=[{"name": "falling_back"}])
    strike(game, 6, 6, charged=True)
    assert game.left("b1") == 0


def test_a_strike_cannot_charge_a_unit_that_has_fought():
    game = Game([brawlers(), brawlers()], brawlers())
    game.charge()
    game.do("fight", unit="a1", losses=[])
    with pytest.raises(Breach, match="already fought"):
        strike(game, attacker="a2", charged=True)
    with pytest.raises(Breach, match="already struck"):
        strike(game)


def test_a_striker_that_then_dies_keeps_its_score():
    game = Game([brawlers(1, a=4, i=5), brawlers(1, a=0, i=1)], brawlers(10))
    game.charge()
    game.charge("a2")
    strike(game, casualties=5)
    strike(game, attacker="b1", target="a1", casualties=1)
    game.do("fight", unit="a2", rolls=[1])
    assert game.events[-1].working[-1].about == ("b1",)
    assert game.events[-1].working[-1].value == 4


def test_an_opponents_quicker_blows_are_logged_before_ones_casualties():
    game = Game(brawlers(i=3), brawlers())
    game.charge()
    with pytest.raises(Breach, match="strikes before"):
        strike(game, casualties=2, by=FIRST)
    strike(game, attacker="b1", target="a1", casualties=1, by=SECOND)
    assert strike(game, casualties=2, by=FIRST).casualties == 2


def test_a_strike_is_priced_for_those_who_lived_to_strike():
    game = Game(brawlers(i=3), brawlers(1))
    before, event = game.battle, strike(game, 4, 4, 1, 1, charged=True)
    priced = expectation(before, event)
    assert [(weapon.attacker, round(weapon.wounds, 4)) for weapon in priced.weapons] == [
        ("b1", 0.25),
        ("a1", 0.4375),
    ]


def test_revision_1_strikes_alone():
    game = Game(brawlers(1, i=1), marines(), revision=1)
    assert blows(strike(game, 1, 1, charged=True)) == [("a1", "Blade", 2)]

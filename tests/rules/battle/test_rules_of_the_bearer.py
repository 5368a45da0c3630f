"""Rules that a model has only through another rule, or only as one type of unit."""

import pytest

from tests.support.game import Game, blade, gun, marines

PISTOL = gun("Pistol", "Pistol")


@pytest.mark.parametrize(
    ("rules", "revision", "blows"),
    [([], 2, 3), (["Storm Shield"], 2, 2), (["Two-handed"], 2, 2), (["Two-handed"], 1, 3)],
)
def test_a_model_with_a_shield_gains_no_attack_for_a_second_weapon(rules, revision, blows):
    game = Game(marines(1, blade(), PISTOL, i=5, rules=rules), marines(1), revision=revision)
    game.charge()
    game.do("fight", unit="a1", dice="typed")
    assert (game.question.step, game.question.dice) == ("hit", blows)


def test_paired_weapons_give_one_attack_and_no_more_for_a_pistol():
    game = Game(marines(1, blade(rules=["Paired Weapons"]), PISTOL, i=5), marines(1))
    game.charge()
    game.do("fight", unit="a1", dice="typed")
    assert game.question.dice == 3


@pytest.mark.parametrize(("kind", "rolls"), [("infantry", [1, 1, 6, 6]), ("bike", [1, 1])])
def test_only_infantry_of_the_raven_guard_roll_a_failed_charge_again(kind, rolls):
    game = Game(marines(type=kind, rules=["By Wing and Talon"]), marines())
    game.do("charge", attacker="a1", target="b1", distance=11, overwatch=False, rolls=rolls)
    assert game.has("a1", "charged") == (kind == "infantry")


def test_the_raven_guard_may_outflank():
    game = Game([marines(rules=["By Wing and Talon"]), marines()], marines())
    game.do("deploy", unit="a1", arrival="outflank")
    assert game.state("a1").reserve

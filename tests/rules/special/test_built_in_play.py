"""Built-in orders, wargear and army rules in a battle."""

import pytest

from tests.support.game import Game, guardsmen, gun, marines, model, unit, vehicle

KILLER = gun(type="Assault 4", s=10, pen=10)
SAVED_NOTHING = {"hits": [6] * 4, "wounds": [6] * 4}


def order(game, name, target, rolls):
    return game.do("ability", unit="a1", ability=name, target=target, rolls=rolls)


def test_first_rank_fire_gives_each_lasgun_one_more_shot():
    game = Game([guardsmen(1, rules=["Voice of Command"]), guardsmen(2)], marines())
    order(game, "First Rank, Fire! Second Rank, Fire!", "a2", [1, 2])
    assert game.shoot("a2", hits=[1] * 4).tallies[0].shots == 4


@pytest.mark.parametrize(
    ("officer", "target", "rolls", "passed"),
    [
        (["Vox-caster"], "a2", [6, 6, 1, 2], True),
        ([], "a2", [6, 6], False),
        (["Vox-caster"], "a1", [6, 6], False),
    ],
    ids=["two voxes", "one vox", "the officer's own unit"],
)
def test_an_order_is_rolled_again_only_between_two_vox_casters(officer, target, rolls, passed):
    army = [guardsmen(1, rules=["Senior Officer", *officer]), guardsmen(2, rules=["Vox-caster"])]
    game = Game(army, marines())
    order(game, "Bring it Down!", target, rolls)
    assert game.has(target, "ability") == passed


def test_a_resurrection_orb_raises_its_whole_unit_on_a_four():
    lord = model("Lord", rules=["Resurrection Orb"])
    game = Game(
        marines(1, KILLER), unit(model("Warrior", 5), lord, rules=["Reanimation Protocols", "Fearless"])
    )
    game.shoot(**SAVED_NOTHING)
    game.next_turn(rolls=[4, 4, 3, 3])
    assert game.left("b1") == 4


def test_iron_warriors_take_no_morale_test_for_their_losses():
    game = Game(marines(1, KILLER), marines(5, rules=["Legiones Astartes (Iron Warriors)"]))
    game.shoot(**SAVED_NOTHING)
    game.next_turn()
    assert (game.left("b1"), game.has("b1", "falling_back")) == (1, False)


@pytest.mark.parametrize(("rules", "falls_back"), [(["Legiones Astartes"], []), ([], [1, 1])])
def test_the_last_legionary_regroups_on_his_full_leadership(rules, falls_back):
    game = Game(marines(1, KILLER), marines(5, rules=rules))
    game.shoot(**SAVED_NOTHING)
    game.next_turn(rolls=[6, 6, 1, 1, 4, 4, *falls_back])
    assert game.has("b1", "falling_back") == bool(falls_back)


def test_word_bearers_drop_the_highest_of_three_dice_for_morale():
    game = Game(marines(1, KILLER), marines(5, rules=["True Believers"]))
    game.shoot(**SAVED_NOTHING)
    game.next_turn(rolls=[6, 4, 4])
    assert not game.has("b1", "falling_back")


def test_the_death_guard_are_never_pinned():
    game = Game(marines(1, gun(pen=10, rules=["Pinning"])), marines(5, i=1, rules=["Remorseless"]))
    game.shoot(hits=[6], wounds=[6])
    assert (game.left("b1"), game.has("b1", "gone_to_ground")) == (4, False)


def test_an_automaton_with_fire_protocols_fires_three_weapons():
    guns = [gun(name) for name in ("Left", "Right", "Top", "Spare")]
    game = Game(marines(1, *guns, rules=["Cybernetica Cortex"], type="monstrous_creature"), marines())
    assert len(game.shoot(hits=[1, 1, 1]).tallies) == 3


@pytest.mark.parametrize(("face", "shaken"), [(4, False), (3, True)])
def test_an_armoured_cockpit_shrugs_off_a_shaken_result_on_a_four(face, shaken):
    game = Game(marines(1, gun(s=6)), vehicle(gun(), rules=["Armoured Cockpit"]))
    game.shoot(hits=[6], wounds=[5], then=[1, face])
    assert game.has("b1", "weapon_damaged") == shaken


def test_a_standard_wins_a_combat_that_would_be_drawn():
    game = Game(marines(1, rules=["Platoon Standard"]), marines(1))
    game.charge()
    game.do("fight", unit="a1", rolls=[1, 1, 1, 1, 1])
    assert any("Ld 8 - 1" in line for line in game.working)


def test_counterfire_hits_in_overwatch_on_a_five():
    game = Game(marines(1), marines(1, gun(), rules=["Counterfire Defence System"]))
    game.charge(overwatch=True, rolls=[5, 1])
    assert game.events[-1].tallies[0].hits == 1


def test_a_dozer_blade_adds_to_the_strength_of_a_ram():
    def penetration(*rules):
        game = Game(vehicle(rules=rules), vehicle(front=11))
        game.do("ram", attacker="a1", target="b1", distance=6, facing="front", rolls=[5, 1][: 1 + len(rules)])
        return game.state("b1").effects

    assert penetration("Dozer Blade")
    assert not penetration()


@pytest.mark.parametrize(("again", "arrives"), [(4, True), (3, False)])
def test_orks_roll_the_lower_die_of_a_failed_charge_again(again, arrives):
    game = Game(marines(1, rules=["'Ere We Go!"]), marines(1))
    game.charge(distance=9, succeeded=None, rolls=[5, 1, again])
    assert game.has("a1", "charged") == arrives


@pytest.mark.parametrize(("rule", "needs"), [("Graviton Pulse", 4), ("Monofilament", 2)])
def test_some_weapons_wound_against_another_stat_than_toughness(rule, needs):
    game = Game(marines(1, gun(type="Assault 2", pen=10, rules=[rule])), marines(5, s=3, i=2, t=6))
    assert game.shoot(hits=[6, 6], wounds=[needs, needs - 1]).tallies[0].wounds == 1

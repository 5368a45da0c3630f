"""Rulings of the base game that revision 2 plays."""

import pytest

from rules.errors import BadInput, Breach, Impossible
from rules.odds import scenario_odds
from rules.scenario import read_scenario
from tests.support.game import (
    BOLTGUN,
    LASCANNON,
    Game,
    blade,
    guardsmen,
    gun,
    marines,
    model,
    unit,
    vehicle,
    walker,
)

PISTOL = gun("Pistol", "Pistol", range=12)
KRAK = gun("Krak grenade", s=6, pen=3, range=8, rules=["Grenade"])
BATTERY = unit(
    {"name": "Cannon", "rules": ["Gun"], "weapons": [LASCANNON]},
    model("Crewman", 2, BOLTGUN),
    type="artillery",
)


def broken(game, kind, **fields):
    with pytest.raises(Breach) as refusal:
        game.do(kind, **fields)
    return refusal.value.rule


def afflict(game, unit_id, name):
    game.do("adjust", unit=unit_id, effects=[{"name": name}])


def regrouped(rules=(), rolls=(1, 1)):
    game = Game(marines(1, PISTOL, rules=rules), guardsmen())
    game.next_turn()
    afflict(game, "a1", "falling_back")
    game.next_turn(rolls=rolls)
    return game


def test_a_unit_that_regroups_moves_three_inches_snap_fires_and_does_not_charge():
    game = regrouped()
    assert broken(game, "move", unit="a1", distance=4) == "too_far"
    assert broken(game, "run", unit="a1") == "regrouped"
    game.do("move", unit="a1", distance=3)
    assert game.shoot(range=6, hits=[5]).tallies[0].hits == 0
    assert broken(game, "charge", attacker="a1", target="b1", distance=3) == "regrouped"
    game.next_turn(2)
    game.do("move", unit="a1", distance=6)


def test_a_unit_that_knows_no_fear_regroups_at_no_cost():
    game = regrouped(["And They Shall Know No Fear"], rolls=())
    game.do("move", unit="a1", distance=6)
    game.charge()
    assert game.state("a1").engaged == ("b1",)


def test_a_unit_that_is_falling_back_is_not_pinned():
    game = Game(marines(1, gun(pen=5, rules=["Pinning"])), marines(10))
    afflict(game, "b1", "falling_back")
    game.shoot(hits=[6], wounds=[6])
    assert (game.left("b1"), game.has("b1", "gone_to_ground")) == (9, False)


def test_a_unit_that_shot_may_charge_only_what_it_shot_at():
    game = Game(marines(1, PISTOL), [guardsmen(), guardsmen()])
    game.shoot(range=6, hits=[1])
    assert broken(game, "charge", attacker="a1", target="b2", distance=3) == "not_what_it_shot"
    assert broken(game, "charge", attacker="a1", target="b1", also=["b2"], distance=3) == "not_what_it_shot"
    game.charge()
    assert game.state("a1").engaged == ("b1",)


def wrecked_transport(rules=()):
    game = Game(marines(1, gun(s=10, pen=6)), [vehicle(capacity=10, rules=rules), marines()])
    game.do("deploy", unit="b2", transport="b1")
    game.shoot(casualties=1, then=[1, 1])
    return game


def test_it_may_charge_the_passengers_of_the_transport_that_it_wrecked():
    game = wrecked_transport()
    game.charge(target="b2")
    assert game.state("a1").engaged == ("b2",)


def test_passengers_wrecked_in_the_enemys_turn_cannot_charge_in_their_next():
    game = wrecked_transport()
    game.next_turn()
    assert broken(game, "charge", attacker="b2", target="a1", distance=3) == "cannot_charge"
    game.next_turn(2)
    game.charge("b2", "a1")


@pytest.mark.parametrize("rule", ["Open-topped", "Assault Vehicle"])
def test_passengers_of_an_open_wreck_may_charge(rule):
    game = wrecked_transport([rule])
    game.next_turn()
    game.charge("b2", "a1")
    assert game.state("b2").engaged == ("a1",)


def test_a_second_charge_renews_neither_hatred_nor_counter_attack():
    game = Game([marines(1), marines(1)], marines(1, rules=["Hatred", "Counter-attack"]))
    game.charge()
    game.do("fight", unit="a1", rolls=[1] * 6)  # Two blows each, and the defender's are re-rolled.
    game.next_turn()
    game.do("fight", unit="a1", rolls=[1] * 2)
    game.next_turn()
    game.charge("a2")
    event = game.do("fight", unit="a1", rolls=[1] * 4)
    assert [tally.shots for tally in event.tallies if tally.attacker == "b1"] == [1]


def test_a_character_who_refuses_a_duel_lends_no_leadership():
    led = unit(model("Trooper", 5, ld=7), model("Sergeant", ld=10, rules=["Character"]))
    game = Game(marines(1, rules=["Character"]), led)
    game.charge()
    losses = [{"unit": "b1", "casualties": 1}]
    game.do("fight", unit="a1", challenger="a1.0", rival="refuse", losses=losses, rolls=[1, 1])
    assert any("Ld 7 - 1" in line for line in game.working)


def test_thrown_grenades_strike_a_vehicle_once_for_each_model():
    attack = {"kind": "strike", "charged": True, "weapons": [{"name": "Krak grenade"}]}
    scenario = {"attacker": marines(5, BOLTGUN, KRAK, a=3, rules=["Furious Charge"]), "attack": attack}
    [step] = scenario_odds(read_scenario(scenario | {"target": vehicle()})).steps
    assert (step.shots, step.to_wound) == (5, "S 6 + D6 against 10")
    monster = marines(1, type="monstrous_creature", t=6, w=4)
    assert scenario_odds(read_scenario(scenario | {"target": monster})).steps[0].shots == 5
    with pytest.raises(BadInput, match="only vehicles and monstrous creatures"):
        read_scenario(scenario | {"target": guardsmen()})


def test_a_fight_refuses_grenades_against_infantry():
    game = Game(marines(5, BOLTGUN, KRAK), guardsmen())
    game.charge()
    with pytest.raises(Impossible, match="only vehicles and monstrous creatures"):
        game.do("fight", unit="a1", orders=[{"unit": "a1", "weapons": ["Krak grenade"]}])


def test_a_fist_and_a_sword_give_no_extra_attack_but_two_fists_do():
    fist, sword = blade("Fist", rules=["Specialist Weapon"]), blade("Sword")
    for weapons, attacks in (((fist, sword), 1), ((sword, fist), 1), ((fist, fist), 2), ((sword, sword), 2)):
        scenario = {"attacker": marines(1, *weapons), "target": guardsmen(), "attack": {"kind": "strike"}}
        assert scenario_odds(read_scenario(scenario)).steps[0].shots == attacks


@pytest.mark.parametrize("damage", ["drive_damaged", "crew_compromised"])
@pytest.mark.parametrize("machine", [vehicle(), walker()], ids=["vehicle", "walker"])
def test_a_damaged_drive_bars_run_and_flat_out(machine, damage):
    game = Game(machine, guardsmen())
    afflict(game, "a1", damage)
    assert broken(game, "run", unit="a1") == "cannot_move"


@pytest.mark.parametrize(("distance", "engaged"), [(4, ("b1",)), (5, ())])
def test_a_walker_with_a_damaged_drive_charges_a_third_of_its_roll(distance, engaged):
    game = Game(walker(), guardsmen())
    afflict(game, "a1", "drive_damaged")
    game.do("charge", attacker="a1", target="b1", distance=distance, overwatch=False, rolls=[5, 5])
    assert game.state("a1").engaged == engaged


def test_artillery_that_moved_fires_only_its_crews_own_weapons():
    game = Game(BATTERY, guardsmen())
    game.do("move", unit="a1", distance=3)
    assert (
        broken(game, "shoot", attacker="a1", target="b1", range=18, weapons=[{"name": "Lascannon"}])
        == "cannot_fire"
    )
    assert [(tally.weapon, tally.shots) for tally in game.shoot(hits=[1, 1]).tallies] == [("Boltgun", 2)]


def test_artillery_guns_do_not_fire_overwatch():
    game = Game(marines(), BATTERY)
    event = game.charge(overwatch=True, rolls=[1] * 4)
    assert [(tally.weapon, tally.shots) for tally in event.tallies] == [("Boltgun", 4)]


def test_the_passengers_of_a_zooming_flyer_snap_fire_though_no_move_was_logged():
    game = Game([vehicle(type="flyer", capacity=10), marines(1)], guardsmen())
    game.do("deploy", unit="a2", transport="a1")
    assert game.shoot("a2", hits=[5]).tallies[0].hits == 0


def test_reserves_that_nobody_rolls_for_are_rolled_when_the_movement_phase_ends():
    game = Game([marines(), marines()], marines())
    game.do("deploy", unit="a2", reserve=True)
    game.next_turn(2)
    for _ in range(2):
        game.next_turn(2, rolls=[2])
        assert game.state("a2").reserve
    game.do("next_phase")
    assert (game.battle.board.clock.game_turn, game.state("a2").reserve) == (4, False)


def test_a_side_with_nothing_on_the_table_loses_when_the_game_turn_ends():
    game = Game(marines(), marines())
    game.do("deploy", unit="b1", reserve=True)
    game.do("score", side=1, points=3)
    game.next_turn()
    assert game.battle.board.outcome.status == "playing"
    assert game.do("next_turn").type == "battle_ended"
    game.do("finish", points=[1, 4])
    outcome = game.battle.board.outcome
    assert (outcome.status, outcome.winner, outcome.points) == ("finished", 0, (1, 4))
    with pytest.raises(Impossible, match="over"):
        game.do("finish")


def test_a_pursuer_rolls_once_however_many_flee():
    game = Game(marines(), [guardsmen(), guardsmen()])
    game.charge(also=["b2"])
    losses = [{"unit": "b1", "casualties": 1}]
    fail_morale, flee, pursue, fall_back = [6] * 4, [6], [1], [3, 3]
    rolls = fail_morale + flee + pursue + fall_back + flee + fall_back
    game.do("fight", unit="a1", losses=losses, rolls=rolls)
    assert sum("pursues" in line for line in game.working) == 1

import pytest

from rules.errors import Breach
from tests.support.game import (
    BOLTGUN,
    LASCANNON,
    LASGUN,
    PLASMA_GUN,
    Game,
    gun,
    marines,
    model,
    unit,
    vehicle,
    walker,
)

GUNS = [gun(f"Gun {number}", "Heavy 1") for number in range(5)]
CAPTAIN = unit(model("Captain"), rules=["Independent Character"])
BATTERY = unit(model("Crew", 2, LASGUN, t=3, bs=3), model("Gun", 1, LASCANNON, t=7, w=2, rules=["Gun"]))
BATTERY["type"] = "artillery"


def refused(game, cause, kind, **fields):
    with pytest.raises(Breach, match=cause):
        game.do(kind, **fields)


def needs(event):
    return [step.need for step in event.working if step.step == "hit"]


@pytest.mark.parametrize(
    ("mover", "pack", "inches"),
    [
        (marines(), False, 6),
        (marines(type="jump_infantry"), False, 6),
        (marines(type="jump_infantry"), True, 12),
        (marines(type="jet_pack_infantry", i=3), True, 9),
        (marines(type="monstrous_creature"), False, 6),
        (marines(type="jump_monstrous_creature"), True, 12),
        (marines(type="jet_pack_monstrous_creature", i=5), True, 15),
        (marines(type="cavalry"), False, 12),
        (marines(type="beast"), False, 12),
        (marines(type="bike"), False, 16),
        (marines(type="jetbike", i=5), False, 20),
        (BATTERY, False, 6),
        (vehicle(), False, 12),
        (vehicle(rules=["Heavy"]), False, 6),
        (vehicle(rules=["Fast"]), False, 18),
        (vehicle(rules=["Immobile"]), False, 0),
        (vehicle(rules=["Fast"], move=9), False, 9),
        (vehicle(type="flyer"), False, 36),
        (walker(), False, 6),
    ],
)
def test_each_type_moves_its_own_distance(mover, pack, inches):
    game = Game(mover, marines())
    refused(game, f'may move {inches}"', "move", unit="a1", distance=inches + 1, pack=pack)
    game.do("move", unit="a1", distance=inches, pack=pack)
    refused(game, "already moved", "move", unit="a1", distance=0)


def test_a_bike_may_not_turn_from_three_times_its_initiative():
    game = Game(marines(type="bike"), marines())
    refused(game, "may not turn", "move", unit="a1", distance=12, turned=True)
    game.do("move", unit="a1", distance=11, turned=True)


@pytest.mark.parametrize(
    ("phases", "fires", "allowed"),
    [
        (["movement"], False, True),
        (["movement"], True, False),
        (["shooting"], False, True),
        ([], True, True),
        (["movement", "shooting"], False, False),
    ],
)
def test_a_jump_pack_works_in_two_phases(phases, fires, allowed):
    game = Game(marines(1, gun(), type="jump_infantry"), marines())
    for phase in phases:
        game.do("move", unit="a1", distance=12, pack=True, phase=phase)
    if fires:
        game.shoot(hits=[1])
    if allowed:
        game.charge(pack=True, succeeded=None, rolls=[1, 1, 3, 3])
        assert game.has("a1", "charged")
    else:
        with pytest.raises(Breach, match="jump packs"):
            game.charge(pack=True)


def test_a_long_move_declared_with_the_shot_uses_the_packs():
    game = Game(marines(1, gun(), type="jump_infantry"), marines())
    game.shoot(hits=[1], distance=10)
    with pytest.raises(Breach, match="jump packs"):
        game.charge(pack=True)


def test_a_jet_pack_moves_in_all_three_phases_in_place_of_shooting():
    game = Game(marines(type="jet_pack_infantry"), marines())
    for phase in ("movement", "shooting"):
        game.do("move", unit="a1", distance=12, pack=True, phase=phase)
    refused(game, "in place of shooting", "shoot", attacker="a1", target="b1", range=9)
    game.do("move", unit="a1", distance=12, pack=True, phase="assault")


@pytest.mark.parametrize(
    ("firer", "inches", "expected"),
    [
        (vehicle(*GUNS[:3]), 0, [3, 3, 3]),
        (vehicle(*GUNS[:3]), 6, [3, 6, 6]),
        (vehicle(*GUNS[:3]), 7, [6, 6, 6]),
        (vehicle(*GUNS[:3], rules=["Fast"]), 6, [3, 3, 3]),
        (vehicle(*GUNS[:3], rules=["Fast"]), 18, [3, 3, 6]),
        (vehicle(*GUNS[:3], rules=["Heavy"]), 6, [3, 3, 3]),
        (walker(*GUNS[:3]), 6, [3, 3, 3]),
        (vehicle(*GUNS, type="flyer"), 30, [3, 3, 3, 3]),
        (vehicle(GUNS[0], gun("Mortar", "Ordnance 1"), rules=["Heavy"]), 0, [6, 3]),
    ],
)
def test_speed_limits_a_vehicles_aimed_fire(firer, inches, expected):
    game = Game(firer, marines())
    game.do("move", unit="a1", distance=inches)
    assert needs(game.shoot(hits=[1] * len(expected))) == expected


def test_a_moving_vehicle_keeps_its_aimed_shot_for_the_skyfire_gun():
    game = Game(vehicle(GUNS[0], gun("Flak", rules=["Skyfire"])), vehicle(type="flyer"))
    assert needs(game.shoot(hits=[1, 1], distance=6)) == [6, 3]


def test_an_immobilised_vehicle_left_behind_by_its_squadron_fires_as_still():
    game = Game(vehicle(GUNS[0], count=2), marines())
    game.do("adjust", unit="a1", effects=[{"name": "immobilised", "model": 0}])
    game.do("move", unit="a1", distance=12)
    assert needs(game.shoot(hits=[1, 1])) == [3, 6]


def aboard(*riders, rules=()):
    game = Game([vehicle(BOLTGUN, capacity=6, rules=rules), marines(), *riders], marines())
    game.do("deploy", unit="a2", transport="a1")
    return game


def test_flat_out_replaces_the_shooting_of_a_vehicle_and_its_passengers():
    game = aboard()
    game.do("run", unit="a1", rolls=[4])
    refused(game, "ran this turn", "shoot", attacker="a1", target="b1", range=18)
    refused(game, "Flat Out", "shoot", attacker="a2", target="b1", range=18)
    game = aboard()
    game.shoot("a2", hits=[1] * 5)
    refused(game, "passengers", "run", unit="a1")


def test_passengers_cannot_be_shot_nor_leave_a_speeding_transport():
    game = aboard()
    game.do("move", unit="a1", distance=7)
    refused(game, "more than 6", "disembark", unit="a2")
    game.next_turn()
    refused(game, "inside a transport", "shoot", attacker="b1", target="a2", range=18)


def test_only_an_open_or_assault_vehicle_lets_its_passengers_charge():
    closed, open_topped = aboard(), aboard(rules=["Open-topped"])
    for game in (closed, open_topped):
        game.do("disembark", unit="a2")
    open_topped.charge("a2")
    with pytest.raises(Breach, match="closed transport"):
        closed.charge("a2")


def test_a_unit_leaves_its_cover_behind_on_embarking():
    game = Game([vehicle(capacity=10), marines()], marines())
    game.do("cover", unit="a2", terrain="Ruin")
    game.do("embark", unit="a2", transport="a1")
    assert game.state("a2").protective_cover == 0


def test_a_walker_rides_only_on_the_tables_word():
    game = Game([vehicle(capacity=10), walker()], marines())
    refused(game, "Only infantry", "deploy", unit="a2", transport="a1")
    game.do("deploy", unit="a2", transport="a1", override="A Dreadnought drop pod")
    assert game.state("a2").inside == "a1.0"


def test_a_character_leaves_an_embarked_unit_by_getting_out():
    game = aboard(CAPTAIN)
    game.do("deploy", unit="a3", host="a2")
    game.do("leave", unit="a3")
    assert (game.state("a2").inside, game.state("a3").inside, game.state("a3").host) == ("a1.0", None, None)
    assert (game.has("a2", "cannot_charge"), game.has("a3", "cannot_charge")) == (False, True)


def test_a_character_who_walks_up_does_not_spoil_the_units_aim():
    game = Game([marines(1, LASCANNON), CAPTAIN], marines())
    game.do("move", unit="a2", distance=6)
    game.do("join", unit="a2", host="a1")
    assert needs(game.shoot(hits=[1])) == [3]


def test_reserves_arrive_on_three_up_from_the_second_turn_and_surely_in_the_fourth():
    game = Game([vehicle(capacity=10), marines(), marines()], marines())
    game.do("deploy", unit="a2", transport="a1")
    game.do("deploy", unit="a1", reserve=True)
    refused(game, "from game turn 2", "arrive", unit="a1")
    for _ in range(2):
        game.next_turn(2)
        game.do("arrive", unit="a1", rolls=[2])
        refused(game, "cannot try to arrive again", "arrive", unit="a1")
    game.next_turn(2)
    game.do("arrive", unit="a1")
    assert (game.state("a1").reserve, game.state("a2").reserve) == (False, False)


def test_a_flyer_leaves_the_table_only_as_its_own_move():
    game = Game(vehicle(type="flyer"), marines())
    game.next_turn()
    refused(game, "other side's turn", "deploy", unit="a1", reserve=True)
    game.next_turn()
    game.do("deploy", unit="a1", reserve=True)
    assert game.state("a1").reserve


@pytest.mark.parametrize("weapons", [None, [{"name": "Lasgun"}, {"name": "Lascannon"}]])
def test_one_crewman_fires_the_gun_at_his_own_skill(weapons):
    event = Game(BATTERY, marines()).shoot(hits=[3, 3], weapons=weapons)
    assert [(t.weapon, t.shots, t.hits) for t in event.tallies] == [("Lasgun", 1, 0), ("Lascannon", 1, 0)]


def test_naming_the_common_weapon_first_does_not_silence_the_special_one():
    squad = unit(model("Marine", 2, BOLTGUN), model("Gunner", 1, BOLTGUN, PLASMA_GUN))
    event = Game(squad, marines()).shoot(hits=[2] * 3, weapons=[{"name": "Boltgun"}, {"name": "Plasma gun"}])
    assert [(t.weapon, t.shots) for t in event.tallies] == [("Boltgun", 2), ("Plasma gun", 1)]


def test_artillery_is_shot_at_the_guns_toughness_and_lost_with_its_crew():
    game = Game(marines(3, gun(pen=5)), BATTERY)
    game.shoot(hits=[3] * 3, wounds=[5, 6, 6])
    assert game.wounds("b1") == [0, 0, 0]

import pytest

from rules.errors import Breach
from tests.support.game import LASCANNON, MELTAGUN, Game, guardsmen, gun, marines, vehicle, walker

BOLTER = gun("Storm bolter", "Assault 2")
CANNON = gun("Cannon", "Heavy 1", 8, 4, 48)


def against(target, weapon=CANNON, firers=1, **options):
    return Game(marines(firers, weapon), target, **options)


def strike(game, result, *then, **fields):
    """Strength 8 and a 4 beat armour 11 by one, and Pen 4 adds nothing: the die is the result."""
    return game.shoot(hits=[3], wounds=[4], then=[result, *then], **fields)


def results(event):
    return [result for tally in event.tallies for result in tally.results]


def named(step, *units):
    return {"step": step, "pick": list(units)}


def test_a_total_below_the_armour_does_nothing():
    game = against(vehicle(BOLTER))
    assert results(game.shoot(hits=[3], wounds=[2])) == []
    assert game.wounds("b1") == [3]


@pytest.mark.parametrize(("face", "result"), [(1, 1), (2, 1), (3, 3), (4, 3), (5, 5), (6, 5)])
def test_a_glance_is_an_unmodified_d3(face, result):
    game = against(vehicle(BOLTER, rules=["Open-topped"]), gun(s=8, pen=10), open_topped_bonus=True)
    assert results(game.shoot(hits=[3], wounds=[3], then=[face])) == [result]


@pytest.mark.parametrize(("pen", "result"), [*enumerate([1, 2, 3, 4, 5, 5, 6, 6, 6, 6, 7])])
def test_pen_modifies_a_penetration(pen, result):
    assert results(strike(against(vehicle(BOLTER), gun(s=8, pen=pen)), 5)) == [result]


@pytest.mark.parametrize(("die", "result"), [(2, 1), (3, 2), (4, 3), (6, 3)])
def test_the_margin_adds_at_most_two(die, result):
    game = against(vehicle(BOLTER), gun(s=10, pen=4))
    assert results(game.shoot(hits=[3], wounds=[die], then=[1])) == [result]


def test_a_result_is_held_within_the_table():
    assert results(strike(against(vehicle(BOLTER), gun(s=8, pen=0)), 1)) == [1]
    game = against(vehicle(), gun(s=10, pen=10))
    assert results(game.shoot(hits=[3], wounds=[6], then=[6, 1])) == [8]


@pytest.mark.parametrize(("bonus", "result"), [(False, 2), (True, 3)])
def test_open_topped_adds_one_only_under_its_option(bonus, result):
    game = against(vehicle(BOLTER, rules=["Open-topped"]), open_topped_bonus=bonus)
    assert results(strike(game, 2)) == [result]


@pytest.mark.parametrize(
    ("option", "left"),
    [("table", [3, 2, 3, 2, 2, 0]), ("every_hit", [2, 2, 2, 2, 2, 0]), ("both", [2, 1, 2, 1, 1, 0])],
)
def test_each_row_costs_hull_points_by_the_option(option, left):
    for result, points in enumerate(left, 1):
        game = against(vehicle(BOLTER), hull_points=option)
        strike(game, result)
        assert game.wounds("b1") == [points]


def test_with_no_weapon_left_the_drive_is_destroyed_and_repeats_cost_again():
    game = against(vehicle(BOLTER), firers=3)
    assert results(game.shoot(hits=[3] * 3, wounds=[4] * 3, then=[2, 2, 4])) == [2, 4, 4]
    assert game.left("b1") == 0


def test_the_weapon_lost_is_random_and_never_fires_again():
    game = against(vehicle(BOLTER, LASCANNON))
    strike(game, 2, 4)
    game.next_turn()
    assert [tally.weapon for tally in game.shoot("b1", "a1", hits=[1, 1]).tallies] == ["Storm bolter"]


def test_a_vehicle_saves_with_half_its_cover_and_its_iv():
    game = against(vehicle(iv=1), gun(s=8, pen=1))
    assert results(game.shoot(hits=[3], wounds=[4], saves=[5], protective_cover=3)) == []
    game = against(vehicle(iv=1), gun(s=8, pen=1))
    assert results(game.shoot(hits=[3], wounds=[4], saves=[4], then=[6], protective_cover=3)) == [3]


@pytest.mark.parametrize(("result", "lasts"), [(1, False), (5, True)])
def test_damaged_weapons_snap_fire_for_as_long_as_the_row_says(result, lasts):
    game = against(vehicle(BOLTER))
    strike(game, result)
    game.next_turn()
    game.shoot("b1", "a1", hits=[5, 5])
    game.next_turn(2)
    assert game.shoot("b1", "a1", hits=[5, 1], wounds=[] if lasts else [1]).tallies[0].hits == (not lasts)


@pytest.mark.parametrize(
    ("target", "result", "now", "later"),
    [(vehicle(), 3, 4, 12), (vehicle(), 4, 0, 0), (vehicle(), 5, 4, 4), (walker(front=11), 3, 2, 6)],
)
def test_a_damaged_drive_slows_it_for_as_long_as_the_row_says(target, result, now, later):
    game = against(target)
    strike(game, result)
    for turns, inches in ((1, now), (2, later)):
        game.next_turn(turns)
        with pytest.raises(Breach, match="may move"):
            game.do("move", unit="b1", distance=inches + 1)
        game.do("move", unit="b1", distance=inches)


def test_a_lone_vehicle_takes_every_hit_and_the_worst_end_once():
    game = against(vehicle(), gun(s=8, pen=6), firers=3)
    game.shoot(hits=[3] * 3, wounds=[4] * 3, then=[5, 6, 6])
    assert sum("explodes" in line for line in game.working) == 1


def test_hits_pass_on_through_a_squadron():
    game = against(vehicle(count=3), firers=3)
    game.shoot(hits=[3] * 3, wounds=[4] * 3, then=[6, 4, 3], order=["b1.1"])
    assert game.wounds("b1") == [2, 0, 3]


@pytest.mark.parametrize(
    ("weapon", "fields", "dice", "expected"),
    [
        (gun(s=4, pen=4, rules=["Rending"]), {}, [6, 3, 3], [3]),
        (gun(s=4, pen=4, rules=["Rending", "Armourbane"]), {}, [6, 6, 1, 1, 1], [3]),
        (gun(s=1, rules=["Sniper"]), {"facing": "rear"}, [6, 3], [3]),
        (gun(s=1, rules=["Gauss"]), {}, [6, 5], [5]),
        (gun(s=1, rules=["Gauss", "Armourbane"]), {}, [1, 6, 5], [5]),
        (gun(s=10, rules=["Haywire"]), {}, [1], []),
        (gun(s=1, rules=["Haywire"]), {}, [2, 6], [5]),
        (gun(s=1, rules=["Haywire"]), {}, [6, 6], [6]),
        (gun(s=10, rules=["Graviton"]), {}, [5], []),
        (gun(s=1, rules=["Graviton"]), {}, [6], [4]),
        (MELTAGUN, {"range": 6}, [2, 2, 2], [3]),
        (MELTAGUN, {"range": 7}, [2], []),
        (gun(type="Ordnance 1", s=8, pen=4), {}, [1, 4, 3], [3]),
        (gun(type="Primary Weapon 1", s=8, pen=4), {}, [2, 2], []),
        (gun(s=8, pen=4, rules=["Tank Hunters"]), {}, [2, 4, 3], [3]),
        (gun(s=8, pen=4, rules=["Sunder"]), {}, [3, 1], [1]),
    ],
)
def test_weapon_rules_against_armour(weapon, fields, dice, expected):
    assert results(against(vehicle(), weapon).shoot(hits=[3], then=dice, **fields)) == expected


def test_a_lance_counts_heavy_armour_as_twelve():
    game = against(vehicle(front=14), gun(s=8, pen=4, rules=["Lance"]))
    assert results(game.shoot(hits=[3], wounds=[5], then=[3])) == [3]


def test_a_barrage_strikes_the_side():
    game = against(vehicle(front=14), gun(s=8, pen=4, rules=["Barrage"]))
    assert results(game.shoot(under_marker=1, wounds=[4], then=[3])) == [3]


def test_a_twin_linked_template_rerolls_penetration():
    game = against(vehicle(), gun(s=5, range="Template", rules=["Twin-linked"]))
    assert results(game.shoot(range=5, under_marker=1, wounds=[1, 6], then=[1])) == [1]


@pytest.mark.parametrize(("dice", "left"), [([1], 9), ([2, 6], 9), ([5, 1, 5], 6), ([6, 1], 2)])
def test_a_destroyer_tears_off_hull_points(dice, left):
    game = against(vehicle(hp=9, iv=2), gun(s="D", pen=6))
    game.shoot(hits=[3], then=dice)
    assert game.wounds("b1") == [left]


@pytest.mark.parametrize(("dice", "left"), [([4], 3), ([3, 5], 2)])
def test_a_hot_gun_glances_its_vehicle_on_one_to_three(dice, left):
    game = Game(vehicle(gun(rules=["Gets Hot"])), marines())
    game.shoot(hits=[1], then=dice)
    assert game.wounds("a1") == [left]


def test_a_skimmer_jinks_at_four_up_and_then_snap_fires():
    game = against(vehicle(BOLTER, rules=["Skimmer"]))
    assert results(game.shoot(hits=[3], wounds=[6], saves=[4], jink=True)) == []
    game.next_turn()
    assert game.shoot("b1", "a1", hits=[5, 5]).tallies[0].hits == 0
    game.next_turn()
    assert not game.has("b1", "jinking")


def test_typed_counts_lead_to_the_faces_that_matter():
    game = against(vehicle(), firers=3, mode="typed")
    game.shoot()
    game.answer(count=3)
    assert (game.question.step, game.question.need) == ("penetrate", "3+")
    game.answer(count=2)
    game.answer(faces=[3, 6])
    assert results(game.answer(faces=[1, 2])) == [1, 4]


def test_a_typed_count_is_told_to_include_its_rerolls():
    game = against(vehicle(), gun(s=8, rules=["Tank Hunters"]), mode="typed")
    game.shoot()
    game.answer(count=1)
    assert "re-rolling failures" in game.question.text


def loaded(*others, rules=(), type="vehicle", **options):
    carrier = vehicle(capacity=10, rules=rules, type=type)
    game = against([carrier, guardsmen(5), *others], gun(s=8, pen=10, rules=["Skyfire"]), **options)
    game.do("deploy", unit="b2", transport="b1")
    return game


def test_passengers_of_a_wreck_get_out_unhurt_and_test_for_pinning():
    game = loaded()
    strike(game, 4, 4, 4)
    assert (game.left("b2"), game.state("b2").inside, game.has("b2", "gone_to_ground")) == (5, None, True)


@pytest.mark.parametrize(("rules", "left"), [([], 4), (["Open-topped"], 5)])
def test_a_detonation_is_gentler_on_the_passengers_of_an_open_vehicle(rules, left):
    game = loaded(rules=rules)
    strike(game, 5, 3, 1, 1)
    assert game.left("b2") == left


def test_under_per_model_every_passenger_is_hit():
    game = loaded(explosion_hits="per_model")
    strike(game, 5, 3, 3, 3, 1, 1, 1, 1)
    assert game.left("b2") == 2


def test_a_major_detonation_has_two_rings():
    game = loaded(guardsmen(), guardsmen())
    rings = [named("explosion", "b3"), named("explosion_outer", "b4")]
    passengers, reach, inner, outer = [2, 1, 1], [2], [3], [3]
    strike(game, 6, *passengers, *reach, *inner, *outer, entries=rings)
    assert [game.left(key) for key in ("b2", "b3", "b4")] == [4, 9, 10]
    assert any('within 5"' in line for line in game.working)


def test_a_detonation_asks_who_is_near_and_can_set_off_another():
    game = against([vehicle(), vehicle(side=6), guardsmen()], gun(s=8, pen=10))
    strike(game, 5, ask=True)
    assert [option.value for option in game.question.options] == ["a1", "b2", "b3"]
    game.answer(pick=["b2"])
    game.answer(pick=["side"], rolls=[6, 6])
    game.answer(pick=["b3"], rolls=[4])
    assert [game.left(key) for key in ("b1", "b2", "b3")] == [0, 0, 9]


def test_only_snap_shots_and_no_markers_hit_a_zooming_flyer():
    assert against(vehicle(type="flyer")).shoot(hits=[5]).tallies[0].hits == 0
    with pytest.raises(Breach, match="zooming"):
        against(vehicle(type="flyer"), gun(rules=["Blast", "Skyfire"])).shoot()


@pytest.mark.parametrize(("die", "left"), [(2, 0), (3, 1)])
def test_a_zooming_flyer_without_its_drive_crashes_on_one_or_two(die, left):
    game = against(vehicle(type="flyer"), gun(s=8, pen=4, rules=["Skyfire"]))
    strike(game, 4, die)
    assert (game.left("b1"), game.has("b1", "immobilised")) == (left, False)


def test_a_damaged_flyer_flies_eighteen_inches_straight():
    game = against(vehicle(type="flyer"), gun(s=8, pen=4, rules=["Skyfire"]))
    strike(game, 3)
    game.next_turn()
    for wrong in ({"distance": 17}, {"distance": 19}, {"distance": 18, "turned": True}):
        with pytest.raises(Breach):
            game.do("move", unit="b1", **wrong)
    game.do("move", unit="b1", distance=18)


def test_a_flyer_immobilised_while_hovering_never_zooms_again():
    game = against(vehicle(type="flyer", rules=["Hover"]))
    game.next_turn()
    game.do("move", unit="b1", distance=5, hover=True)
    game.next_turn()
    strike(game, 4)
    game.next_turn(2)
    assert results(strike(game, 1)) == [1]


def test_a_crash_hits_every_passenger_with_no_armour_save_and_whoever_is_beneath():
    flyer = vehicle(type="flyer", capacity=6)
    game = Game(marines(1, gun(s=8, pen=4, rules=["Skyfire"])), [flyer, marines(2), marines(3)])
    game.do("deploy", unit="b2", transport="b1")
    beneath = [{"step": "explosion", "pick": ["b3"]}, {"step": "models_in_blast", "count": 2}]
    passengers, pinning, bystanders = [2, 1], [3, 3], [2, 2, 1, 2]
    game.shoot(entries=beneath, hits=[6], wounds=[4], then=[6, *passengers, *pinning, *bystanders])
    assert [game.left(unit) for unit in ("b1", "b2", "b3")] == [0, 1, 2]

import pytest

from rules.errors import Breach
from tests.support.game import MELTAGUN, Game, guardsmen, marines, vehicle, walker

TANK = vehicle(rules=["Tank"])


def ram(game, *path, rolls=(), **fields):
    return game.do("ram", attacker="a1", path=list(path), rolls=rolls, **fields)


def at(unit, distance=6, response=None, **fields):
    return {"unit": unit, "distance": distance, "response": response, **fields}


@pytest.mark.parametrize(
    ("rammer", "inches", "line"),
    [
        (TANK, 7, "S 7 + D6"),
        (vehicle(), 7, "S 5 + D6"),
        (vehicle(front=15, rules=["Tank"]), 7, "S 10 + D6"),
        (walker(front=12), 6, "S 6 + D6"),
    ],
)
def test_strength_comes_from_the_front_armour(rammer, inches, line):
    game = Game(rammer, vehicle(front=14, rear=11))
    ram(game, at("b1", inches, facing="rear"), rolls=[1, 1] if "10" in line else [1])
    assert any(line in step for step in game.working)


@pytest.mark.parametrize(("inches", "save", "left"), [(6, 4, 5), (7, 4, 4)])
def test_pen_is_a_third_of_the_distance_and_cover_is_no_help(inches, save, left):
    game = Game(TANK, marines())
    game.do("cover", unit="b1", terrain="Bunker")
    ram(game, at("b1", inches, "neither"), rolls=[2, save])
    assert game.left("b1") == left


def test_friend_and_foe_dodge_at_their_initiative_without_spending_evasion():
    game = Game([TANK, guardsmen()], guardsmen(), evasion_cap=1)
    ram(game, at("a2", 3, "dodge"), at("b1", 9, "dodge", models=["b1.0", "b1.1"]), rolls=[4, 4, 3, 2])
    assert (game.left("a2"), game.wounds("b1")[:2], game.has("b1", "evaded")) == (10, [1, 0], False)


def test_only_enemies_try_death_or_glory():
    with pytest.raises(Breach, match="Only enemies"):
        ram(Game([TANK, marines()], marines()), at("a2", 3, "death_or_glory"))


@pytest.mark.parametrize("die", [3, 5])
def test_death_or_glory_stops_the_ram(die):
    game = Game(TANK, [marines(1, MELTAGUN), marines()])
    ram(game, at("b1", 3, "death_or_glory"), at("b2", 9, "neither"), rolls=[2, 2, die])
    assert (game.left("b1"), game.left("b2")) == (1, 5)
    assert any("stopped after 3" in line for line in game.working)


def test_a_failed_hero_takes_the_hit_and_the_ram_goes_on():
    game = Game(TANK, [marines(1, MELTAGUN), marines()])
    ram(game, at("b1", 3, "death_or_glory"), at("b2", 9, "neither"), rolls=[2, 2, 4, 2, 1, 2, 1])
    assert (game.wounds("a1"), game.left("b1"), game.left("b2")) == ([2], 0, 4)


@pytest.mark.parametrize(("dice", "left"), [([5, 5], 5), ([5, 6, 2, 1], 4)])
def test_the_ram_passes_a_vehicle_only_by_destroying_it(dice, left):
    game = Game(TANK, [vehicle(), marines()])
    ram(game, at("b1", 10), at("b2", 12, "neither"), rolls=dice)
    assert game.left("b2") == left


def test_under_recoil_the_rammed_vehicle_hits_back():
    game = Game(TANK, vehicle(front=14, rules=["Tank"]), ram_recoil=True)
    ram(game, at("b1", 12, facing="rear"), rolls=[1, 2, 4])
    assert (game.wounds("b1"), game.has("a1", "immobilised")) == ([3], True)


@pytest.mark.parametrize(
    ("rammer", "target", "inches", "cause"),
    [
        (TANK, marines(), 13, "may move 12"),
        (walker(), marines(), 7, "may move 6"),
        (vehicle(type="flyer"), marines(), 20, "flyer may not ram"),
        (TANK, vehicle(type="flyer"), 6, "zooming"),
    ],
)
def test_a_ram_against_the_rules_is_refused(rammer, target, inches, cause):
    with pytest.raises(Breach, match=cause):
        ram(Game(rammer, target), at("b1", inches))


def test_passengers_of_a_rammer_that_is_wrecked_cannot_charge_that_turn():
    game = Game([vehicle(capacity=10), marines()], marines(1, MELTAGUN))
    game.do("deploy", unit="a2", transport="a1")
    ram(game, at("b1", 3, "death_or_glory"), rolls=[2, 2, 5, 1, 1])
    with pytest.raises(Breach, match="closed transport"):
        game.charge("a2")

"""Reserves, Deep Strike, Outflank and Drop Pods."""

import pytest

from rules.battle.state import Seat
from rules.errors import BadInput, Breach, Impossible
from tests.support.game import FIRST, SECOND, Game, guardsmen, marines, vehicle, walker

TELEPORTS = ["Deep Strike"]
HERO = marines(1, rules=["Independent Character", *TELEPORTS])
POD = vehicle(name="Drop Pod", capacity=10)
ARRIVES, HIT = [3], [5]
MISHAP = [{"step": "landing", "pick": ["mishap"]}]


def refusal(game, kind, **fields):
    with pytest.raises((Breach, Impossible)) as refused:
        game.do(kind, **fields)
    return refused.value.rule


def waiting(arrival, *units, **options):
    """It is turn 2, and a1 is in reserve with any other unit but the last as its character."""
    game = Game([*units, marines()], guardsmen(), **options)
    for position in range(1, len(units)):
        game.do("deploy", unit=f"a{position + 1}", host="a1")
    game.do("deploy", unit="a1", arrival=arrival)
    game.next_turn(2)
    return game


@pytest.mark.parametrize(
    ("unit", "arrival", "allowed"),
    [
        (marines(), "deep_strike", False),
        (marines(), "outflank", False),
        (marines(type="jump_infantry"), "deep_strike", True),
        (marines(rules=["Scouts"]), "outflank", True),
        (marines(rules=["Infiltrate"]), "outflank", True),
        (POD, "walk", False),
    ],
)
def test_a_unit_waits_as_its_rules_allow_or_with_an_override(unit, arrival, allowed):
    game = Game(unit, guardsmen())
    assert bool(game.do("deploy", unit="a1", arrival=arrival, override="Agreed").breaches) != allowed
    assert (game.state("a1").reserve, game.state("a1").arrival) == (True, arrival)


def test_a_character_who_cannot_deep_strike_cannot_join_those_who_will():
    game = Game([marines(rules=TELEPORTS), marines(1, rules=["Independent Character"])], guardsmen())
    game.do("deploy", unit="a1", arrival="deep_strike")
    assert refusal(game, "deploy", unit="a2", host="a1") == "cannot_deep_strike"


def test_the_spot_is_picked_before_the_scatter_and_the_unit_then_neither_moves_nor_charges():
    game = waiting("deep_strike", marines(rules=TELEPORTS))
    game.do("reserves", rolls=ARRIVES, by=FIRST)
    assert game.question.step == "deep_strike"
    game.answer(pick=["2"], rolls=[1, 3, 4, 5, 3], by=FIRST)
    assert game.question.text.startswith("It scatters 7\" towards 9 o'clock")
    game.answer(pick=["safe"], by=FIRST)
    assert not game.state("a1").reserve
    assert refusal(game, "move", unit="a1", distance=1) == "already_moved"
    assert refusal(game, "charge", attacker="a1", target="b1", distance=3) == "arrived"


@pytest.mark.parametrize(
    ("rules", "fields", "rolls"),
    [
        ([], {"scatter_dice": 0}, []),
        ([], {"scatter_dice": 1}, [1, 4, 1, 1]),
        (["Chameleonic Skin"], {}, []),
        (["Descent of Angels"], {}, [1, 4, 1, 1]),
    ],
)
def test_a_unit_may_scatter_less_or_not_at_all(rules, fields, rolls):
    game = waiting("deep_strike", marines(rules=TELEPORTS + rules))
    game.do("arrive", unit="a1", rolls=ARRIVES + rolls, **fields)
    assert game.has("a1", "deep_struck")


def test_with_real_dice_only_the_roll_and_the_landing_are_asked():
    game = waiting("deep_strike", marines(rules=TELEPORTS), mode="typed")
    game.do("reserves", by=FIRST)
    game.answer(count=1, by=FIRST)
    assert not any(step.hour for step in game.answer(pick=["safe"], by=FIRST).working)
    assert not game.state("a1").reserve


def test_a_mishap_of_1_destroys_the_unit_and_its_character():
    game = waiting("deep_strike", marines(rules=TELEPORTS), HERO)
    game.do("arrive", unit="a1", entries=MISHAP, rolls=[*ARRIVES, *HIT, 1])
    assert (game.left("a1"), game.left("a2"), game.left("a3")) == (0, 0, 5)


@pytest.mark.parametrize("face", [2, 3])
def test_the_opponent_places_a_misplaced_unit(face):
    game = waiting("deep_strike", marines(rules=TELEPORTS))
    event = game.do("arrive", unit="a1", entries=MISHAP, rolls=[*ARRIVES, *HIT, face])
    assert (event.working[-1].happened, game.state("a1").reserve) == ("misplaced", False)


def test_a_delayed_unit_comes_next_turn_without_a_roll():
    game = waiting("deep_strike", marines(rules=TELEPORTS), HERO)
    game.do("arrive", unit="a1", entries=MISHAP, rolls=[*ARRIVES, *HIT, 4])
    assert refusal(game, "arrive", unit="a2") == "already_rolled"
    game.next_turn(2)
    game.do("reserves", rolls=HIT)
    assert not game.state("a2").reserve


def test_the_opponent_may_go_on_without_the_owner_and_that_is_flagged():
    game = waiting("deep_strike", marines(rules=TELEPORTS))
    game.do("arrive", unit="a1", scatter_dice=0, rolls=ARRIVES, by=FIRST)
    assert game.answer(auto=True, by=SECOND).flags == ("landing",)


@pytest.mark.parametrize(("face", "edge"), [(2, "left"), (3, "right"), (5, "either")])
def test_a_die_picks_the_edge_of_an_outflank(face, edge):
    game = waiting("outflank", marines(rules=["Outflank"]))
    assert game.do("reserves", rolls=[*ARRIVES, face], by=FIRST).working[-1].happened == f"outflanked_{edge}"


def test_acute_senses_offers_a_second_roll():
    game = waiting("outflank", marines(rules=["Outflank", "Acute Senses"]))
    game.do("reserves", rolls=[*ARRIVES, 1], by=FIRST)
    assert game.answer(pick=["yes"], rolls=[4], by=FIRST).working[-1].happened == "outflanked_right"


def test_a_declared_way_is_kept_to_and_a_deep_strike_has_no_distance():
    game = waiting("deep_strike", marines(rules=TELEPORTS))
    assert refusal(game, "arrive", unit="a1", arrival="walk") == "arrival_declared"
    with pytest.raises(BadInput, match="no further"):
        game.do("arrive", unit="a1", distance=3)


def test_all_that_are_due_are_rolled_for_at_once_and_only_once():
    game = Game([marines(), marines(), marines()], guardsmen())
    for unit in ("a1", "a2"):
        game.do("deploy", unit=unit, reserve=True)
    assert refusal(game, "reserves") == "none_due"
    game.next_turn(2)
    assert refusal(game, "reserves", by=SECOND) == "none_due"
    game.do("reserves", rolls=[2, 3])
    assert [game.state(unit).reserve for unit in ("a1", "a2")] == [True, False]
    assert refusal(game, "reserves") == "none_due"


def pods(**options):
    by_rule = vehicle(name="Landing Craft", rules=["Drop Pod Assault"], capacity=10)
    game = Game([POD, POD, by_rule, marines(), HERO], guardsmen(), **options)
    game.do("deploy", unit="a5", host="a4", override="An old list")
    game.do("deploy", unit="a4", transport="a3")
    for unit in ("a1", "a2", "a3"):
        game.do("deploy", unit=unit, reserve=True)
    return game


def test_half_of_the_pods_land_in_turn_1_and_open_and_the_rest_are_rolled_for():
    game = pods()
    assert refusal(game, "reserves", units=["a1", "a2", "a3"]) == "too_early"
    game.do("reserves", units=["a2", "a3"], rolls=HIT * 2)
    assert refusal(game, "arrive", unit="a1") == "too_early"
    assert [(game.state(unit).inside, game.state(unit).reserve) for unit in ("a4", "a5")] == [
        (None, False)
    ] * 2
    assert refusal(game, "charge", attacker="a4", target="b1", distance=3) == "arrived"
    game.next_turn(2)
    assert refusal(game, "move", unit="a3", distance=1) == "too_far"
    game.do("reserves", rolls=[2])
    assert game.state("a1").reserve


def test_pods_that_were_forgotten_land_as_the_phase_ends():
    game = pods()
    game.next_turn(rolls=HIT * 2)
    assert [game.state(unit).reserve for unit in ("a1", "a2", "a3")] == [False, False, True]


def test_a_lost_pod_takes_its_passengers_and_counts_towards_the_half():
    game = pods()
    game.do("arrive", unit="a4", entries=MISHAP, rolls=[*HIT, 1])
    assert [game.left(unit) for unit in ("a3", "a4", "a5")] == [0, 0, 0]
    game.do("reserves", rolls=HIT)
    assert game.state("a2").reserve


def test_revision_1_knows_no_pods():
    assert refusal(pods(revision=1), "arrive", unit="a1") == "too_early"


def test_a_walker_that_is_named_for_its_pod_is_no_pod():
    game = Game(walker() | {"name": "Dreadnought in Drop Pod"}, guardsmen())
    game.do("deploy", unit="a1", reserve=True)
    assert refusal(game, "arrive", unit="a1") == "too_early"


def test_a_walker_rides_down_in_a_pod():
    game = Game([POD, walker()], guardsmen())
    game.do("deploy", unit="a1", reserve=True)
    game.do("deploy", unit="a2", transport="a1")
    game.do("reserves", rolls=HIT)
    assert (game.state("a2").inside, game.has("a2", "immobilised")) == (None, False)


def test_both_halves_of_a_unit_that_splits_in_reserve_deep_strike():
    game = Game(marines(10, rules=[*TELEPORTS, "Combat Squads"]), guardsmen())
    game.do("deploy", unit="a1", arrival="deep_strike")
    game.do("split", unit="a1", models=[f"a1.{n}" for n in range(5, 10)])
    assert [unit.arrival for unit in game.battle.board.units.values() if unit.reserve] == ["deep_strike"] * 2


def test_an_ally_rolls_only_for_their_own_reserves():
    game = waiting("walk", marines())
    ally = Seat(id="ally", sides=(0,), others=((0, 0),))
    assert refusal(game, "reserves", by=ally) == "none_due"

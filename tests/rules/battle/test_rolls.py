"""Any roll or test, and the direction of a scatter."""

from collections import Counter
from itertools import product

import pytest

from rules.analysis.dice_count import count_dice
from rules.attack.scatter import hour_of
from rules.errors import BadInput, Impossible, NotYours
from tests.support.game import FIRST, SECOND, Game, guardsmen, gun, marines, model, unit, vehicle

BLAST = marines(1, gun(pen=5, rules=["Blast"]))


@pytest.fixture
def game():
    return Game([unit(model("Marine", 4), model("Hero", t=5, ld=10)), vehicle()], guardsmen())


def test_either_player_rolls_and_the_event_holds_the_dice(game):
    board = game.battle.board
    event = game.do("roll", count=3, need=4, rolls=[1, 4, 6], by=SECOND)
    assert (event.rolled, event.working[0].passed) == ((1, 4, 6), 2)
    assert game.battle.board == board
    assert count_dice(game.events)[1]["server"] == [1, 0, 0, 1, 0, 1]


def test_a_roll_is_not_undone_without_the_opponent(game):
    game.do("roll", rolls=[1], by=FIRST)
    assert game.do("undo", action=game.seq, by=FIRST).type == "consent_requested"


def test_d3s_are_halved_and_added_up(game):
    assert game.do("roll", count=2, d3=True, rolls=[1, 6]).working[0].value == 4


def test_a_scatter_die_gives_a_direction_but_real_dice_get_none(game):
    landed = game.do("roll", count=2, scatter=True, rolls=[3, 4, 1, 4, 6]).working[-1]
    assert (landed.value, landed.hour) == (7, 12)
    typed = game.do("roll", count=2, scatter=True, dice="typed", entries=[{"faces": [3, 4]}])
    assert [(step.value, step.hour) for step in typed.working] == [(7, 0)]


def test_a_roll_in_the_middle_of_an_attack_leaves_it_waiting():
    game = Game(marines(), guardsmen(), mode="typed")
    game.shoot()
    waiting = game.battle.progress.pending
    with pytest.raises(BadInput, match="faces"):
        game.do("roll", by=SECOND)
    assert game.do("roll", entries=[{"faces": [5]}], by=SECOND).working[0].faces == (5,)
    assert game.do("roll", dice="server", rolls=[2], by=SECOND).rolled == (2,)
    assert game.battle.progress.pending == waiting
    assert [sum(faces) for faces in count_dice(game.events)[1].values()] == [1, 1]
    assert game.answer(count=0).type == "attack_resolved"


@pytest.mark.parametrize(
    ("fields", "field"),
    [({"count": 0}, "count"), ({"count": 201}, "count"), ({"need": 3, "d3": True}, "need")],
)
def test_a_roll_that_makes_no_sense_names_its_field(game, fields, field):
    with pytest.raises(BadInput) as refused:
        game.do("roll", **fields)
    assert refused.value.field == field


def test_nobody_rolls_the_other_sides_dice(game):
    with pytest.raises(NotYours):
        game.do("roll", side=1, by=FIRST)


@pytest.mark.parametrize(
    ("fields", "rolls", "passed"),
    [
        ({"test": "toughness"}, [5], 1),
        ({"test": "toughness", "model": "a1.0"}, [5], 0),
        ({"test": "toughness", "modifier": 3}, [6], 0),
        ({"test": "strength", "modifier": -9}, [1], 1),
        ({"test": "leadership"}, [5, 5], 1),
        ({"test": "leadership", "modifier": -1}, [5, 5], 0),
    ],
)
def test_a_characteristic_is_tested_and_nothing_follows(game, fields, rolls, passed):
    event = game.do("test", unit="a1", rolls=rolls, **fields)
    assert (event.working[-1].passed, event.change.units) == (passed, ())


def test_a_modifier_counts_in_a_pinning_test(game):
    game.do("test", unit="b1", test="pinning", modifier=-2, rolls=[3, 3])
    assert game.has("b1", "gone_to_ground")


def test_a_tank_has_no_toughness_to_test(game):
    with pytest.raises(Impossible, match="no Toughness"):
        game.do("test", unit="a2", test="toughness")


def test_every_hour_is_as_likely():
    hours = Counter(hour_of(*faces) for faces in product(range(1, 7), repeat=2))
    assert hours == dict.fromkeys(range(1, 13), 3)


def test_a_blast_has_no_direction_in_revision_1_or_with_real_dice():
    old = Game(BLAST, marines(), revision=1)
    old.shoot(ask=True, then=[4, 5, 4])
    assert old.question.text.startswith('It scatters 5". ')
    real = Game(BLAST, marines(), mode="typed")
    assert real.shoot(ask=True).working == ()
    assert real.question.step == "under_marker"


def test_a_crashing_flyer_scatters_before_its_player_says_who_is_under_it():
    game = Game(marines(1, gun(s=10, pen=9, rules=["Skyfire"])), [vehicle(type="flyer"), marines()])
    game.shoot(casualties=1, jink=False, override="Agreed", ask=True, then=[1, 2, 3, 1, 3])
    assert game.question.text.startswith("It scatters 5\" towards 3 o'clock. Which units")

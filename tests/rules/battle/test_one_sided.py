"""Acts that one side takes for both, and chances that a quick player could take from the other."""

import pytest

from rules.errors import Breach
from tests.support.game import BOTH, FIRST, SECOND, Game, marines, vehicle

ACTS = [
    ({"kind": "finish"}, ("finish",)),
    ({"kind": "finish", "points": [9, 0]}, ("finish", "score")),
    ({"kind": "finish", "conceded_by": 0, "points": [9, 0]}, ("score",)),
    ({"kind": "abandon"}, ("abandon",)),
    ({"kind": "score", "side": 0, "points": 5}, ("score",)),
    ({"kind": "night_fighting", "on": True}, ("night_fighting",)),
    ({"kind": "catch_up", "turns": 2}, ("skipped_turn",)),
]


def ones(game, by, kind, face=1, **fields):
    return game.send({"kind": kind, **fields}, by, lambda number: face)


def undo(game, by):
    return game.do("undo", action=game.battle.progress.standing.seq, by=by)


@pytest.fixture
def game():
    return Game([marines(), marines()], marines())


@pytest.mark.parametrize(("act", "flags"), ACTS)
def test_a_one_sided_act_is_flagged_and_the_other_side_undoes_it_alone(game, act, flags):
    before = game.battle.board
    assert game.do(**act, by=FIRST).flags == flags
    undone = undo(game, SECOND)
    assert (undone.type, undone.flags, game.battle.board) == ("action_undone", ("undo",), before)


@pytest.mark.parametrize("act", [act for act, _ in ACTS])
def test_in_the_first_revision_undoing_it_still_needs_consent(act):
    game = Game(marines(), marines(), revision=1)
    game.do(**act, by=FIRST)
    assert undo(game, SECOND).type == "consent_requested"


def test_whoever_finished_cannot_take_it_back_alone(game):
    game.do("finish", by=FIRST)
    assert undo(game, FIRST).type == "consent_requested"


def test_conceding_and_catching_up_ones_own_turn_are_ones_own_affair(game):
    assert game.do("catch_up", turns=1, by=FIRST).flags == ()
    assert game.do("finish", conceded_by=0, by=FIRST).flags == ()


def test_a_catch_up_that_the_opponent_agreed_to_is_not_flagged(game):
    game.do("catch_up", turns=2, losses=[{"unit": "b1", "casualties": 1}], by=FIRST)
    assert game.do("consent", request=game.seq, agree=True, by=SECOND).flags == ()
    assert undo(game, SECOND).type == "consent_requested"


def test_a_skipped_turn_cannot_be_buried_under_moves_and_a_finish(game):
    before = game.battle.board
    game.do("catch_up", turns=2, by=FIRST)
    game.do("move", unit="a1", distance=1, by=FIRST)
    game.do("finish", by=FIRST)
    for _ in range(3):
        undo(game, SECOND)
    assert game.battle.board == before


def test_an_attack_after_a_skipped_turn_is_no_free_re_roll(game):
    game.do("catch_up", turns=2, by=FIRST)
    ones(game, FIRST, "shoot", attacker="a1", target="b1", range=18)
    assert undo(game, SECOND).type == "consent_requested"


def test_ending_the_others_turn_by_override_is_flagged(game):
    assert game.do("next_turn", override="They left", by=SECOND).flags == ("skipped_turn",)


def test_catching_up_past_a_combat_or_a_test_to_regroup_is_flagged():
    game = Game(marines(), [marines(), marines()])
    game.charge()
    game.do("adjust", unit="b2", effects=[{"name": "falling_back"}])
    assert game.do("catch_up", turns=1, by=FIRST).flags == ("skipped_fight", "skipped_regroup")


def test_a_defenders_early_fight_bars_no_second_charger_and_nobody_strikes_twice(game):
    game.charge()
    assert ones(game, SECOND, "fight", unit="b1").flags == ("early_fight",)
    assert undo(game, FIRST).type == "consent_requested"
    assert game.charge("a2", overwatch=None, by=FIRST).breaches == ()
    second = ones(game, FIRST, "fight", unit="a2")
    assert {tally.attacker for tally in second.tallies} == {"a2"}
    with pytest.raises(Breach, match="already fought"):
        ones(game, FIRST, "fight", unit="a2")
    assert game.do("next_turn", by=FIRST).breaches == ()


def test_an_early_fight_cannot_simply_be_fought_again(game):
    game.charge()
    ones(game, SECOND, "fight", unit="b1")
    with pytest.raises(Breach, match="already fought"):
        ones(game, FIRST, "fight", unit="b1")


@pytest.mark.parametrize("seat", [FIRST, BOTH])
def test_a_fight_that_the_chargers_side_calls_for_ends_the_charges(game, seat):
    game.charge()
    assert ones(game, seat, "fight", unit="b1").flags == ()
    with pytest.raises(Breach, match="already fought"):
        game.charge("a2")


def test_a_defender_may_fight_unflagged_once_nobody_is_left_to_charge():
    game = Game(marines(), marines())
    game.charge()
    assert ones(game, SECOND, "fight", unit="b1").flags == ()


@pytest.fixture
def fought():
    game = Game(marines(), marines(rules=["Hit & Run"]))
    game.charge()
    ones(game, FIRST, "fight", unit="a1")
    return game


@pytest.mark.parametrize("ending", ["next_turn", "next_phase", "catch_up"])
def test_a_quick_end_of_turn_waits_for_nobody_and_leaves_hit_and_run_open(fought, ending):
    assert fought.do(ending, by=FIRST).flags == ("hit_and_run",)
    assert fought.do("hit_and_run", unit="b1", rolls=[1, 2, 2, 2], by=SECOND).breaches == ()
    assert fought.do("move", unit="b1", distance=6, by=SECOND).breaches == ()


def test_a_late_hit_and_run_is_tried_once_and_leaves_this_turns_own(fought):
    fought.do("next_turn", by=FIRST)
    fought.do("hit_and_run", unit="b1", rolls=[6], by=SECOND)
    with pytest.raises(Breach):
        fought.do("hit_and_run", unit="b1", by=SECOND)
    ones(fought, SECOND, "fight", unit="b1")
    fought.do("hit_and_run", unit="b1", rolls=[1, 2, 2, 2], by=SECOND)
    assert fought.state("b1").engaged == ()


def test_a_unit_that_has_had_its_try_gets_no_other(fought):
    fought.do("hit_and_run", unit="b1", rolls=[6], by=SECOND)
    assert (fought.do("next_turn", by=FIRST).flags, fought.has("b1", "may_hit_and_run")) == ((), False)


def test_a_test_on_ones_own_locked_unit_is_flagged_and_the_enemy_pursues(game):
    game.charge()
    assert game.do("test", unit="b1", test="morale", rolls=[1, 1], by=SECOND).flags == ("test_in_combat",)
    game.do("test", unit="b1", test="morale", rolls=[6, 6, 1, 6], by=SECOND)
    assert game.left("b1") == 0


@pytest.mark.parametrize(("revision", "seat"), [(1, SECOND), (2, BOTH)])
def test_such_a_test_asks_no_pursuit_of_an_old_battle_or_a_seat_with_both_sides(revision, seat):
    game = Game(marines(), marines(), revision=revision)
    game.charge()
    game.do("test", unit="b1", test="morale", rolls=[6, 6, 1, 1], by=seat)
    assert game.has("b1", "falling_back")


@pytest.mark.parametrize(
    "wreck",
    [
        {"kind": "adjust", "unit": "a1", "models_left": 0},
        {"kind": "adjust", "unit": "a1", "wounds": [0]},
        {"kind": "catch_up", "turns": 0, "losses": [{"unit": "a1", "casualties": 1}]},
    ],
)
def test_wrecking_ones_own_transport_is_flagged_and_its_passengers_cannot_charge(wreck):
    game = Game([vehicle(rules=["Transport"], capacity=10), marines()], marines())
    game.do("deploy", unit="a2", transport="a1", by=FIRST)
    game.do("move", unit="a1", distance=12, by=FIRST)
    assert game.do(**wreck, by=FIRST).flags == ("wrecked_transport",)
    with pytest.raises(Breach, match="closed transport"):
        game.charge("a2", by=FIRST)
    undo(game, SECOND)
    assert game.state("a2").inside == "a1.0"


def test_removing_ones_own_unit_from_a_combat_is_flagged_but_a_lesser_loss_is_not(game):
    game.charge()
    assert game.do("adjust", unit="b1", models_left=1, by=SECOND).flags == ()
    assert game.do("adjust", unit="b1", models_left=0, by=SECOND).flags == ("left_combat",)


def test_catching_up_past_ones_reserves_or_an_empty_table_is_flagged():
    game = Game(marines(), marines())
    game.do("deploy", unit="b1", reserve=True)
    game.do("catch_up", turns=3)
    assert game.do("catch_up", turns=1, by=SECOND).flags == ("skipped_reserves", "skipped_ending")

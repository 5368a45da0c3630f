import pytest

from campaigns.narration import Names
from campaigns.narration.results import consequences
from rules.battle.victory.awards import final_points
from rules.battle.victory.length import overdue_roll
from rules.core.missions import Mission, Objective
from rules.errors import BadInput, Breach, Impossible
from tests.support.game import FIRST, PLASMA_GUN, SECOND, Game, marines

HILL, BOX = Objective(name="Hill"), Objective(name="Box", points=4, relic=True)
ARMY = [marines(1), marines(1), marines(5)]


def playing(first=ARMY, second=ARMY, options=None, **terms):
    terms = {"objectives": (HILL, BOX), "kill_points": 1} | terms
    return Game(first, second, mission=Mission(slug="test", name="Test", **terms), **options or {})


def awards(game):
    board = game.battle.board
    listed = [(one.side, one.source, one.turn, one.points) for one in board.scoring.awards]
    assert board.outcome.points == tuple(sum(one[3] for one in listed if one[0] == side) for side in (0, 1))
    return sorted(listed)


def points(game):
    awards(game)
    return game.battle.board.outcome.points


def told(game):
    return " ".join(consequences(game.events[-1], Names(game.battle.setup, ("Red", "Blue"), {})))


def kill(game, attacker="a1", target="b1"):
    return game.shoot(attacker, target, hits=[6], wounds=[6], saves=[1])


def test_a_kill_scores_itself_with_first_blood_and_the_warlord_and_an_undo_takes_it_back():
    game = playing()
    game.do("warlord", unit="b1")
    shot = kill(game)
    assert awards(game) == [(0, "first_blood", 1, 1), (0, "kill", 1, 1), (0, "slay_the_warlord", 1, 1)]
    assert "Red scored 3 VP: First Blood (1), Marine #4 destroyed (1) and Slay the Warlord (1)." in told(game)
    game.do("undo", action=shot.standing.seq)
    assert awards(game) == []


def test_restoring_the_first_unit_to_fall_passes_first_blood_to_the_next():
    game = playing()
    kill(game)
    game.next_turn()
    kill(game, "b2", "a2")
    assert points(game) == (2, 1)
    game.do("adjust", unit="b1", models_left=1)
    assert awards(game) == [(1, "first_blood", 1, 1), (1, "kill", 1, 1)]
    assert "Red lost 2 VP" in told(game)


def test_a_correction_counts_from_the_event_that_it_corrects():
    game = playing()
    missed = game.shoot(hits=[1]).standing.seq
    game.next_turn(3)
    kill(game, "b2", "a2")
    game.do("adjust", unit="b1", models_left=0, corrects=missed)
    assert awards(game) == [(0, "first_blood", 1, 1), (0, "kill", 1, 1), (1, "kill", 2, 1)]


def test_units_that_fall_together_give_both_sides_first_blood():
    game = playing()
    game.do("catch_up", turns=0, losses=[{"unit": key, "casualties": 1} for key in ("a1", "b1", "b2")])
    assert points(game) == (3, 2)
    game = playing([marines(1, PLASMA_GUN), marines()])
    game.charge()
    game.do("fight", unit="a1", losses=[{"unit": key, "casualties": 1} for key in ("a1", "b1")])
    assert points(game) == (2, 2)


def test_in_one_fight_the_unit_that_falls_at_the_higher_initiative_is_first():
    game = playing([marines(1, i=5), marines()], [marines(1, i=1), marines(1, i=1)])
    game.charge(also=["b2"])
    game.do("fight", unit="a1", rolls=[6, 6, 1, 6, 6, 1])
    assert awards(game) == [(0, "first_blood", 1, 1), (0, "kill", 1, 1), (1, "kill", 1, 1)]


def test_a_unit_that_gets_up_again_is_nobodys_kill():
    rule = {"name": "Undying", "timed": {"at": "phase_end", "does": "return_models", "on": 5, "alone": True}}
    game = playing(second=[marines(1, rules=["Undying"]), marines()], options={"special_rules": [rule]})
    kill(game)
    game.do("next_phase", rolls=[6])
    assert (game.left("b1"), awards(game)) == (1, [])


def test_objectives_and_linebreaker_score_at_the_end_with_units_that_fled_or_never_came():
    game = playing()
    game.do("deploy", unit="b2", reserve=True)
    game.do("warlord", unit="b3")
    game.do("adjust", unit="b3", effects=[{"name": "falling_back"}])
    game.do("objectives", held=[{"objective": 0, "side": 1}, {"objective": 1, "unit": "a1"}])
    game.do("objectives", linebreaker=[{"side": 0}])
    assert (points(game), final_points(game.battle)) == ((0, 0), (8, 3))
    ended = game.do("finish", by=FIRST)
    assert (points(game), game.battle.board.outcome.winner, ended.flags) == ((8, 3), 0, ("finish",))
    game.do("undo", action=ended.standing.seq, by=SECOND)
    assert awards(game) == []


def test_progressive_objectives_score_each_turn_once_and_only_for_their_side():
    gate = Objective(name="Gate", points=2, only_for="defender")
    game = playing(objectives=(HILL, gate), scored_from_turn=2, attacker_and_defender=True, turns=3)
    game.do("objectives", held=[{"objective": n, "side": 0} for n in (0, 1)])
    game.next_turn(4)
    assert awards(game) == [(0, "objective", 2, 3)]
    game.do("objectives", held=[{"objective": 1, "side": 1}], rescore=True)
    game.next_turn(2)
    game.do("objectives", held=[{"objective": 0}])
    game.do("finish")
    assert awards(game) == [(0, "objective", 2, 3), (1, "objective", 2, 2), (1, "objective", 3, 2)]


@pytest.mark.parametrize("fate", [{"models_left": 0}, {"effects": [{"name": "falling_back"}]}])
def test_a_relic_is_dropped_by_a_unit_that_is_destroyed_or_falls_back(fate):
    game = playing()
    game.do("objectives", held=[{"objective": 1, "unit": "b3"}])
    game.do("adjust", unit="b3", **fate)
    assert (game.battle.board.scoring.held, "Marine #6 dropped Box." in told(game)) == ((), True)
    with pytest.raises(Impossible):
        game.do("objectives", held=[{"objective": 1, "unit": "b3"}])


def test_a_tick_in_ones_own_favour_is_flagged_and_the_other_side_undoes_it_alone():
    game = playing()
    assert game.do("objectives", held=[{"objective": 0, "side": 1}], by=FIRST).flags == ()
    for fields in ({"held": [{"objective": 0}]}, {"linebreaker": [{"side": 0}]}):
        before, ticked = game.battle.board, game.do("objectives", by=FIRST, **fields)
        assert ticked.flags == ("objectives",)
        game.do("undo", action=ticked.standing.seq, by=SECOND)
        assert game.battle.board == before


@pytest.mark.parametrize(
    ("fields", "field"),
    [
        ({"held": [{"objective": 2}]}, "held[0].objective"),
        ({"held": [{"objective": 0}, {"objective": 0}]}, "held[1].objective"),
        ({"held": [{"objective": 1, "side": 0}]}, "held[0].unit"),
        ({"held": [{"objective": 1, "side": 0, "unit": "b1"}]}, "held[0].side"),
        ({"linebreaker": [{"side": 0}, {"side": 0}]}, "linebreaker[1].side"),
        ({"rescore": True}, "rescore"),
    ],
)
def test_a_bad_tick_names_its_field(fields, field):
    with pytest.raises(BadInput) as refused:
        playing().do("objectives", **fields)
    assert refused.value.field == field


def test_the_end_of_game_roll_comes_with_the_last_turns_end_and_stops_the_clock():
    game = playing(turns=1)
    game.next_turn()
    game.do("next_turn", ask=True, rolls=[3])
    game.next_turn()
    game.do("next_turn", ask=True, dice="typed", by=SECOND)
    rolled = game.answer(faces=[3], by=SECOND)
    assert "needing 4+: turn 2 was the last" in told(game)
    assert (game.battle.board.clock.game_turn, game.battle.board.scoring.last_turn) == (2, 2)
    assert game.do("undo", action=rolled.standing.seq, by=SECOND).type == "consent_requested"
    with pytest.raises(Breach, match="last turn"):
        game.do("next_turn", ask=True)
    with pytest.raises(Impossible):
        game.do("end_roll")
    game.do("objectives", held=[{"objective": 0, "side": 1}])
    game.do("finish")
    assert (awards(game), game.battle.board.outcome.winner) == ([(1, "objective", 2, 3)], 1)


def test_a_script_that_is_never_prompted_plays_on_and_may_roll_late_once():
    game = playing(options={"mode": "typed"})
    game.next_turn(10)
    assert overdue_roll(game.battle) == (5, 3)
    game.do("end_roll", entries=[{"faces": [6]}])
    with pytest.raises(Impossible):
        game.do("end_roll")
    game.next_turn(6)
    assert (game.battle.board.clock.game_turn, game.battle.board.scoring.last_turn) == (9, 7)
    assert game.do("finish").type == "battle_ended"


def test_points_by_hand_are_other_and_never_take_a_side_below_nothing():
    game = playing()
    kill(game)
    game.do("score", side=0, points=-2)
    game.do("adjust", unit="b1", models_left=1)
    game.do("score", side=1, points=2)
    assert awards(game) == [(1, "other", 1, 2)]
    assert game.do("finish", points=[5, 2], by=FIRST).flags == ("finish", "score")
    game.do("adjust", unit="a1", models_left=0)
    assert points(game) == (5, 2)


def test_a_correction_after_the_end_changes_a_result_that_points_decided_but_not_a_concession():
    for ending, winner in (({}, None), ({"conceded_by": 1}, 0)):
        game = playing()
        kill(game)
        game.do("finish", **ending)
        game.do("adjust", unit="b1", models_left=1)
        assert (points(game), game.battle.board.outcome.winner) == ((0, 0), winner)


def test_an_empty_table_ends_a_mission_with_its_points_and_the_beaten_side_holds_nothing():
    game = playing(second=[marines(1)])
    game.do("objectives", held=[{"objective": 0, "side": 1}, {"objective": 1, "unit": "a2"}])
    kill(game)
    game.next_turn(2)
    assert (points(game), game.battle.board.outcome.empty_table) == ((6, 0), True)
    game.do("finish")
    assert (points(game), game.battle.board.outcome.winner) == ((6, 0), 0)


def test_the_awards_stop_growing_however_long_the_game():
    game = playing(scored_from_turn=1)
    game.do("objectives", held=[{"objective": 0, "side": 0}])
    for _ in range(30):
        game.do("score", side=1, points=1)
        game.next_turn(2)
    assert (len(awards(game)), points(game)) == (40, (60, 30))


def test_a_split_off_unit_is_a_kill_of_its_own_and_takes_its_warlord_with_it():
    game = playing()
    game.do("warlord", unit="b3.4")
    game.do("split", unit="b3", models=["b3.3", "b3.4"])
    game.do("adjust", unit="b3", models_left=0)
    assert points(game) == (2, 0)
    game.do("adjust", unit="b3b", models_left=0)
    assert points(game) == (4, 0)


def test_a_combined_squad_is_one_kill_when_the_last_of_it_falls():
    game = playing()
    game.do("merge", unit="b1", others=["b2"], override="Combined Squads")
    game.do("adjust", unit="b1", models_left=0)
    assert points(game) == (0, 0)
    game.do("adjust", unit="b2", models_left=0)
    assert points(game) == (2, 0)
    game.do("adjust", unit="b1", models_left=1)
    assert points(game) == (0, 0)

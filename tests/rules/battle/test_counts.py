"""A count is of dice that were really rolled, where saves differ from wound to wound."""

from collections import defaultdict
from itertools import product

import pytest

from rules.attack import counts
from rules.attack.counts import Rolls
from rules.errors import BadInput
from tests.support.game import LASCANNON, Game, guardsmen, gun, marines, model, unit, vehicle

ALWAYS, ONCE, NEVER = Rolls(True, True), Rolls(True, False), Rolls(False, False)
MELTA = gun(s=5, pen=6)


def wounded(target, wounds, weapon=None, revision=2, **fields):
    game = Game(marines(10, *filter(None, [weapon])), target, mode="typed", revision=revision)
    game.shoot(entries=[{"count": wounds}, {"count": wounds}], **fields)
    return game


def played(line, saves):
    """Wounds lost, dice failed and dice rolled, or None if a wound with no roll is said to be saved."""
    lost, failed, dice, fresh = 0, 0, 0, True
    for saved in saves:
        if lost == len(line):
            break
        rolls = line[lost].first if fresh else line[lost].later
        if saved and not rolls:
            return None
        lost, failed, dice, fresh = (
            lost + (not saved),
            failed + (rolls and not saved),
            dice + rolls,
            not saved,
        )
    return lost, failed, dice


@pytest.mark.parametrize("wounds", range(1, 7))
def test_a_count_allows_exactly_what_the_dice_could_have_shown(wounds):
    for line in (line for size in range(1, 5) for line in product((ALWAYS, ONCE, NEVER), repeat=size)):
        ends = set(filter(None, (played(line, saves) for saves in product((False, True), repeat=wounds))))
        losses = defaultdict(set)
        for lost, failed, _ in ends:
            losses[failed].add(lost)
        assert counts.most_dice(line, wounds) == max(dice for _, _, dice in ends)
        assert set(losses) == set(range(counts.most_failures(line, wounds) + 1))
        for failed, possible in losses.items():
            assert counts.possible_losses(line, wounds, failed) == list(
                range(min(possible), max(possible) + 1)
            )
            assert len(possible) == max(possible) - min(possible) + 1
            for lost in possible:
                assert played(line, counts.outcomes(line, wounds, failed, lost))[:2] == (lost, failed)


@pytest.mark.parametrize(("failed", "dead"), [(0, 3), (1, 3), (2, 4), (5, 5), (6, 6)])
def test_a_guardsman_who_evades_falls_to_the_next_wound_in_one_tap(failed, dead):
    assert wounded(guardsmen(), 6).answer(count=failed).casualties == dead


def test_the_working_tells_the_dice_from_the_wounds_that_had_none():
    saves = [step for step in wounded(guardsmen(), 6).answer(count=0).working if step.step == "save"]
    assert [(step.dice, step.passed) for step in saves] == [(3, 3), (3, 0)]


def test_revision_1_takes_a_count_as_it_did():
    assert wounded(guardsmen(), 6, revision=1).answer(count=0).casualties == 0


def test_two_evaders_roll_two_dice_however_many_wounds_come():
    game = wounded(guardsmen(2), 6)
    assert (game.question.dice, game.question.need) == (2, "4+")
    with pytest.raises(BadInput, match="only 2 dice"):
        game.answer(count=3)
    assert game.answer(count=0).casualties == 2


def test_wounds_on_models_with_no_save_come_off_before_any_die():
    game = wounded(unit(model("Marine", 2), model("Terminator", 3, av=8)), 5, MELTA)
    assert (game.question.dice, game.question.need) == (3, "5+")
    assert game.answer(count=1).casualties == 3


def test_a_count_that_leaves_the_losses_in_doubt_takes_one_more_tap():
    game = wounded(unit(model("Terminator", av=8), model("Marine", 5)), 4, MELTA)
    with pytest.raises(BadInput, match=r"only 1 die can have failed.*no such roll"):
        game.answer(count=2)
    game.answer(count=1)
    assert (game.question.step, game.question.possible_counts) == ("unsaved", range(1, 5))
    with pytest.raises(BadInput, match="allow 1 to 4"):
        game.answer(count=0)
    assert game.answer(count=3).casualties == 3


def test_feel_no_pain_is_counted_only_for_the_models_that_have_it():
    squad = unit(model("Marine", 2), model("Apothecary", rules=["Feel No Pain"]), model("Marine", 2))
    game = wounded(squad, 4, MELTA)
    assert (game.question.step, game.question.dice, game.question.need) == ("feel_no_pain", 2, "5+")
    with pytest.raises(BadInput, match="only 2 dice"):
        game.answer(count=4)
    game.answer(count=2)
    assert game.wounds("b1") == [0, 0, 1, 1, 1]


def test_nobody_rolls_feel_no_pain_for_a_model_that_no_failed_save_reaches():
    game = wounded(unit(model("Marine", 2), model("Apothecary", rules=["Feel No Pain"])), 4)
    assert game.answer(count=2).casualties == 2


def test_counted_saves_leave_look_out_sir_to_the_wounds_that_got_through():
    game = wounded(unit(model("Sergeant", rules=["Character"]), model("Marine", 5)), 5, look_out=True)
    game.answer(count=2)
    assert (game.question.step, game.question.dice) == ("look_out", 2)
    game.answer(faces=[4, 1])
    assert game.wounds("b1") == [0, 0, 1, 1, 1, 1]


def test_a_count_given_ahead_waits_for_faces_where_other_dice_decide_who_has_a_save():
    game = Game(marines(3), guardsmen(rules=["Feel No Pain"]), mode="typed")
    event = game.shoot(entries=[{"count": 3}, {"count": 3}, {"step": "save", "count": 0}])
    assert (game.question.counted, event.pending.complaint) == (
        "",
        "You entered 0, but the order of the dice matters here.",
    )
    game.answer(faces=[4, 1])
    assert game.answer(faces=[1, 1]).casualties == 2


def test_a_vehicles_counted_saves_say_whether_the_glance_or_the_penetration_failed():
    game = Game(marines(2, LASCANNON), vehicle(iv=2), mode="typed")
    game.shoot(entries=[{"count": 2}, {"faces": [2, 6]}, {"count": 1}])
    assert "penetration by 3 or more" in game.question.text
    game.answer(count=1)
    assert game.answer(faces=[4]).tallies[0].results == (6,)

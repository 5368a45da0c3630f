"""An attack stops wherever it needs real dice, and goes on from there."""

import pytest

from rules.battle.events import ActionPaused, AttackResolved
from rules.errors import BadInput, Impossible
from tests.support.game import LASCANNON, PLASMA_GUN, Game, guardsmen, gun, marines, model, unit


@pytest.fixture
def game():
    return Game(marines(10), marines(10), mode="typed")


def test_counts_of_hits_wounds_and_failed_saves_are_enough(game):
    game.shoot(range=12)
    asked = []
    for count in (13, 7, 2):
        asked.append((game.question.step, game.question.dice, game.question.need))
        assert game.left("b1") == 10
        event = game.answer(count=count)
    assert asked == [("hit", 20, "3+"), ("wound", 13, "4+"), ("save", 7, "4+")]
    assert (event.casualties, event.detail) == (2, ("counts",))
    assert not any(step.faces for step in event.working)


def test_faces_counts_and_server_dice_mix_in_one_attack(game):
    game.shoot(weapons=[{"name": "Boltgun", "count": 3}])
    game.answer(faces=[6, 3, 2])
    game.answer(count=2)
    event = game.answer(auto=True, rolls=[1, 4])
    assert (event.casualties, event.detail) == (1, ("server", "faces", "counts"))


def test_a_whole_attack_can_be_given_at_once(game):
    entries = [{"step": "hit", "count": 6}, {"step": "wound", "count": 0}, {"step": "save", "count": 0}]
    assert isinstance(game.shoot(entries=entries), AttackResolved)


@pytest.mark.parametrize(
    ("entry", "cause"),
    [
        ({"count": 7}, "only 6 dice"),
        ({"faces": [1, 2]}, "6 dice, not 2"),
        ({"count": 1, "sixes": 2}, "more than"),
    ],
)
def test_an_impossible_entry_is_refused_and_the_question_stands(game, entry, cause):
    game.shoot(entries=[{"count": 6}])
    with pytest.raises(BadInput, match=cause):
        game.answer(**entry)
    assert game.question.step == "wound"


def test_dice_for_a_roll_that_never_came_are_refused(game):
    with pytest.raises(BadInput, match="no wound roll"):
        game.shoot(entries=[{"step": "hit", "count": 0}, {"step": "wound", "count": 3}])


def test_a_bad_entry_cannot_be_used_to_peek_at_the_servers_dice():
    game = Game(marines(2), marines())
    event = game.shoot(entries=[{"step": "wound", "count": 2}], hits=[6, 1])
    assert isinstance(event, ActionPaused)
    assert event.rolled == (6, 1)
    assert "only 1 die" in event.pending.complaint


def test_evasion_does_not_become_a_prompt_for_every_die():
    game = Game(marines(10), guardsmen(), mode="typed")
    game.shoot(entries=[{"count": 8}, {"count": 6}])
    assert game.question.need == "4+"
    assert game.answer(count=4).casualties == 5


def test_faces_for_mixed_armour_are_used_in_order():
    game = Game(marines(3), unit(model("Sergeant", av=7), model("Scout", 2, av=3, i=3)), mode="typed")
    game.shoot(entries=[{"count": 3}, {"count": 3}])
    game.answer(faces=[2, 1, 6])
    assert game.wounds("b1") == [0, 1, 1]


def test_a_count_tells_sixes_and_ones_apart_where_a_rule_needs_them():
    game = Game(marines(4, gun(rules=["Rending", "Gets Hot"])), marines(), mode="typed")
    game.shoot()
    assert game.question.also == ("ones",)
    game.answer(count=3)
    assert game.question.also == ("sixes",)
    game.answer(count=3, sixes=1)
    assert game.answer(count=0).casualties == 1


def test_casualties_alone_still_record_weapons_range_and_cover(game):
    event = game.shoot(casualties=3, protective_cover=2)
    assert (game.left("b1"), event.detail, event.cover) == (7, ("casualties",), (0, 2))
    assert (event.tallies[0].weapon, event.action.range) == ("Boltgun", 18)


def test_more_casualties_than_models_are_refused():
    with pytest.raises(BadInput, match="only 2 left"):
        Game(marines(5, PLASMA_GUN), marines(2)).shoot(casualties=3)


def test_a_late_answer_never_lands_on_the_next_question(game):
    asked = game.shoot().pending.asked
    game.do("answer", question=asked, entries=[{"count": 5}])
    with pytest.raises(Impossible, match="already been answered"):
        game.do("answer", question=asked, entries=[{"count": 5}])


def test_nothing_else_happens_while_an_attack_waits():
    game = Game([marines(), marines(1, LASCANNON)], marines(), mode="typed")
    game.shoot()
    with pytest.raises(Impossible, match="in progress"):
        game.shoot("a2")


def test_a_count_given_ahead_is_asked_again_where_its_sixes_matter():
    game = Game(marines(4, gun(rules=["Rending"])), marines(), mode="typed")
    event = game.shoot(entries=[{"step": "hit", "count": 3}, {"step": "wound", "count": 2}])
    assert (game.question.step, event.pending.complaint) == (
        "wound",
        "You entered 2, but the sixes matter here.",
    )

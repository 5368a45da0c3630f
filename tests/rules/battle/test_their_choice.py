import pytest

from rules.errors import Breach, NotYours
from tests.support.game import FIRST, SECOND, Game, marines, model, unit, vehicle


def led(name):
    return unit(model(name, rules=["Character"]), model("Trooper", 2))


@pytest.fixture
def combat():
    game = Game(led("Captain"), led("Warboss"))
    game.charge()
    game.do("choices", side=1, choices={"look_out": "ask", "order": "ask"}, by=SECOND)
    return game


@pytest.mark.parametrize(
    "answer",
    [
        {"orders": [{"unit": "b1", "look_out": False}]},
        {"orders": [{"unit": "b1", "order": ["b1.0"]}]},
        {"challenger": "a1.0", "rival": "refuse"},
        {"challenger": "b1.0"},
        {"challenger": "a1.0", "entries": [{"step": "duel", "pick": ["refuse"]}]},
    ],
)
def test_a_fight_answers_for_an_opponent_who_wants_asking_only_with_a_flagged_reason(combat, answer):
    fight = {"unit": "a1", "losses": [], "ask": False, "by": FIRST} | answer
    with pytest.raises(Breach, match="wants to be asked"):
        combat.do("fight", **fight)
    event = combat.do("fight", override="They said so", **fight)
    assert [breach.rule for breach in event.breaches] == ["their_choice"]


def test_a_player_gives_their_own_orders_and_the_opponent_is_asked(combat):
    combat.do("fight", unit="a1", orders=[{"unit": "a1", "look_out": True}], challenger="a1.0", by=FIRST)
    assert (combat.question.step, combat.question.side) == ("duel", 1)


def test_a_reply_cannot_carry_the_opponents_next_choice(combat):
    combat.do("fight", unit="a1", challenger="a1.0", by=FIRST)
    with pytest.raises(NotYours, match="about Look Out, Sir"):
        combat.do("answer", entries=[{"auto": True}, {"step": "look_out", "pick": ["no"]}], by=FIRST)


def test_a_rammer_cannot_make_the_enemy_stand_and_take_it():
    game = Game(vehicle(), marines())
    with pytest.raises(Breach, match="how to react to a ram"):
        game.do("ram", attacker="a1", path=[{"unit": "b1", "distance": 6, "response": "neither"}], by=FIRST)


def test_a_firer_cannot_pick_the_chris_save_ahead():
    game = Game(marines(), marines(), chris_save=True)
    with pytest.raises(Breach, match="about the Chris Save"):
        game.shoot(entries=[{"step": "chris_save", "pick": ["0"]}], by=FIRST)


def test_changing_a_standing_choice_does_not_stop_an_attack_under_way():
    game = Game(marines(1), marines(1), mode="typed")
    game.shoot(gone_to_ground=False, entries=[{"faces": [6]}], by=FIRST)
    game.do("choices", side=1, choices={"go_to_ground": "ask"}, by=SECOND)
    game.do("answer", entries=[{"faces": [6]}, {"faces": [1]}], by=FIRST)
    assert game.left("b1") == 0

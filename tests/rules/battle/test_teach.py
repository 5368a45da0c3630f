import pytest

from rules.analysis.repricing import repriced
from rules.battle import events as e
from rules.battle.actions.by_hand import MAX_TAUGHT
from rules.core.ruleset import STANDARD
from rules.errors import BadInput, Impossible, NotYours
from rules.reading import read_ruleset
from tests.support.game import FIRST, SECOND, Game, gun, marines


def drill(add=1, name="Range Drill"):
    return {"name": name, "effects": [{"stat": "weapon_shots", "add": add}]}


@pytest.fixture
def game():
    return Game(marines(1, gun(), rules=["Range Drill"]), marines(5))


def status(game):
    return game.battle.rulebook.special.status_of("Range Drill")


def test_a_proposed_rule_holds_only_from_the_opponents_agreement_on(game):
    assert isinstance(game.do("teach", by=FIRST, rule=drill()), e.ConsentRequested)
    asked = game.seq
    with pytest.raises(NotYours):
        game.do("consent", by=FIRST, request=asked, agree=True)
    assert game.shoot(hits=[1]).not_automated == ("Range Drill",)
    game.do("consent", by=SECOND, request=asked, agree=True)
    game.next_turn(2)
    assert game.shoot(hits=[1, 1]).not_automated == ()


def test_a_refused_rule_changes_nothing(game):
    game.do("teach", by=FIRST, rule=drill())
    game.do("consent", by=SECOND, request=game.seq, agree=False)
    assert (status(game), game.battle.progress.requests) == ("unknown", ())


def test_an_agreed_rule_is_undone_only_by_agreement(game):
    game.do("teach", by=FIRST, rule=drill())
    game.do("consent", by=SECOND, request=game.seq, agree=True)
    game.do("undo", by=FIRST, action=game.seq)
    assert status(game) == "played"
    game.do("consent", by=SECOND, request=game.seq, agree=True)
    assert status(game) == "unknown"


def test_a_rule_taught_again_replaces_the_pinned_one():
    game = Game(marines(1, gun(), rules=["Range Drill"]), marines(5), special_rules=[drill()])
    with pytest.raises(Impossible, match="already plays"):
        game.do("teach", rule=drill())
    game.do("teach", rule=drill(2, "range drill"))
    game.shoot(hits=[1, 1, 1])
    assert len(game.battle.rulebook.ruleset.special_rules) == 1


def test_a_circle_is_refused_before_the_opponent_is_asked(game):
    game.do("teach", rule={"name": "Hen", "effects": [{"grant": "Egg"}]})
    with pytest.raises(BadInput, match="circle"):
        game.do("teach", by=FIRST, rule={"name": "Egg", "effects": [{"grant": "Hen"}]})


def test_a_battle_is_taught_only_so_many_rules(game):
    for number in range(MAX_TAUGHT):
        game.do("teach", rule={"name": f"Rule {number}"})
    with pytest.raises(BadInput, match=f"limit of {MAX_TAUGHT}"):
        game.do("teach", rule=drill())


@pytest.mark.parametrize(("draft", "ratio"), [({"ram_recoil": True}, 1), ({"special_rules": [drill(3)]}, 2)])
def test_repricing_keeps_an_agreed_rule_unless_the_draft_rewrites_it(game, draft, ratio):
    game.shoot(hits=[1])
    game.do("teach", rule=drill())
    game.next_turn(2)
    game.shoot(hits=[1, 1])
    early, late = repriced(game.events, STANDARD)
    assert late.played[0].wounds == pytest.approx(2 * early.played[0].wounds)
    _, late = repriced(game.events, read_ruleset(draft))
    assert late.draft[0].wounds == pytest.approx(ratio * late.played[0].wounds)


@pytest.mark.parametrize("later", [{}, {"reminder": "Measure."}, {"same_as": "Stealth"}])
def test_play_goes_on_when_a_rule_is_rewritten_while_it_is_in_force(later):
    rising = {"name": "Old Bones", "timed": {"at": "phase_end", "does": "return_models", "on": 5}}
    rules = [
        drill() | {"ability": {"lasts": "battle"}},
        drill(name="Dug In") | {"question": "Dug in?"},
        rising,
    ]
    ours, theirs = marines(1, gun(), rules=["Range Drill", "Dug In"]), marines(5, rules=["Old Bones"])
    game = Game(ours, theirs, special_rules=rules)
    game.do("ability", unit="a1", ability="Range Drill")
    game.shoot(casualties=1, switches=[{"unit": "a1", "rule": "Dug In"}])
    for rule in rules:
        game.do("teach", rule={"name": rule["name"]} | later)
    game.next_turn(2)
    game.shoot(hits=[1])
    assert game.left("b1") == 4

import pytest
from msgspec.structs import replace

from rules.analysis.expectation import expectation
from tests.support.game import BOTH, Game, gun, marines


@pytest.mark.parametrize(
    ("step", "answer", "target", "wounds"),
    [
        ("go_to_ground", {"pick": ["yes"]}, marines(av=0, i=0), 1 / 2 * 2 / 6),
        ("jink", {"pick": ["yes"]}, marines(av=0, i=0, type="bike"), 1 / 2 * 1 / 2),
        ("chris_save", {"pick": ["3"]}, marines(av=0, i=0), 1 / 2 * 1 / 6),
        ("under_marker", {"count": 3}, marines(av=0, i=0), 3 / 2 * 4 / 6),
    ],
)
def test_an_answer_given_in_mid_attack_is_priced_whatever_the_workings_words(step, answer, target, wounds):
    game = Game(marines(1, gun(rules=["Blast"])), target, chris_save=True)
    before = game.battle
    shoot = {"kind": "shoot", "attacker": "a1", "target": "b1", "range": 6, "protective_cover": 4}
    event = game.send(shoot | {"entries": [{"step": step, **answer}]}, BOTH, lambda number: 1)
    wordless = replace(event, working=tuple(replace(line, text="") for line in event.working))
    assert expectation(before, wordless).weapons[0].wounds == pytest.approx(wounds)

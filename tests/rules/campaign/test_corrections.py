"""What a ruling on one attack gives back, and what it leaves alone."""

import pytest
from msgspec.structs import replace

from rules.campaign.battle_facts import facts_of
from rules.campaign.corrections import DisputedAttack
from rules.core.shapes import plain
from rules.errors import BadInput, Impossible
from tests.support.game import LASCANNON, Game, marines, model, unit, vehicle

CAPTAIN = unit(model("Captain", 1, w=3), rules=["Independent Character"])


def log_of(game):
    return [replace(event, seq=seq) for seq, event in enumerate(game.events, 1)]


def rule(game, attack, casualties=None):
    """`Game.do` fails if a correction draws a die."""
    seen = DisputedAttack(log_of(game), attack)
    fixes = seen.voided() if casualties is None else seen.amended(casualties)
    for fix in fixes:
        game.do(**plain(fix))
    return fixes


def kills(game):
    game.do("finish", points=[1, 0])
    return [[deeds.kills for deeds in side] for side in facts_of(log_of(game), "b", "h").deeds]


def test_voiding_gives_back_one_attacks_losses_and_names_the_later_attacks():
    game = Game([marines(), marines()], marines(10))
    game.shoot(casualties=3)
    game.shoot("a2", casualties=2)
    seen = DisputedAttack(log_of(game), 3)
    assert seen.touched_by(seen.voided()) == [4]
    rule(game, 3)
    assert (game.left("b1"), rule(game, 3), kills(game)) == (8, [], [[0, 2], [0]])


def test_an_attack_can_be_amended_up_and_down_and_then_voided():
    game = Game(marines(), marines(10))
    game.shoot(casualties=2)
    for casualties, left in ((4, 6), (1, 9), (1, 9), (None, 10)):
        rule(game, 3, casualties)
        assert game.left("b1") == left
    with pytest.raises(BadInput, match="10 at most"):
        rule(game, 3, 11)


def test_an_undone_attack_has_nothing_to_give_back():
    game = Game(marines(), marines(10))
    game.shoot(casualties=3)
    game.do("undo", action=3)
    game.shoot(casualties=2)
    assert (rule(game, 3), game.left("b1")) == ([], 8)
    with pytest.raises(Impossible, match="undone"):
        rule(game, 3, 1)


def test_voiding_an_explosion_brings_back_the_vehicle_and_its_passengers_unpinned():
    game = Game(marines(1, LASCANNON), [vehicle(rules=["Transport"], capacity=10), marines(av=0)])
    game.do("deploy", unit="b2", transport="b1.0")
    game.shoot(hits=[3], then=[6, 5, 4, 6, 6])
    assert (game.left("b1"), game.left("b2"), game.has("b2", "gone_to_ground")) == (0, 4, True)
    rule(game, 4)
    assert (game.left("b1"), game.left("b2"), game.has("b2", "gone_to_ground")) == (1, 5, False)
    assert kills(game) == [[0], [0, 0]]


@pytest.mark.parametrize(("casualties", "left"), [(None, (2, 1)), (0, (2, 1)), (2, (0, 1)), (3, (0, 0))])
def test_a_joined_character_is_part_of_the_target(casualties, left):
    game = Game(marines(), [marines(2), CAPTAIN])
    game.do("deploy", unit="b2", host="b1")
    game.shoot(casualties=3)
    rule(game, 4, casualties)
    assert (game.left("b1"), game.left("b2")) == left
    assert kills(game)[0] == [casualties or 0]


def test_voiding_a_fight_gives_both_sides_their_losses_back():
    game = Game(marines(), marines())
    game.charge()
    game.do("fight", unit="a1", losses=[{"unit": "a1", "casualties": 2}, {"unit": "b1", "casualties": 2}])
    assert (game.left("a1"), game.left("b1")) == (3, 3)
    rule(game, game.seq)
    assert (game.left("a1"), game.left("b1"), kills(game)) == (5, 5, [[0], [0]])

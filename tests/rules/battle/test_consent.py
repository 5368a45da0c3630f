from random import Random

import pytest

from rules.battle.decide import MAX_OPEN_REQUESTS
from rules.battle.events import SeedRevealed
from rules.errors import BadInput, Breach, Impossible, NotYours, Refusal
from tests.support.game import FIRST, LASCANNON, ORGANIZER, SECOND, Game, gun, marines, vehicle, walker
from tests.support.random_play import random_command


@pytest.fixture
def game():
    return Game(marines(1, gun(), w=2), marines(4, av=0))


def test_a_move_is_ones_own_to_undo_but_not_the_opponents(game):
    game.do("move", unit="a1", distance=3, by=FIRST)
    moved = game.seq
    assert game.do("undo", action=moved, by=SECOND).type == "consent_requested"
    assert game.do("undo", action=moved, by=FIRST).type == "action_undone"


@pytest.mark.parametrize("judge", [SECOND, ORGANIZER])
def test_dice_are_undone_only_with_consent_and_never_drawn_again(game, judge):
    game.shoot(hits=[1], by=FIRST)
    game.do("undo", action=game.seq, by=FIRST)
    request = game.seq
    with pytest.raises(NotYours):
        game.do("consent", request=request, agree=True, by=FIRST)
    assert game.has("a1", "fired")
    game.do("consent", request=request, agree=True, by=judge)
    assert not game.has("a1", "fired")
    assert game.battle.progress.seed.drawn == 1


def test_play_goes_on_while_a_request_waits_and_it_never_hits_a_later_action(game):
    game.shoot(hits=[1], by=FIRST)
    game.do("undo", action=game.seq, by=FIRST)
    request = game.seq
    game.do("next_turn", by=FIRST)
    with pytest.raises(Impossible, match="has changed since"):
        game.do("consent", request=request, agree=True, by=SECOND)


def test_an_attack_is_cancelled_freely_only_before_its_dice(game):
    game.shoot(dice="typed", by=FIRST)
    assert game.do("cancel", action=game.seq, by=FIRST).type == "action_cancelled"
    game.shoot(dice="typed", by=FIRST)
    began = game.seq
    game.answer(auto=True, rolls=[6], by=FIRST)
    assert game.do("cancel", action=began, by=FIRST).type == "consent_requested"


@pytest.mark.parametrize(
    ("fields", "asks"),
    [
        ({"unit": "a1", "wounds": [0]}, False),
        ({"unit": "a1", "effects": [{"name": "concussed"}]}, False),
        ({"unit": "a1", "wounds": [2]}, True),
        ({"unit": "a1", "effects": [{"name": "charged"}]}, True),
        ({"unit": "a1", "effects": [{"name": "duelling"}]}, True),
        ({"unit": "b1", "models_left": 1}, True),
    ],
)
def test_an_adjustment_needs_consent_unless_it_only_hurts_ones_own(game, fields, asks):
    game.do("adjust", unit="a1", wounds=[1])
    assert (game.do("adjust", by=FIRST, **fields).type == "consent_requested") is asks


def test_catching_up_cannot_dodge_a_morale_test(game):
    game.shoot(casualties=1, by=FIRST)
    assert game.do("catch_up", turns=1, by=SECOND).type == "consent_requested"
    assert game.do("catch_up", turns=1, by=FIRST).type == "turn_advanced"


def test_catching_up_checks_every_loss_before_any_die():
    game = Game(vehicle(gun("One"), gun("Two")), marines())
    with pytest.raises(BadInput, match="only 5"):
        game.do("catch_up", losses=[{"unit": "a1", "results": [2]}, {"unit": "b1", "casualties": 6}])


@pytest.mark.parametrize("face", [1, 6])
def test_an_entry_that_fits_only_some_dice_never_turns_them_into_an_error(game, face):
    event = game.shoot(hits=[face], entries=[{"step": "wound", "count": 2}], by=FIRST)
    assert event.rolled == (face,)


def test_a_refused_charge_rolls_no_morale_test_on_the_way(game):
    game.shoot(casualties=1, by=FIRST)
    with pytest.raises(Breach, match="at most"):
        game.charge(distance=13, by=FIRST)


def test_an_entry_given_ahead_cannot_block_the_truth(game):
    game.shoot(dice="typed", entries=[{"step": "wound", "count": 1}])
    assert game.answer(count=0).type == "attack_resolved"


def test_a_missing_seed_does_not_cut_an_attack_short(game):
    game.shoot(dice="typed", entries=[{"step": "hit", "count": 1}])
    game._add(SeedRevealed(seed="00"))
    with pytest.raises(Impossible, match="seed"):
        game.answer(auto=True)


def test_an_override_is_flagged_with_what_it_let_through(game):
    event = game.do("move", unit="a1", distance=9, override="Downhill", by=FIRST)
    assert [breach.rule for breach in event.breaches] == ["too_far"]


def test_an_explosion_done_and_undone_twice_leaves_the_same_boards():
    game = Game(marines(1, LASCANNON), [vehicle(rules=["Transport"], capacity=10), marines(av=0)])
    game.do("deploy", unit="b2", transport="b1.0")
    before, after = game.battle.board, []
    for _ in range(2):
        game.shoot(hits=[3], then=[6, 5, 4, 6, 6])
        assert (game.left("b1"), game.left("b2"), game.has("b2", "gone_to_ground")) == (0, 4, True)
        after.append(game.battle.board)
        game.do("undo", action=game.seq)
        assert game.battle.board == before
    assert after[0] == after[1]


@pytest.mark.parametrize("seed", range(4))
def test_whatever_two_players_try_no_error_follows_a_die(seed):
    random, drawn = Random(seed), []
    army = [
        marines(4, gun(rules=["Pinning", "Gets Hot"]), type="jump_infantry"),
        marines(1, w=3, a=3, rules=["Independent Character", "Smash"]),
        marines(6, rules=["Character"]),
        vehicle(LASCANNON, rules=["Transport"], capacity=10),
        walker(LASCANNON),
    ]
    game = Game(army, army)

    def dice(number):
        drawn.append(random.randint(1, 6))
        return drawn[-1]

    for _ in range(400):
        if game.battle.board.outcome.status != "playing" and not game.battle.progress.seed.drawn:
            game = Game(army, army)
        drawn.clear()
        try:
            event = game.send(random_command(random, game.battle), random.choice([FIRST, SECOND]), dice)
        except (Refusal, BadInput):
            assert not drawn
        else:
            assert event.rolled == tuple(drawn)
    assert game.battle.progress.seed.drawn


def test_one_request_too_many_is_refused_for_that_and_not_as_a_repeat():
    game = Game(marines(1, gun()), marines(MAX_OPEN_REQUESTS + 1))
    for left in range(MAX_OPEN_REQUESTS):
        game.do("adjust", unit="b1", models_left=left, by=FIRST)
    with pytest.raises(Impossible, match="That is already waiting"):
        game.do("adjust", unit="b1", models_left=0, by=FIRST)
    with pytest.raises(Impossible, match="20 requests are waiting"):
        game.do("adjust", unit="b1", models_left=MAX_OPEN_REQUESTS, by=FIRST)

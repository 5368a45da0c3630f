from collections import Counter
from contextlib import suppress
from random import Random

import pytest

from rules.analysis.dice_count import count_dice, no_dice
from rules.errors import BadInput, Refusal
from tests.support.game import BOTH, Game, guardsmen, gun, marines, vehicle
from tests.support.random_play import random_command


def faces(game, side, source):
    counts = count_dice(game.events)[side][source]
    return [face for face, count in enumerate(counts, 1) for _ in range(count)]


def test_saves_are_the_defenders_dice_and_an_undo_keeps_them():
    game = Game(marines(2), marines(5))
    game.shoot(hits=[6, 1], wounds=[5], saves=[4])
    game.do("undo", action=3)
    assert (faces(game, 0, "server"), faces(game, 1, "server")) == ([1, 5, 6], [4])


def test_a_paused_action_counts_each_die_once_and_keeps_the_sources_apart():
    game = Game(marines(2), marines(5), mode="typed")
    game.shoot()
    game.answer(faces=[6, 1])
    assert faces(game, 0, "typed") == [1, 6]
    game.answer(auto=True, rolls=[5])
    game.answer(faces=[4])
    assert [faces(game, 0, "typed"), faces(game, 0, "server"), faces(game, 1, "typed")] == [[1, 6], [5], [4]]


def test_a_cancelled_pool_counts_though_its_re_rolls_never_came():
    game = Game(marines(2, gun(rules=["Twin-linked"])), marines(5), mode="typed")
    game.shoot()
    game.answer(faces=[6, 1])
    assert game.question.step == "hit_again"
    game.do("cancel", action=3)
    game.shoot()
    game.answer(faces=[2, 5])
    game.answer(auto=True, rolls=[3])
    assert (faces(game, 0, "typed"), faces(game, 0, "server")) == ([1, 2, 5, 6], [3])


def test_the_faces_of_a_counted_penetration_are_left_out():
    game = Game(marines(2, gun(s=7)), vehicle(), mode="typed")
    game.shoot(facing="front")
    game.answer(count=2)
    game.answer(count=1)
    assert game.question.step == "margin"
    event = game.answer(faces=[4])
    assert any(step.faces == (4,) for step in event.working)
    assert count_dice(game.events) == (no_dice(), no_dice())


@pytest.mark.parametrize("seed", range(8))
def test_random_play_counts_exactly_the_dice_that_the_server_drew(seed):
    random = Random(seed)
    army = [marines(5, gun(s=7, rules=["Twin-linked"])), guardsmen(), marines(1), vehicle(gun())]
    game = Game(army, army)
    for _ in range(250):
        command = random_command(random, game.battle)
        if command["kind"] != "cancel":
            with suppress(BadInput, Refusal):
                game.send(command, BOTH, lambda number: random.randint(1, 6))
        if not game.battle.progress.pending:
            settled = game.seq
    del game.events[settled:]
    drawn = Counter(face for event in game.events for face in getattr(event, "rolled", ()))
    assert drawn
    assert Counter(faces(game, 0, "server") + faces(game, 1, "server")) == drawn

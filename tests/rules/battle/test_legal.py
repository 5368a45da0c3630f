"""What is offered to a unit is what `decide` lets it do."""

from contextlib import suppress
from random import Random

import pytest

from rules.battle.commands import read_command
from rules.battle.legal import legal_actions
from rules.battle.perform import rehearse
from rules.battle.state import ANYONE
from rules.battle.table import Table
from rules.errors import BadInput, Refusal
from tests.support.game import BOTH, LASCANNON, Game, guardsmen, marines, vehicle, walker
from tests.support.random_play import random_command

ARMY = [
    marines(),
    marines(1, rules=["Independent Character"]),
    marines(3, type="jump_infantry"),
    vehicle(LASCANNON, capacity=10),
    walker(LASCANNON),
]


def legal(game, unit_id):
    return set(legal_actions(Table(game.battle))[unit_id])


def allowed(battle, **command):
    try:
        rehearse(battle, ANYONE, read_command(command))
    except (Refusal, BadInput):
        return False
    return True


def test_firing_a_heavy_weapon_leaves_a_squad_nothing_but_its_reactions():
    game = Game(marines(1, LASCANNON), guardsmen())
    assert legal(game, "a1") == {"deploy", "move", "run", "shoot", "charge", "go_to_ground"}
    assert legal(game, "b1") == {"deploy", "go_to_ground"}
    game.shoot(hits=[1])
    assert legal(game, "a1") == {"go_to_ground"}


def test_nothing_is_legal_once_the_battle_is_over():
    game = Game(marines(), guardsmen())
    game.do("finish")
    assert legal(game, "a1") == set()


@pytest.mark.parametrize("seed", range(6))
def test_a_kind_that_needs_no_target_is_offered_exactly_when_it_would_be_allowed(seed):
    game, random, offered = Game(ARMY, ARMY), Random(seed), set()
    for _ in range(150):
        with suppress(Refusal, BadInput):
            game.send(random_command(random, game.battle), BOTH, lambda number: random.randint(1, 6))
        battle = game.battle
        unit = random.choice(list(battle.board.units))
        if battle.board.outcome.status == "playing":
            for kind in ("run", "disembark", "arrive", "hit_and_run", "leave"):
                assert (kind in legal(game, unit)) == allowed(battle, kind=kind, unit=unit), (kind, unit)
            offered = offered.union(*legal_actions(Table(battle)).values())
    assert "run" in offered

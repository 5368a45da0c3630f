"""Whole battles of the starter armies, with every kind of action tried at random."""

import random
from collections import Counter

from campaigns.ledger import seeds
from campaigns.ledger.audit.export import audit
from campaigns.ledger.replay import BATTLE
from campaigns.rosters.starters import STARTERS
from campaigns.services.armies import armies
from campaigns.services.battles import battles
from rules.battle.commands import KINDS
from rules.battle.parts import whole
from rules.battle.victory.awards import totals
from rules.errors import BadInput, Refusal
from rules.reading import read_ruleset
from rules.system.table_units import fresh_wounds
from tests.support.logs import lines
from tests.support.random_play import RULESETS, TAUGHT, random_command
from tests.support.random_scoring import SHORT_MISSION

BATTLES = 8
TRIES = 300


def start(chance, players):
    ids = [armies.from_starter(player, slug).pk for player, slug in zip(players, STARTERS, strict=True)]
    ruleset, mission = read_ruleset(chance.choice((*RULESETS, TAUGHT))), chance.choice((None, SHORT_MISSION))
    battle_id = battles.start(players[0], ids, ruleset=ruleset, mission=mission).id
    return battles.accept(players[1], battle_id).id


def play(chance, players, battle_id):
    """Yields the kind of each command that went through, and the battle after it."""
    battle = battles.get(players[0], battle_id).battle
    for _ in range(TRIES):
        command = random_command(chance, battle)
        player = players[battle.board.clock.side] if chance.random() < 0.7 else chance.choice(players)
        try:
            battle = battles.act(player, battle_id, command).battle
        except (BadInput, Refusal):
            assert battles.get(player, battle_id).seq == battle.progress.seq
        else:
            yield command["kind"], battle


def test_any_battle_keeps_its_wounds_in_bounds_replays_and_passes_its_audit(alice, bob, monkeypatch):
    played = Counter()
    for number in range(4 * BATTLES):
        # Any change to the rules reshuffles these battles, and a rare kind may need a few more to come up.
        if number >= BATTLES and set(played) == set(KINDS):
            break
        chance = random.Random(number)
        monkeypatch.setattr(seeds, "new_seed", lambda chance=chance: chance.randbytes(32).hex())
        players = (alice, bob if number % 2 else alice)
        battle_id = start(chance, players)
        for kind, battle in play(chance, players, battle_id):
            played[kind] += 1
            if battle.setup.mission:
                assert totals(battle.board.scoring.awards) == battle.board.outcome.points
            for pin in battle.setup.units:
                wounds = zip(whole(battle.board.units, pin.id).wounds, fresh_wounds(pin.unit), strict=True)
                assert all(0 <= left <= full for left, full in wounds)
        log = lines(alice, battle_id)
        assert BATTLE.replay(log[1:]) == battles.get(alice, battle_id).battle == battle
        assert audit(log).findings == []
        assert battles.audit(alice, battle_id).sound
    assert set(played) == set(KINDS)

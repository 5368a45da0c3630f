from random import Random

import msgspec
import pytest

from rules.analysis.expectation import expectation
from rules.analysis.report import PAST_THE_LIMIT, history
from rules.battle.autoplay import next_command
from rules.battle.events import AttackResolved
from rules.reading import read_ruleset
from rules.rulebook import Rulebook
from tests.support.game import BOTH, FIRST, LASCANNON, SECOND, Game, blade, gun, marines, vehicle, walker

PLAIN = gun("Plain", "Assault 1", s=4, pen=10)


def targets(count=10):
    """No armour and no evasion, so every wound kills."""
    return marines(count, PLAIN, av=0, i=0)


def priced(game, ruleset=None):
    return expectation(game.history[-2], game.events[-1], ruleset and Rulebook.of(ruleset))


def wounds(game, ruleset=None):
    return sum(weapon.wounds for weapon in priced(game, ruleset).weapons)


def anyhow(game, kind, by=BOTH, **fields):
    rng = Random(game.seq)
    return game.send({"kind": kind, **fields}, by, lambda number: rng.randint(1, 6))


@pytest.mark.parametrize("detail", [{}, {"casualties": 1}])
def test_six_shots_are_worth_two_wounds_however_they_were_entered(detail):
    game = Game(marines(6, PLAIN), targets())
    anyhow(game, "shoot", attacker="a1", target="b1", range=12, **detail)
    assert wounds(game) == pytest.approx(6 * 2 / 3 / 2)
    assert sum(tally.lost for tally in priced(game).actual) == 10 - game.left("b1")


def test_a_jink_that_was_asked_for_in_mid_attack_counts():
    means = []
    for answer in ("no", "yes"):
        game = Game(marines(6, PLAIN), marines(5, type="bike"))
        anyhow(game, "shoot", by=FIRST, attacker="a1", target="b1", range=12)
        anyhow(game, "answer", by=SECOND, entries=[{"pick": [answer]}])
        means.append(wounds(game))
    assert means[1] < means[0]


def test_the_models_counted_under_a_marker_are_taken_as_given():
    game = Game(marines(1, gun(pen=10, rules=["Blast"])), targets())
    anyhow(
        game,
        "shoot",
        attacker="a1",
        target="b1",
        range=12,
        entries=[{"step": "under_marker", "count": 4}],
        ask=True,
    )
    assert wounds(game) == pytest.approx(2)


def test_another_ruleset_prices_the_same_attack():
    game = Game(marines(6, PLAIN), marines(10, av=0))
    anyhow(game, "shoot", attacker="a1", target="b1", range=12)
    assert wounds(game) < wounds(game, read_ruleset({"evasion": "off"})) == pytest.approx(2)


def test_overwatch_is_the_defenders_and_a_fight_is_both_sides():
    game = Game(marines(10, blade()), marines(6, PLAIN))
    anyhow(game, "charge", attacker="a1", target="b1", distance=3, succeeded=True)
    assert [weapon.attacker for weapon in priced(game).weapons] == ["b1"]
    anyhow(game, "fight", unit="a1")
    assert {weapon.attacker for weapon in priced(game).weapons if weapon.wounds} == {"a1", "b1"}


def test_a_ram_is_priced():
    game = Game(vehicle(front=14), vehicle())
    anyhow(game, "ram", attacker="a1", target="b1", distance=6)
    assert priced(game).weapons[0][:2] == ("a1", "b1")
    assert wounds(game) > 0


def test_an_undone_attack_is_skipped_and_a_correction_mends_its_attack():
    game = Game(marines(6, PLAIN), targets())
    game.shoot(casualties=5)
    game.do("undo", action=game.seq)
    game.shoot(casualties=3)
    game.do("adjust", unit="b1", models_left=8, corrects=game.seq)
    (deed,) = history(game.events).deeds
    assert (deed.harm["b1"].models, deed.kills["a1", "b1"].models, deed.clashes["a1", "b1"].actual) == (
        2,
        2,
        2,
    )


def test_attacks_past_the_limit_are_counted_but_not_priced(monkeypatch):
    monkeypatch.setattr("rules.analysis.report.MAX_PRICED", 0)
    game = Game(marines(6, PLAIN), targets())
    game.shoot(casualties=3)
    (deed,) = history(game.events).deeds
    assert (deed.unpriced, deed.clashes, deed.kills["a1", "b1"].models) == ((PAST_THE_LIMIT,), {}, 3)


@pytest.mark.parametrize("seed", range(4))
def test_the_engine_plays_lawfully_to_the_end_and_every_attack_is_priced(seed):
    army = [marines(10), marines(8, blade()), vehicle(LASCANNON), walker(), vehicle()]
    game, rng = Game(army, army, mode="typed" if seed % 2 else "server"), Random(seed)
    while command := next_command(game.battle, rng):
        event = game.send(
            msgspec.json.decode(msgspec.json.encode(command)), BOTH, lambda n: rng.randint(1, 6)
        )
        assert not event.breaches
        if isinstance(event, AttackResolved) and any(tally.shots for tally in event.tallies):
            assert priced(game).weapons
        assert game.seq < 300
    assert game.battle.board.outcome.status == "finished"
    assert {"shoot", "charge", "fight", "score"} <= {event.command.kind for event in game.events[2:]}

"""Whom a fight's and a ram's sentences name, and who is credited with a blast's kills."""

import pytest
from msgspec.structs import replace

from campaigns.narration.outline import units_in
from rules.analysis.report import history
from rules.campaign.battle_facts import facts_of
from tests.campaigns.narration.test_lines import told
from tests.support.game import BOTH, MELTAGUN, Game, blade, guardsmen, gun, marines, vehicle

CANNON = gun("Cannon", "Assault 1", 8, 10, 48)
DETONATION = {"hits": [3], "wounds": [4]}


def called(name, unit):
    return unit | {"name": name}


def always(game, face, kind, **fields):
    return game.send({"kind": kind, **fields}, BOTH, lambda number: face)


def near(*units):
    return {"step": "explosion", "pick": list(units)}


def kills(game):
    """Each unit's kills, on which the report and a campaign's records must agree."""
    game.do("finish")
    events = [replace(event, seq=seq) for seq, event in enumerate(game.events, 1)]
    reported = dict.fromkeys(game.battle.board.units, 0)
    for deed in history(events).deeds:
        for (unit, _), harm in deed.kills.items():
            reported[unit] += harm.models
    recorded = [deeds.kills for side in facts_of(events, "battle", "head").deeds for deeds in side]
    assert list(reported.values()) == recorded
    return {unit: number for unit, number in reported.items() if number}


@pytest.mark.parametrize("revision", [1, 2])
def test_a_fight_does_not_name_an_enemy_that_only_took_a_morale_test(revision):
    first = [called("Brawlers", marines()), called("Gunners", marines())]
    game = Game(first, [called("Foes", marines()), called("Runners", guardsmen())], revision=revision)
    game.charge()
    game.do("fight", unit="a1", losses=[])
    game.do("catch_up", turns=2)
    game.shoot("a2", "b2", casualties=3)
    always(game, 6, "fight", unit="a1", losses=[])
    line = told(game)[-1]
    assert line.text == "Brawlers fought a round of combat against Foes."
    assert line.outcome.startswith("Before that, Runners fell back")


def test_a_fight_names_every_enemy_in_it_even_one_that_was_not_harmed():
    game = Game(called("Brawlers", marines()), [called("Left", marines()), called("Right", marines())])
    game.charge(also=["b2"])
    assert "b2" in units_in(game.do("fight", unit="a1", losses=[]))
    assert told(game)[-1].text == "Brawlers fought a round of combat against Left and Right."


def test_a_fight_names_neither_passengers_nor_bystanders_and_its_blast_is_credited():
    breakers = called("Breakers", marines(1, blade(s=10, pen=10)))
    others = [called("Riders", guardsmen(5)), called("Idlers", guardsmen())]
    game = Game(breakers, [vehicle(capacity=10), *others])
    game.do("deploy", unit="b2", transport="b1")
    game.charge()
    always(game, 5, "fight", unit="a1", entries=[near("b3")])
    assert told(game)[-1].text == "Breakers fought a round of combat against Rhino."
    assert {"b2", "b3"} <= {tally.target for tally in game.events[-1].tallies if tally.destroyed_by == "a1"}


@pytest.mark.parametrize("behind", [3, 9])
def test_a_ram_names_only_what_it_reached(behind):
    second = [called("Dodgers", marines()), called("Hero", marines(1, MELTAGUN)), called("Safe", marines())]
    game = Game(vehicle(rules=["Tank"]), second)
    path = [
        {"unit": "b1", "distance": 2, "response": "dodge"},
        {"unit": "b2", "distance": 3, "response": "death_or_glory"},
        {"unit": "b3", "distance": behind, "response": "neither"},
    ]
    rammed = game.do("ram", attacker="a1", path=path, rolls=[6, 2, 2, 3])
    assert told(game)[-1].text == "Rhino rammed Dodgers and Hero."
    assert units_in(rammed) == {"a1", "b1", "b2"}
    game.do("undo", action=game.seq)
    assert told(game)[-1].text.endswith(": Rhino rammed Dodgers and Hero.")


def test_a_ram_that_waits_for_dice_has_rammed_nobody_yet():
    game = Game(vehicle(), marines(), mode="typed")
    game.do("ram", attacker="a1", target="b1", distance=3)
    assert told(game)[-1].text.startswith("Rhino set out to ram Marine. Waiting on")


def carrier(**options):
    first = [called("Gunner", marines(1, CANNON)), called("Friends", guardsmen())]
    second = [vehicle(capacity=10), called("Riders", guardsmen(5)), called("Idlers", guardsmen())]
    game = Game(first, second, **options)
    game.do("deploy", unit="b2", transport="b1")
    game.shoot(**DETONATION, then=[5, 3, 1, 1, 6, 6], entries=[near("a2", "b3")])
    assert [game.left(unit) for unit in ("a2", "b1", "b2", "b3")] == [9, 0, 4, 9]
    return game


def test_a_blasts_kills_go_to_whoever_destroyed_the_vehicle_but_not_those_of_their_own_side():
    game = carrier()
    assert "Gunner took the credit for 2 kills in the blast." in told(game)[-1].outcome
    assert kills(game) == {"a1": 3}


def test_revision_1_credits_a_blast_as_it_did():
    game = carrier(revision=1)
    assert "credit" not in told(game)[-1].outcome
    assert kills(game) == {"a1": 1, "b1": 1}


def test_a_correction_takes_back_the_credit_for_a_blast():
    game = carrier()
    game.do("adjust", unit="b3", models_left=10, corrects=game.seq)
    assert kills(game) == {"a1": 2}


def test_a_blast_that_sets_off_another_credits_whoever_began_it():
    game = Game(marines(1, CANNON), [vehicle(), vehicle(side=6), guardsmen()])
    entries = [near("b2"), near("b3"), {"step": "explosion_outer", "pick": []}]
    always(game, 6, "shoot", attacker="a1", target="b1", range=12, entries=entries)
    blasts = [(tally.attacker, tally.credited) for tally in game.events[-1].tallies[1:]]
    assert blasts == [("b1", "a1"), ("b2", "a1")]


def test_a_rammer_stopped_by_death_or_glory_blows_up_to_the_heros_credit():
    game = Game([vehicle(capacity=10), guardsmen(5)], marines(1, CANNON))
    game.do("deploy", unit="a2", transport="a1")
    path = [{"unit": "b1", "distance": 3, "response": "death_or_glory"}]
    game.do("ram", attacker="a1", path=path, rolls=[4, 5, 3, 1, 1])
    assert kills(game) == {"b1": 2}


def test_each_vehicle_of_a_squadron_is_credited_to_the_unit_that_destroyed_it():
    hammer = blade(s=10, pen=10)
    first = [marines(1, hammer, i=5, a=0), marines(1, hammer, i=3, a=0)]
    game = Game(first, [vehicle(count=2), guardsmen()])
    game.charge("a1")
    game.charge("a2")
    always(game, 5, "fight", unit="a1", entries=[near("b2"), near("b2")])
    assert [tally.credited for tally in game.events[-1].tallies if tally.target == "b2"] == ["a1", "a2"]

"""Casualties that are entered without dice are no more than the best dice could do, and score the same."""

import pytest

from rules.errors import BadInput, Breach
from tests.support.game import (
    BOTH,
    FIRST,
    LASCANNON,
    LASGUN,
    MELTAGUN,
    Game,
    blade,
    guardsmen,
    gun,
    marines,
    model,
    unit,
    vehicle,
    walker,
)

LAND_RAIDER = vehicle(name="Land Raider", front=14, side=14, rear=14, hp=4)
SHOOT = {"kind": "shoot", "attacker": "a1", "target": "b1", "range": 18}
NOBS = marines(5, w=2)
BLAST = gun("Cannon", "Heavy 1", 3, rules=["Blast"])
FIST = blade("Power fist", "x2", 5, ["Unwieldy"])


@pytest.mark.parametrize(
    ("firers", "target", "loss", "cause"),
    [
        (
            guardsmen(),
            LAND_RAIDER,
            {"casualties": 1},
            r"Lasgun cannot glance \(S 3 \+ D6 against front armour 14",
        ),
        (guardsmen(), LAND_RAIDER, {"wounds": 1}, "cannot glance"),
        (guardsmen(), LAND_RAIDER, {"results": [1]}, "cannot glance"),
        (guardsmen(), marines(t=7), {"casualties": 1}, r"cannot wound \(S 3 against T 7"),
        (marines(1, BLAST), marines(t=7), {"casualties": 1}, "cannot wound"),
        (marines(3), NOBS, {"casualties": 2}, "3 hits at most"),
        (marines(2), NOBS, {"casualties": 1, "wounds": 1}, "1 casualty and 1 lost wound"),
        (marines(2, LASCANNON), NOBS, {"wounds": 1}, "Instant Death"),
        (marines(2, LASCANNON), marines(w=3, rules=["Eternal Warrior"]), {"casualties": 1}, "2 hits"),
        (marines(1, gun(s=8)), LAND_RAIDER, {"results": [2]}, "result 2, Weapon Destroyed.*only 1, 3, 5"),
        (marines(3, gun(s=8)), LAND_RAIDER, {"casualties": 1}, "3 hits at most"),
        (marines(1, LASCANNON), LAND_RAIDER, {"results": [8]}, "cannot roll result 8"),
        (marines(1, LASCANNON), vehicle(), {"results": [1, 1]}, "1 hit at most"),
        (marines(1, LASCANNON), vehicle(), {"wounds": 2}, "1 hit at most"),
        (marines(1, LASCANNON), vehicle(count=3), {"casualties": 2}, "1 hit at most"),
        (marines(1, BLAST), marines(), {"casualties": 3, "under_marker": 2}, "2 hits at most"),
        (
            unit(model("Gunner", 1, LASCANNON), model("Trooper", 9, LASGUN)),
            marines(t=7),
            {"casualties": 2},
            "1 hit",
        ),
    ],
)
def test_a_loss_beyond_the_best_dice_is_refused_with_its_cause_unless_overridden(firers, target, loss, cause):
    game = Game(firers, target)
    with pytest.raises(Breach, match=cause):
        game.send(SHOOT | loss, FIRST, lambda number: 1)
    event = game.send(SHOOT | loss | {"override": "Agreed"}, BOTH, lambda number: 1)
    assert [breach.rule for breach in event.breaches] == ["too_many_casualties"]


@pytest.mark.parametrize(
    ("firers", "target", "loss"),
    [
        (guardsmen(), LAND_RAIDER, {"casualties": 0}),
        (marines(2, LASCANNON), NOBS, {"casualties": 2}),
        (marines(3), NOBS, {"casualties": 1, "wounds": 1}),
        (marines(4, gun(s=8)), LAND_RAIDER, {"casualties": 1}),
        (marines(1, MELTAGUN), LAND_RAIDER, {"results": [7], "range": 6}),
        (marines(1, gun(s=3, rules=["Rending"])), marines(t=10), {"casualties": 1}),
        (marines(1, gun(rules=["Gauss"])), LAND_RAIDER, {"wounds": 1}),
        (marines(1, gun(rules=["Tesla"])), marines(), {"casualties": 3}),
        (marines(1, gun(s="D")), marines(w=10), {"casualties": 1}),
        (marines(1, gun(s="2D6")), NOBS, {"wounds": 1}),
        (marines(1, gun(s="2D6")), NOBS, {"casualties": 1}),
        (marines(1, BLAST), marines(), {"casualties": 5}),
    ],
)
def test_a_loss_that_the_best_dice_explain_is_logged(firers, target, loss):
    assert not Game(firers, target).do(**SHOOT | loss).breaches


def test_revision_1_still_only_counts_the_hits():
    assert Game(guardsmen(), LAND_RAIDER, revision=1).shoot(casualties=1).casualties == 1


def fight(game, *losses, **fields):
    return game.do("fight", unit="a1", losses=losses, **fields)


def test_one_guardsman_does_not_kill_ten_terminators():
    game = Game(guardsmen(1), marines(10, av=8, rules=["Fearless"]))
    game.charge()
    with pytest.raises(Breach, match="2 hits at most"):
        fight(game, {"unit": "b1", "casualties": 10})
    with pytest.raises(Breach, match="2 hits at most"):
        game.do("strike", attacker="a1", target="b1", casualties=3)
    assert fight(game, {"unit": "b1", "casualties": 2}).casualties == 2


def test_a_blow_lands_on_only_one_of_the_units_in_a_fight():
    game = Game(marines(2), [guardsmen(rules=["Fearless"])] * 2)
    game.charge(also=["b2"])
    with pytest.raises(Breach, match="need 4 hits"):
        fight(game, {"unit": "b1", "casualties": 2}, {"unit": "b2", "casualties": 2})
    assert fight(game, {"unit": "b1", "casualties": 1}, {"unit": "b2", "casualties": 1}).casualties == 2


def test_casualties_who_fell_before_their_step_killed_nobody():
    game = Game(marines(3), guardsmen(3))
    game.charge()
    with pytest.raises(Breach, match="Nobody can strike Marine"):
        fight(game, {"unit": "b1", "casualties": 3}, {"unit": "a1", "casualties": 1})


def test_a_declared_sweep_reaches_all_that_it_touches():
    game = Game(walker(a=2), guardsmen(rules=["Fearless"]))
    game.charge()
    with pytest.raises(Breach, match="4 hits at most"):
        fight(game, {"unit": "b1", "casualties": 7})
    sweep = {"model": "a1.0", "contact": [f"b1.{n}" for n in range(6)]}
    assert fight(game, {"unit": "b1", "casualties": 7}, sweeps=[sweep]).casualties == 7


@pytest.mark.parametrize(
    ("loss", "score"),
    [
        ({"results": [1]}, 1),
        ({"results": [1], "penetrations": 1}, 2),
        ({"results": [4, 3]}, 3),
        ({"results": [6]}, 2),
        ({"wounds": 1}, 1),
        ({"casualties": 1}, 2),
    ],
)
def test_a_walker_scores_by_glances_and_penetrations(loss, score):
    game = Game(marines(3, FIST), walker())
    game.charge()
    fight(game, {"unit": "b1"} | loss)
    assert f"The combat goes against Dreadnought, by {score}" in game.working


def test_penetrations_must_fit_the_results_and_the_weapons():
    game = Game(marines(3, s=5), walker())
    game.charge()
    with pytest.raises(BadInput, match="from 1 to 1"):
        fight(game, {"unit": "b1", "results": [2], "penetrations": 0})
    with pytest.raises(Breach, match="At most 0 of these hits can penetrate"):
        fight(game, {"unit": "b1", "results": [1], "penetrations": 1})


def test_a_charge_that_no_roll_could_make_is_not_taken_as_made():
    with pytest.raises(Breach, match='at most 10"'):
        Game(marines(), marines()).charge(distance=11, difficult_terrain=True)

"""Combat Squads, Combined Squads, courts and Split Fire."""

import pytest
from msgspec.structs import replace

from rules.analysis.report import history
from rules.battle.legal import legal_actions
from rules.battle.parts import MAX_PARTS, pins_of
from rules.battle.table import Table
from rules.campaign.battle_facts import facts_of
from rules.campaign.corrections import DisputedAttack
from rules.errors import BadInput, Breach, Impossible, NotYours
from rules.system.morale import regroups_on
from tests.support.game import (
    BOLTGUN,
    FIRST,
    LASCANNON,
    SECOND,
    Game,
    guardsmen,
    marines,
    model,
    unit,
    vehicle,
)

TACTICAL = marines(10, rules=["Combat Squads"])
PLATOON = [guardsmen(rules=["Combined Squad"])] * 3
COURT = unit(model("Lord", 3, BOLTGUN), rules=["Character"], name="Court")
FANGS = unit(model("Marine", 4, BOLTGUN), model("Gunner", 1, LASCANNON), rules=["Split Fire"])


def halve(game, key="a1", **fields):
    return game.do("split", unit=key, models=[f"{key}.{n}" for n in range(5, 10)], **fields)


def legal(game, key):
    return legal_actions(Table(game.battle))[key]


def numbered(game):
    return [replace(event, seq=seq) for seq, event in enumerate(game.events, 1)]


def test_combat_squads_are_two_units_that_shoot_separately():
    game = Game([TACTICAL, marines()], guardsmen())
    assert "split" in legal(game, "a1")
    assert halve(game, by=FIRST).flags == ()
    assert [(pin.id, pin.unit.name) for pin in pins_of(game.battle).values()][:2] == [
        ("a1", "Marine"),
        ("a1b", "Marine (B)"),
    ]
    assert (game.left("a1"), game.left("a1b")) == (5, 5)
    game.shoot("a1b", hits=[1] * 5)
    game.shoot("a1", hits=[1] * 5)


def test_a_half_takes_morale_and_regroups_on_its_own_strength():
    game = Game(guardsmen(), TACTICAL)
    halve(game, "b1")
    game.shoot(target="b1b", casualties=2)
    game.next_turn(rolls=[1, 1])
    assert any("Morale" in line for line in game.working)
    assert regroups_on(Table(game.battle).squad("b1b")) == 8
    game.do("adjust", unit="b1b", models_left=2)
    assert regroups_on(Table(game.battle).squad("b1b")) == 8


def test_undoing_a_split_or_a_merge_puts_the_board_back():
    game = Game(TACTICAL, guardsmen())
    start = game.battle.board
    halve(game)
    halves = game.battle.board
    game.do("merge", unit="a1b", others=["a1"])
    assert game.battle.board == start
    game.do("undo", action=4)
    assert game.battle.board == halves
    game.do("undo", action=3)
    assert game.battle.board == start


def test_a_unit_without_the_rule_splits_before_play_but_is_flagged():
    game = Game(marines(10), guardsmen())
    assert halve(game, by=FIRST).flags == ("split",)
    game.do("undo", action=game.seq, by=SECOND)
    assert game.left("a1") == 10


def test_a_split_in_play_needs_an_override_unless_the_unit_is_in_reserve():
    game = Game([TACTICAL, TACTICAL], guardsmen())
    game.do("deploy", unit="a2", reserve=True)
    game.next_turn()
    with pytest.raises(Breach, match="only before play begins"):
        halve(game)
    assert halve(game, override="We forgot").breaches
    halve(game, "a2")
    assert game.state("a2b").reserve


@pytest.mark.parametrize(
    ("models", "error", "words"),
    [
        ([], BadInput, "models: name at least one"),
        ([f"a1.{n}" for n in range(1, 10)], BadInput, "models: leave at least one"),
        (["a1.5", "b1.0"], BadInput, r"models\[1\].*not a model of"),
        (["a1.5", "a1.5"], BadInput, r"models\[1\].*twice"),
        (["a1.0"], Impossible, r"models\[0\].*casualty"),
        (["a1.10"], Impossible, r"models\[0\].*no model"),
    ],
)
def test_a_bad_list_of_models_is_named(models, error, words):
    game = Game(TACTICAL, guardsmen())
    game.do("adjust", unit="a1", models_left=9)
    with pytest.raises(error, match=words):
        game.do("split", unit="a1", models=models, override="Anyway")


def test_only_its_player_splits_a_unit_and_only_so_often():
    game = Game(marines(40), guardsmen())
    with pytest.raises(NotYours):
        halve(game, by=SECOND)
    for n in range(1, MAX_PARTS):
        game.do("split", unit="a1", models=[f"a1.{n}"])
    with pytest.raises(Impossible, match=f"{MAX_PARTS} parts at most"):
        game.do("split", unit="a1", models=["a1.39"])


def test_an_adjustment_cannot_bring_back_a_model_of_the_other_half():
    game = Game(TACTICAL, guardsmen())
    halve(game)
    with pytest.raises(BadInput, match="5 models at most"):
        game.do("adjust", unit="a1", models_left=6)
    with pytest.raises(BadInput, match=r"wounds\[5\]"):
        game.do("adjust", unit="a1", wounds=[1] * 10)


def test_both_halves_share_a_transport_that_nobody_else_may():
    game = Game([TACTICAL, marines(1), vehicle(capacity=11)], guardsmen())
    halve(game)
    game.do("deploy", unit="a1", transport="a3")
    assert "embark" in legal(game, "a1b")
    with pytest.raises(Breach, match="already carrying"):
        game.do("embark", unit="a2", transport="a3")
    game.do("embark", unit="a1b", transport="a3")
    game.do("disembark", unit="a1")
    assert (game.state("a1").inside, game.state("a1b").inside) == (None, "a3.0")


def test_a_vehicle_that_leaves_its_squadron_keeps_its_passengers():
    game = Game([vehicle(count=2, capacity=10), marines()], guardsmen())
    game.do("deploy", unit="a2", transport="a1.1")
    game.do("split", unit="a1", models=["a1.1"])
    assert game.state("a2").inside == "a1b.1"
    game.do("merge", unit="a1", others=["a1b"])
    assert game.state("a2").inside == "a1.1"


def test_a_warlord_is_still_the_warlord_in_another_part():
    game = Game(COURT, guardsmen())
    game.do("warlord", unit="a1.2")
    game.do("split", unit="a1", models=["a1.2"])
    assert game.battle.board.pregame.warlords == ("a1b.2",)
    game.do("merge", unit="a1", others=["a1b"])
    assert game.battle.board.pregame.warlords == ("a1.2",)


def test_kills_and_losses_of_both_halves_reach_the_listed_unit():
    game = Game(TACTICAL, guardsmen(rules=["Fearless"]))
    halve(game)
    game.shoot("a1", casualties=1)
    game.shoot("a1b", casualties=2)
    game.next_turn()
    game.shoot("b1", "a1b", range=12, casualties=5)
    ((deeds,), _) = facts_of(numbered(game), "battle", "head").deeds
    assert (deeds.kills, deeds.losses, deeds.wounds) == (3, 5, (1,) * 5 + (0,) * 5)
    past = history(numbered(game))
    assert [{key: harm.models for key, harm in deed.harm.items()} for deed in past.deeds] == [
        {}, {"b1": 1}, {"b1": 2}, {}, {"a1": 5},
    ]  # fmt: skip
    assert list(past.deeds[2].kills) == [("a1", "b1")]


def test_a_ruling_finds_the_models_of_a_half_that_has_merged_since():
    game = Game(guardsmen(), TACTICAL)
    halve(game, "b1")
    game.shoot(target="b1b", casualties=1)
    game.do("merge", unit="b1", others=["b1b"], override="They met up")
    (fix,) = DisputedAttack(numbered(game), 4).voided()
    assert (fix.unit, fix.wounds) == ("b1", (1,) * 10)


def test_combined_squads_fire_as_one_and_stay_one_when_the_first_is_gone():
    game = Game(PLATOON, marines(10))
    assert "merge" in legal(game, "a1")
    game.do("merge", unit="a1", others=["a2", "a3"])
    game.shoot("a2", hits=[1] * 30)
    game.next_turn()
    game.shoot("b1", "a3", range=12, casualties=12)
    assert [game.left(key) for key in ("a1", "a2", "a3")] == [0, 8, 10]
    squad = Table(game.battle).squad("a3")
    assert (squad.lead.id, len(squad.living), len(squad.figures)) == ("a2", 18, 30)


def test_a_combined_squad_deploys_whole_and_breaks_up_only_before_play():
    game = Game(marines(), PLATOON)
    game.do("merge", unit="b1", others=["b2", "b3"])
    game.do("leave", unit="b3")
    game.do("deploy", unit="b2", reserve=True)
    assert [game.state(key).reserve for key in ("b1", "b2", "b3")] == [True, True, False]
    game.do("deploy", unit="b1")
    game.next_turn()
    with pytest.raises(Breach, match="broken up"):
        game.do("leave", unit="b2")


def test_units_without_the_rule_do_not_merge():
    game = Game([*PLATOON, marines()], marines())
    with pytest.raises(Breach, match="Marine has no rule"):
        game.do("merge", unit="a1", others=["a4"])
    with pytest.raises(Impossible, match="different armies"):
        game.do("merge", unit="a1", others=["b1"], override="Anyway")


def test_a_court_is_shared_out_in_one_step():
    game = Game([COURT, marines(), marines()], guardsmen())
    assert "assign" in legal(game, "a1")
    hosts = ["a2", "a3", "a3"]
    game.do("assign", unit="a1", leaders=[{"model": f"a1.{n}", "host": key} for n, key in enumerate(hosts)])
    assert [len(squad.living) for squad in Table(game.battle).squads()] == [6, 7, 10]
    with pytest.raises(Breach, match="may not lead"):
        game.do("assign", unit="a2", leaders=[{"model": "a2.0", "host": "a3"}])


def test_a_unit_that_is_named_for_a_court_is_one():
    game = Game([marines(1) | {"name": "Royal Court"}, marines()], guardsmen())
    game.do("assign", unit="a1", leaders=[{"model": "a1.0", "host": "a2"}])
    assert game.state("a1").host == "a2"


def test_one_model_fires_at_one_target_and_the_rest_at_another():
    game = Game(FANGS, [guardsmen(), vehicle()])
    game.shoot(target="b2", split_fire="a1.4", hits=[1])
    assert "shoot" in legal(game, "a1")
    assert "run" not in legal(game, "a1")
    with pytest.raises(Breach, match="may not shoot at Rhino"):
        game.shoot(target="b2")
    with pytest.raises(Breach, match="already fired at a target of its own"):
        game.shoot(split_fire="a1.0")
    game.shoot(hits=[1] * 4)
    with pytest.raises(Breach, match="already fired"):
        game.shoot()


def test_a_unit_that_split_its_fire_charges_only_one_of_its_targets():
    assault = {**BOLTGUN, "type": "Assault 1"}
    game = Game(marines(2, assault, rules=["Split Fire"]), [guardsmen()] * 3)
    game.shoot(split_fire="a1.0", hits=[1])
    game.shoot(target="b2", hits=[1])
    with pytest.raises(Breach, match="shot at another unit"):
        game.charge(target="b3")
    game.charge(target="b1")


def test_split_fire_needs_the_rule_but_each_target_lock_is_its_own():
    game = Game([marines(), marines(3, rules=["Target Lock"])], [guardsmen()] * 2)
    with pytest.raises(Breach, match="cannot split its fire"):
        game.shoot(split_fire="a1.0")
    game.shoot("a2", split_fire="a2.0", hits=[1])
    game.shoot("a2", "b2", split_fire="a2.1", hits=[1])
    game.shoot("a2", hits=[1])

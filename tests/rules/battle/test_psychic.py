"""Warp Charge, psychic tests, Deny the Witch, Perils, and what powers do."""

from itertools import product

import pytest

from rules.analysis.psychic import PowersReport, powers_cast
from rules.analysis.report import history
from rules.battle.legal import legal_actions
from rules.battle.psykers import mastery_level, powers_of
from rules.battle.table import Table
from rules.errors import BadInput, Breach, Impossible, NotYours
from rules.system.psychic import chance_of_at_least, chance_of_perils
from rules.system.vehicles import glance_result
from tests.support.game import FIRST, SECOND, Game, blade, guardsmen, gun, marines, model, unit, vehicle

FRAZZLE = gun("Frazzle", "Assault 2", 6, 10, rules=["Witchfire", "Warp Charge 2"])


def psyker(*weapons, level=2, rules=(), **stats):
    listed = [f"Psyker (Mastery Level {level})", "Independent Character", *rules]
    return unit(model("Librarian", 1, *weapons, **({"w": 2, "ld": 10} | stats)), rules=listed)


def game_of(caster=None, enemy=None, pool=6, **options):
    """The psyker is a1, its friends a2 and its enemies b1."""
    game = Game([caster or psyker(gun()), marines()], enemy or guardsmen(i=1), **options)
    if pool:
        game.do("warp_charge", dice="server", rolls=[pool])
    return game


def cast(game, power, test, *rolls, **fields):
    fields = {"unit": "a1", "spend": len(test), "deny": 0} | fields
    return game.do("cast", power=power, rolls=[*test, *rolls], **fields)


def dice_left(game):
    pool = game.battle.board.warp.pool_at(game.battle.board.tick)
    return pool and pool.dice


def in_force(game, unit_id):
    return [effect.rule for effect in game.state(unit_id).effects if effect.name == "ability"]


def broken(game, power, **fields):
    with pytest.raises(Breach) as refusal:
        game.do("cast", **{"unit": "a1", "power": power} | fields)
    return refusal.value.rule


@pytest.mark.parametrize(
    ("spelling", "level"),
    [
        ("Psyker", 3),
        ("Psyker (Mastery Level 2)", 6),
        ("Psyker Mastery Level 2", 6),
        ("psyker (level 2)", 6),
        ("Psyker Level 2", 6),
        ("Psyker: ML 5", 15),
        ("Psyker ML2", 6),
        ("Psyker (ML2)", 6),
        ("Psyker 2", 6),
        ("Level 2 Psyker", 6),
        ("Mastery Level 3", 9),
        ("Psychic Pilot (Mastery Level 1)", 3),
        ("Brotherhood of Psykers", 1),
        ("Brotherhood of Psykers (Mastery Level 2)", 2),
        ("Psychic Brood", 2),
        ("Preferred Enemy (Psykers)", 0),
    ],
)
def test_three_models_give_their_levels_however_lists_spell_them(spelling, level):
    table = Table(Game(marines(3, rules=[spelling]), marines()).battle)
    assert mastery_level(table, table.unit("a1")) == level


def test_both_pools_share_one_die_and_leave_out_reserves_and_lapse_with_the_turn():
    game = Game([psyker(), psyker(level=3)], [psyker(level=1)])
    game.do("deploy", unit="a2", reserve=True)
    game.do("warp_charge", rolls=[4])
    assert dice_left(game) == (6, 5)
    with pytest.raises(Breach, match="already been rolled"):
        game.do("warp_charge")
    game.next_turn()
    assert dice_left(game) is None


def test_the_first_cast_rolls_the_pool_and_spends_no_more_than_it_holds():
    game = game_of(pool=None)
    game.do("cast", unit="a1", power="Guide", target="a2", spend=8, deny=0, rolls=[1, 4, 1, 1])
    assert (dice_left(game), in_force(game, "a2")) == ((0, 1), ["Guide"])


def test_a_pool_that_turns_out_too_small_costs_nothing():
    game = game_of(psyker(level=1), pool=None)
    game.do("cast", unit="a1", power="Big One", warp_charge=3, rolls=[1])
    assert (dice_left(game), game.has("a1", "tried_power")) == ((2, 1), False)


def test_a_power_needs_a_four_for_each_charge_and_is_tried_once_a_turn():
    game = game_of()
    cast(game, "Prescience", [4, 3, 3], target="a2")
    assert (dice_left(game), in_force(game, "a2")) == ((5, 6), [])
    assert broken(game, "prescience", target="a2") == "power_used"
    assert broken(game, "Guide", spend=6) == "warp_charge"


def test_a_blessing_works_until_its_side_next_casts():
    game = game_of()
    cast(game, "Prescience", [4, 5], target="a2")
    game.shoot("a2", hits=[1] * 5, then=[1] * 5)
    game.next_turn(2)
    assert in_force(game, "a2") == ["Prescience"]
    game.do("next_phase")
    assert in_force(game, "a2") == []


def test_casting_after_the_side_has_shot_needs_an_override():
    game = game_of()
    assert "cast" in legal_actions(Table(game.battle))["a1"]
    game.shoot("a2", hits=[1] * 5)
    assert "cast" not in legal_actions(Table(game.battle))["a1"]
    assert broken(game, "Guide") == "after_shooting"
    assert [b.rule for b in cast(game, "Guide", [4], override="Forgot").breaches] == ["after_shooting"]


def test_only_its_own_player_casts_with_a_psyker_and_only_in_their_turn():
    game = game_of(enemy=psyker())
    with pytest.raises(NotYours):
        cast(game, "Guide", [4], by=SECOND)
    assert broken(game, "Guide", unit="b1") == "wrong_turn"
    assert broken(game, "Guide", unit="a2") == "not_a_psyker"
    assert broken(game, "Doom", target="a2") == "wrong_target"
    with pytest.raises(Impossible, match="no ability"):
        game.do("ability", unit="a1", ability="Guide")


@pytest.mark.parametrize(
    ("fields", "field"),
    [
        ({"power": "Mirage"}, "warp_charge"),
        ({"power": "Doom"}, "target"),
        ({"power": "Prescience", "spend": 1}, "spend"),
        ({"power": "Guide", "deny": 7}, "deny"),
        ({"power": " "}, "power"),
    ],
)
def test_a_cast_that_makes_no_sense_names_its_field(fields, field):
    with pytest.raises(BadInput) as error:
        game_of().do("cast", unit="a1", **fields)
    assert error.value.field == field


@pytest.mark.parametrize(
    ("enemy", "need"),
    [
        (guardsmen(), 6),
        (guardsmen(rules=["Adamantium Will"]), 5),
        (psyker(level=2), 5),
        (psyker(level=3), 4),
        (psyker(level=3, rules=["Adamantium Will"]), 3),
    ],
)
def test_the_target_denies_more_easily_but_a_blessing_needs_sixes(enemy, need):
    game = game_of(enemy=enemy)
    cast(game, "Enfeeble", [4, 4], need, need, target="b1", deny=2)
    assert in_force(game, "b1") == []
    cast(game, "Doom", [4, 4], need, need - 1, target="b1", deny=2)
    cast(game, "Guide", [4], 5, deny=1)
    assert (in_force(game, "b1"), in_force(game, "a1")) == (["Doom"], ["Guide"])


def test_a_psychic_hood_lends_its_level_to_a_unit_in_reach():
    game = game_of(enemy=[guardsmen(), psyker(level=3, rules=["Psychic Hood"])])
    near = [{"step": "psychic_hood", "pick": ["yes"]}]
    cast(game, "Enfeeble", [4], 4, target="b1", deny=1, entries=near)
    assert in_force(game, "b1") == []


def test_the_defender_is_asked_how_many_dice_and_silence_takes_the_usual_number():
    game = game_of(enemy=psyker(level=3))
    game.do("cast", unit="a1", power="Enfeeble", target="b1", by=FIRST, rolls=[4, 4])
    assert (game.question.step, game.question.side, game.question.most) == ("deny", 1, 9)
    with pytest.raises(NotYours):
        game.answer(by=FIRST, count=0)
    assert game.answer(by=FIRST, auto=True, rolls=[4, 4, 1, 1]).flags == ("deny",)
    assert (dice_left(game), in_force(game, "b1")) == ((6, 5), [])


def test_a_standing_choice_answers_for_the_defender_and_the_casters_word_is_flagged():
    game = game_of()
    assert cast(game, "Guide", [4], by=FIRST).flags == ("deny",)
    game.do("choices", side=1, choices={"deny": "no"}, by=SECOND)
    assert game.do("cast", unit="a1", power="Conceal", by=FIRST, rolls=[4, 4]).flags == ()
    game.do("choices", side=1, choices={"deny": "ask"}, by=SECOND)
    with pytest.raises(Breach, match="wants to be asked"):
        cast(game, "Hammerhand", [], spend=1, by=FIRST)


@pytest.mark.parametrize(
    ("rolls", "wounds", "left", "surged"),
    [
        ([1, 5, 5], 1, (6, 6), False),
        ([1, 6, 6], 0, (6, 6), False),
        ([3, 6], 1, (3, 3), False),
        ([4], 1, (6, 6), False),
        ([5, 5, 5], 2, (6, 6), False),
        ([5, 6, 5], 1, (6, 6), False),
        ([6, 5, 5], 2, (6, 6), True),
        ([6, 6, 5], 1, (6, 6), False),
    ],
)
def test_two_sixes_bring_perils_past_every_save_and_the_power_still_works(rolls, wounds, left, surged):
    game = game_of(psyker(iv=4))
    cast(game, "Guide", [6, 6], *rolls, target="a2")
    assert (game.wounds("a1"), dice_left(game), bool(in_force(game, "a1"))) == ([wounds], left, surged)
    assert in_force(game, "a2") == ["Guide"]


def test_a_psyker_who_is_swallowed_takes_some_of_its_unit_along():
    game = game_of(pool=None)
    game.do("join", unit="a1", host="a2")
    game.do("warp_charge", rolls=[6])
    cast(game, "Guide", [6, 6], 1, 6, 6, 2, 2, 1)
    assert (game.left("a1"), game.left("a2")) == (0, 4)


def test_a_forgotten_power_stays_forgotten():
    game = game_of()
    game.do("powers", unit="a1", powers=["Guide", "Doom"])
    cast(game, "Guide", [6, 6], 2, 4)
    game.do("powers", unit="a1", powers=["Guide", "Doom"])
    assert broken(game, "Doom", target="b1") == "forgotten_power"
    assert broken(game, "Smite", target="b1") == "unknown_power"


def test_perils_glance_a_vehicle():
    game = game_of(vehicle(rules=["Psychic Pilot"]))
    assert cast(game, "Guide", [6, 6], 4, 1).tallies[0].results == (glance_result(1),)


def test_a_witchfire_is_an_attack_that_leaves_the_psyker_its_gun():
    game = game_of()
    event = cast(game, "Smite", [4], 3, 3, 3, 1, 3, 3, 1, target="b1")
    assert (event.type, event.casualties, event.attacker) == ("attack_resolved", 2, "a1")
    assert [tally.weapon for tally in game.shoot(hits=[1]).tallies] == ["Gun"]
    past = history(game.events)
    assert past.deeds[1].clashes["a1", "b1"].expected == pytest.approx(4 * 2 / 3 * 2 / 3)
    assert powers_cast(past, 0, {"a1": 0, "b1": 1}) == PowersReport(1, 1, 0, 0)


def test_a_witchfire_lands_though_perils_slay_its_psyker():
    game = game_of(psyker(w=1))
    assert cast(game, "Assail", [6, 6], 4, 2, 1, target="b1").casualties == 1
    assert game.left("a1") == 0


def test_a_listed_witchfire_is_cast_at_its_cost_and_never_fired():
    game = game_of(psyker(FRAZZLE, gun()))
    assert cast(game, "Frazzle", [4, 4], 3, 3, 2, 2, target="b1").casualties == 2
    with pytest.raises(Impossible, match="Frazzle"):
        game.shoot(weapons=[{"name": "Frazzle"}])


def test_in_revision_1_a_witchfire_is_still_a_gun_and_nobody_casts():
    game = game_of(psyker(FRAZZLE), pool=None, revision=1)
    with pytest.raises(Impossible, match="by hand"):
        cast(game, "Guide", [4], override="Please")
    assert game.shoot(hits=[1, 1]).tallies[0].weapon == "Frazzle"


def test_a_shriek_wounds_by_three_dice_less_leadership_past_armour():
    game = game_of(enemy=marines(5, i=1))
    assert cast(game, "Psychic Shriek", [4], 4, 4, 3, target="b1").casualties == 3
    assert history(game.events).deeds[-1].clashes["a1", "b1"].expected == pytest.approx(3)


def test_an_invisible_unit_is_hit_only_by_sixes():
    game = game_of()
    cast(game, "Invisibility", [4, 4], target="a2")
    game.next_turn()
    assert game.shoot("b1", "a2", hits=[5] * 10).tallies[0].hits == 0
    game.charge("b1", "a2", override="After Rapid Fire")
    fight = game.do("fight", unit="b1", rolls=[1] * 5 + [5] * 20)
    assert [tally.hits for tally in fight.tallies] == [0, 0]


def test_iron_arm_is_the_psykers_alone_and_force_comes_with_its_weapon():
    game = game_of(psyker(blade(rules=["Force"])), pool=None)
    game.do("join", unit="a1", host="a2")
    game.do("warp_charge", rolls=[6])
    cast(game, "Iron Arm", [4])
    table = Table(game.battle)
    assert [table.unit(key).figures[0].model.t for key in ("a1", "a2")] == [7, 4]
    assert [power.name for power in powers_of(table, table.unit("a1"))] == ["Force"]


def test_a_taught_power_and_an_unknown_one_are_cast_alike_with_typed_counts():
    hex_ = {
        "name": "Hex",
        "ability": {"warp_charge": 2, "target": "enemy"},
        "effects": [{"stat": "bs", "add": -1}],
    }
    game = game_of(psyker(rules=["Hex", "Mirage (Warp Charge 1)"]), mode="typed", special_rules=[hex_])
    game.do("cast", unit="a1", power="Hex", target="b1", deny=2)
    game.answer(count=2, sixes=2)
    game.answer(faces=[4])
    game.answer(count=1)
    assert (in_force(game, "b1"), game.wounds("a1"), dice_left(game)) == (["Hex"], [1], (4, 4))
    event = game.do("cast", unit="a1", power="Mirage", deny=0, entries=[{"faces": [4, 1]}])
    assert event.working[-1].happened == "by_hand"


def test_making_ones_own_unit_a_psyker_is_flagged_and_undone_by_the_opponent():
    game = game_of(pool=None)
    assert game.do("powers", unit="a1", powers=["Guide"], mastery_level=2, by=FIRST).flags == ()
    assert game.do("powers", unit="a2", mastery_level=4, by=FIRST).flags == ("mastery_level",)
    game.do("undo", action=game.seq, by=SECOND)
    game.do("warp_charge", rolls=[1])
    assert dice_left(game) == (3, 1)


def test_the_chances_shown_are_those_of_every_roll():
    rolls = list(product(range(1, 7), repeat=4))
    assert chance_of_at_least(2, 4, 0.5) == sum(sum(f >= 4 for f in r) >= 2 for r in rolls) / len(rolls)
    assert chance_of_perils(4) == pytest.approx(sum(r.count(6) >= 2 for r in rolls) / len(rolls))


def test_a_part_that_splits_off_keeps_its_units_powers_and_its_own_levels():
    game = Game(marines(4, rules=["Psyker", "Combat Squads"]), marines())
    game.do("powers", unit="a1", powers=["Guide"])
    game.do("split", unit="a1", models=["a1.3"], override="A court")
    table = Table(game.battle)
    parts = [table.unit(key) for key in table.pins if key != "b1"]
    assert [(mastery_level(table, u), powers_of(table, u)[0].name) for u in parts] == [
        (3, "Guide"),
        (1, "Guide"),
    ]


def test_a_force_weapon_slays_outright_only_once_it_is_activated():
    left = []
    for roll in (1, 4):
        game = game_of(psyker(blade(rules=["Force"]), a=1), marines(1, w=3, i=1, av=0, a=0))
        cast(game, "Force", [roll])
        game.charge()
        game.do("strike", attacker="a1", target="b1", rolls=[6, 1, 6])
        left += game.wounds("b1")
    assert left == [2, 0]

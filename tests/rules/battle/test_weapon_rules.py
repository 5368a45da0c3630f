import pytest

from tests.support.game import Game, blade, guardsmen, gun, marines, model, unit


def one_shot(rules, target=None, **weapon):
    return Game(marines(1, gun(rules=rules, **weapon)), target or marines())


@pytest.mark.parametrize(
    ("rules", "strength", "target", "need"),
    [
        (["Sniper"], 1, marines(t=9), "4+"),
        (["Gauss"], 1, marines(t=9), "6+"),
        (["Rending"], 1, marines(t=9), "6+"),
        (["Poisoned"], 1, marines(t=9), "4+"),
        (["Poisoned (5+)"], 5, marines(), "3+"),
        (["Fleshbane"], 1, marines(t=9), "2+"),
        (["Graviton"], 1, marines(av=8), "2+"),
        (["Graviton"], 1, marines(av=3), "4+"),
        (["Graviton"], 9, marines(av=0), "6+"),
        (["Shred"], 4, marines(), "4+, re-rolling failures"),
        (["Preferred Enemy"], 4, marines(), "4+, re-rolling 1s"),
    ],
)
def test_a_rule_sets_the_wound_roll(rules, strength, target, need):
    game = Game(marines(1, gun(s=strength, rules=rules)), target, mode="typed")
    game.shoot()
    game.answer(count=1)
    assert (game.question.step, game.question.need) == ("wound", need)


@pytest.mark.parametrize("rule", ["Rending", "Sniper"])
def test_a_six_to_wound_is_pen_five(rule):
    game = one_shot([rule], type="Assault 2")
    game.shoot(hits=[3, 3], wounds=[6, 5], saves=[2])
    assert game.left("b1") == 4


def test_tesla_adds_two_hits_but_not_to_snap_shots():
    assert one_shot(["Tesla"]).shoot(hits=[6], wounds=[1] * 3).tallies[0].hits == 3
    assert one_shot(["Tesla"], type="Heavy 1").shoot(hits=[6], wounds=[1], moved=True).tallies[0].hits == 1


@pytest.mark.parametrize(("rule", "again"), [("Twin-linked", [3, 3]), ("Master-crafted", [3])])
def test_twin_linked_rerolls_every_miss_and_master_crafted_one(rule, again):
    event = one_shot([rule], type="Assault 2").shoot(hits=[1, 2, *again], wounds=[1] * len(again))
    assert event.tallies[0].hits == len(again)


@pytest.mark.parametrize(("dice", "left"), [([1, 2], 1), ([2, 1, 1], 0)])
def test_only_a_final_one_gets_hot(dice, left):
    game = one_shot(["Gets Hot", "Twin-linked"])
    game.shoot(hits=dice)
    assert game.left("a1") == left


@pytest.mark.parametrize(("dice", "left"), [([2, 2], 9), ([5, 1, 5], 6), ([6, 1], 2)])
def test_a_destroyer_takes_several_wounds_past_feel_no_pain(dice, left):
    game = one_shot([], marines(1, w=9, rules=["Feel No Pain"]), s="D")
    game.shoot(hits=[3], then=dice)
    assert game.wounds("b1") == [left]


def test_an_unsaved_pinning_wound_forces_a_test():
    game = one_shot(["Pinning"])
    game.shoot(hits=[3], wounds=[4], saves=[1], then=[4, 5])
    assert game.has("b1", "gone_to_ground")


def test_a_template_cancels_cover_and_jink():
    game = one_shot([], marines(type="bike", av=0, i=0), range="Template")
    game.shoot(range=4, under_marker=2, wounds=[4, 4], protective_cover=4, jink=True)
    assert game.left("b1") == 3


def test_a_twin_linked_blast_rerolls_its_scatter_and_asks_who_is_under_it():
    game = one_shot(["Blast", "Twin-linked"], guardsmen(i=1), pen=2)
    game.shoot(ask=True, then=[1, 6, 6, 1, 3, 3, 1, 1])
    assert 'scatters 2"' in game.question.text
    game.answer(count=2, rolls=[3, 3])
    assert game.left("b1") == 8


def test_an_artillery_piece_that_gets_hot_wounds_its_crew():
    piece = model("Gun", 1, gun(rules=["Gets Hot"]), t=7, w=2, rules=["Gun"])
    game = Game(unit(piece, model("Crew", 2), type="artillery"), marines())
    game.shoot(hits=[1], saves=[1])
    assert game.wounds("a1") == [2, 0, 1]


def test_a_named_weapon_is_finished_before_the_next_whatever_its_bearers_rules():
    rifle = gun("Rifle")
    firers = (
        model("A", 1, rifle),
        model("B", 1, gun("Cannon")),
        model("C", 1, rifle, rules=["Preferred Enemy"]),
    )
    event = Game(unit(*firers), marines()).shoot(hits=[2, 2, 2])
    assert [tally.weapon for tally in event.tallies] == ["Rifle", "Rifle", "Cannon"]


@pytest.mark.parametrize(
    ("type", "option", "pen"),
    [("infantry", "higher", 3), ("monstrous_creature", "higher", 6), ("infantry", "sum", 5)],
)
def test_a_blow_of_rolled_strength_has_the_pen_of_that_strength(type, option, pen):
    game = Game(marines(1, blade(s="D6", pen=2), type=type), marines(av=7), melee_pen=option)
    game.do("strike", attacker="a1", target="b1", override="In contact", rolls=[6, 6, 6, 6])
    assert game.working[-1].startswith(f"AV 7 - Pen {pen} ")


def test_charge_rules_and_smash_count_when_it_is_the_weapon_that_lists_them():
    axe = blade(rules=["Furious Charge", "Rage", "Smash"])
    game = Game(marines(1, axe), marines(1))
    game.charge()
    sweep = {"model": "a1.0", "contact": ["b1.0"]}
    game.do("fight", unit="a1", sweeps=[sweep], rolls=[1, 1])
    assert "S 5 against T 4, wound on 3+" in game.working

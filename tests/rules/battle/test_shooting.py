import pytest

from rules.errors import Breach, Impossible
from tests.support.game import (
    BOLTGUN,
    LASCANNON,
    MELTAGUN,
    PLASMA_GUN,
    Game,
    guardsmen,
    gun,
    marines,
    model,
    unit,
)


def first_roll(attacker, **fields):
    game = Game(attacker, marines(), mode="typed")
    game.shoot(**fields)
    return game.question.dice, game.question.need


@pytest.mark.parametrize(
    ("weapon_type", "inches", "moved", "roll"),
    [
        ("Rapid Fire", 12, True, (2, "3+")),
        ("Rapid Fire", 13, False, (1, "3+")),
        ("Pistol", 12, True, (1, "3+")),
        ("Assault 3", 24, True, (3, "3+")),
        ("Heavy 2", 24, False, (2, "3+")),
        ("Heavy 2", 24, True, (2, "6+")),
        ("Salvo 2/4", 24, False, (4, "3+")),
        ("Salvo 2/4", 12, True, (2, "3+")),
        ("Ordnance 2", 24, False, (2, "3+")),
    ],
)
def test_a_weapons_type_gives_its_shots(weapon_type, inches, moved, roll):
    assert first_roll(marines(1, gun(type=weapon_type)), range=inches, moved=moved) == roll


def test_a_relentless_model_fires_as_if_still():
    assert first_roll(marines(1, gun(type="Heavy 2"), rules=["Relentless"]), moved=True) == (2, "3+")


@pytest.mark.parametrize(
    ("weapon", "fields", "cause"),
    [
        (gun(), {"range": 25}, "out of range"),
        (gun(min_range=12), {"range": 11}, "out of range"),
        (gun(type="Salvo 2/4"), {"range": 13, "moved": True}, "out of range"),
        (gun(type="Ordnance 1"), {"moved": True}, "its unit moved"),
        (gun(type="Heavy 1", rules=["Blast"]), {"moved": True}, "cannot snap fire"),
    ],
)
def test_a_unit_with_nothing_that_can_fire_is_told_why(weapon, fields, cause):
    with pytest.raises(Breach, match=cause):
        Game(marines(1, weapon), marines()).shoot(**fields)


def test_an_override_rolls_a_weapon_that_is_out_of_range_and_is_flagged():
    event = Game(marines(1), marines()).shoot(range=30, override="We measured wrongly", hits=[1])
    assert [breach.rule for breach in event.breaches] == ["cannot_fire"]


def test_one_weapon_is_finished_before_the_next_and_toughness_is_then_taken_afresh():
    firers = unit(model("Gunner", 1, LASCANNON), model("Marine", 1, BOLTGUN))
    game = Game(firers, unit(model("Brute", t=6), model("Runt", t=3)))
    game.shoot(hits=[3], wounds=[2], then=[3, 3, 3])
    assert [line for line in game.working if "wound on" in line] == [
        "S 9 against T 6, wound on 2+",
        "S 4 against T 3, wound on 3+",
    ]
    assert game.left("b1") == 0


def test_wounds_stay_on_the_nearest_model_until_it_dies_and_spare_ones_are_lost():
    game = Game(marines(5), marines(2, w=2))
    event = game.shoot(hits=[6] * 5, wounds=[6] * 5, saves=[1] * 5)
    assert (event.casualties, event.tallies[0].lost) == (2, 4)


def test_the_defender_may_say_who_is_nearest():
    game = Game(marines(1, LASCANNON), marines(3))
    game.shoot(order=["b1.2"], hits=[6], wounds=[6])
    assert game.wounds("b1") == [1, 1, 0]


def test_each_model_of_a_mixed_unit_uses_its_own_save():
    game = Game(marines(3), unit(model("Terminator", av=7), model("Scout", 2, av=3, i=3)))
    game.shoot(hits=[6, 6, 6], wounds=[6, 6, 6], saves=[2, 1, 5])
    assert game.wounds("b1") == [0, 0, 1]


@pytest.mark.parametrize(
    ("rules", "left"), [([], 0), (["Feel No Pain"], 0), (["Eternal Warrior", "Feel No Pain"], 2)]
)
def test_double_toughness_is_instant_death_and_nobody_feels_no_pain(rules, left):
    game = Game(marines(1, MELTAGUN), marines(1, w=3, rules=rules))
    game.shoot(range=12, hits=[6], wounds=[6])
    assert game.wounds("b1") == [left]


def test_feel_no_pain_cancels_an_unsaved_wound():
    game = Game(marines(2), marines(rules=["Feel No Pain (4+)"]))
    game.shoot(hits=[6, 6], wounds=[6, 6], saves=[1, 1], then=[4, 3])
    assert game.left("b1") == 4


def test_a_gun_that_gets_hot_wounds_its_own_firer_who_cannot_evade():
    game = Game(guardsmen(2, PLASMA_GUN), marines())
    event = game.shoot(hits=[2, 1], then=[4])
    assert game.wounds("a1") == [1, 0]
    assert event.casualties == 0


def test_a_blast_scores_a_hit_for_each_model_under_it():
    game = Game(marines(2, gun(pen=5, rules=["Blast"])), marines(9))
    game.shoot(under_marker=3, wounds=[4] * 6)
    assert game.left("b1") == 3


def test_a_blast_scatters_before_the_firer_says_who_is_under_it():
    game = Game(marines(1, gun(pen=5, rules=["Blast"])), marines(9))
    game.shoot(ask=True, then=[4, 5, 4, 6, 2])
    assert game.question.text.startswith("It scatters 5\" towards 8 o'clock")
    game.answer(count=2, rolls=[4, 4])
    assert game.left("b1") == 7


def test_named_weapons_fire_in_place_of_each_models_first():
    game = Game(marines(3, BOLTGUN, gun("Pistol", "Pistol", range=12)), marines())
    event = game.shoot(range=12, weapons=[{"name": "Pistol", "count": 1}, {"name": "Boltgun"}], hits=[1] * 5)
    assert [(tally.weapon, tally.shots) for tally in event.tallies] == [("Pistol", 1), ("Boltgun", 4)]


def test_only_one_profile_of_a_weapon_fires():
    frag, krak = (gun(name, profile_of="Launcher") for name in ("Frag", "Krak"))
    event = Game(marines(1, frag, krak, BOLTGUN, type="monstrous_creature"), marines()).shoot(hits=[1, 1])
    assert [tally.weapon for tally in event.tallies] == ["Frag", "Boltgun"]


def test_a_one_use_weapon_fires_once_a_battle():
    game = Game(marines(1, gun(rules=["One Use Only"])), marines())
    game.shoot(hits=[1])
    game.next_turn(2)
    with pytest.raises(Impossible, match="nothing to fire"):
        game.shoot()


def test_a_unit_fires_once_in_its_own_turn():
    game = Game(marines(1), marines(1))
    game.shoot(hits=[1])
    for attacker, target, rule in (("a1", "b1", "already_fired"), ("b1", "a1", "wrong_turn")):
        with pytest.raises(Breach) as refused:
            game.shoot(attacker, target)
        assert refused.value.rule == rule


@pytest.mark.parametrize("target", ["b1", "b9"])
def test_no_override_lets_a_dead_or_unknown_unit_be_shot(target):
    game = Game(marines(), marines())
    game.do("adjust", unit="b1", models_left=0)
    with pytest.raises(Impossible):
        game.shoot(target=target, override="Please")


def test_a_rule_that_is_not_automated_is_named_in_the_attack():
    game = Game(marines(1, gun(rules=["Sings Loudly"])), marines(rules=["Hums Along"]))
    assert game.shoot(hits=[1]).not_automated == ("Sings Loudly", "Hums Along")

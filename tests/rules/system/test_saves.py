"""The save system, with each worked example of the Fluffhammer text."""

import pytest

from rules.core.dice import Need, ladder
from rules.errors import Breach
from rules.system.saves import save_rating
from tests.support.game import BOLTGUN, LASCANNON, LASGUN, MELTAGUN, PLASMA_GUN, Game, guardsmen, gun, marines

ONE_SHOT = gun()


def save_line(weapon, target, **fields):
    """The working of one wound from this weapon."""
    game = Game(marines(1, weapon | {"type": "Assault 1", "range": 48}), target, mode="typed")
    game.shoot(entries=[{"count": 1}, {"count": 1}, {"step": "save", "count": 1}], **fields)
    return game.working[-1]


def hit_line(target, weapon=ONE_SHOT, night=False, **fields):
    game = Game(marines(1, weapon), target, mode="typed")
    game.do("night_fighting", on=night)
    game.shoot(**fields)
    return game.question.text


def test_the_ladder_runs_from_no_save_to_two_rolls_of_two():
    rolls = ["none", "6+", "5+", "4+", "3+", "2+", "2+/6+", "2+/5+", "2+/4+", "2+/3+", "2+/2+"]
    assert [str(ladder(rating)) for rating in range(11)] == rolls


def test_a_granted_re_roll_replaces_the_second_die():
    assert Need(2, 4).after(1) == 4
    assert Need(2, 4, "fails").after(1) == 2
    assert Need(2, 4, "fails").chance == pytest.approx(35 / 36)


@pytest.mark.parametrize(
    ("weapon", "line"),
    [
        (LASGUN, "AV 8 - Pen 0 = 8, save 2+/4+"),
        (MELTAGUN, "AV 8 - Pen 6 = 2, save 5+"),
        (PLASMA_GUN, "AV 8 - Pen 5 = 3, save 4+"),
    ],
)
def test_a_terminator_saves_by_what_hits_it(weapon, line):
    assert save_line(weapon, marines(1, av=8)) == line


def test_power_armour_shrugs_off_lasguns_but_is_not_immune():
    assert save_line(LASGUN, marines(1)) == "AV 5 - Pen 0 = 5, save 2+"


def test_an_officers_refractor_field_never_drops_below_two():
    assert [save_rating(2, 2, pen) for pen in (0, 1, 2, 3, 10)] == [4, 3, 2, 2, 2]


def test_a_rating_stops_at_ten():
    assert save_rating(10, 4, 0, 4) == 10


def test_a_tree_does_not_stop_a_lascannon():
    assert save_line(LASCANNON, marines(1), visual_cover=2) == "AV 5 - Pen 5 = 0, no save"


@pytest.mark.parametrize(
    ("down", "line"), [(False, "cover 2 - Pen 2 = 2, save 5+"), (True, "cover 3 - Pen 2 = 3, save 4+")]
)
def test_an_aegis_line_gives_half_its_value_unless_gone_to_ground(down, line):
    assert save_line(BOLTGUN, guardsmen(i=2), protective_cover=3, gone_to_ground=down) == f"AV 2 + {line}"


def test_a_guardsman_in_area_terrain_costs_the_firer_one_bs():
    assert hit_line(guardsmen(), visual_cover=1) == "BS 4 - cover 1 = 3, hit on 4+"


@pytest.mark.parametrize(("down", "line"), [(False, "2 = 2, hit on 5+"), (True, "3 = 1, hit on 6+")])
def test_a_stealthsuit_in_a_forest_has_two_plus_one(down, line):
    suits = marines(3, rules=["Stealth", "Shrouded"])
    assert hit_line(suits, visual_cover=2, gone_to_ground=down) == f"BS 4 - cover {line}"


def test_visual_cover_is_summed_and_then_halved_once():
    assert hit_line(marines(rules=["Stealth"]), night=True) == "BS 4 - cover 1 = 3, hit on 4+"


def test_visual_cover_never_takes_a_firer_below_bs_one():
    assert hit_line(guardsmen(), visual_cover=9, gone_to_ground=True).endswith("= 1, hit on 6+")


def test_visual_cover_does_nothing_at_twelve_inches():
    assert hit_line(guardsmen(), visual_cover=4, range=12) == "BS 4, hit on 3+"


def test_ignores_cover_cancels_both_kinds():
    flames = gun(rules=["Ignores Cover"])
    assert hit_line(marines(), flames, visual_cover=4) == "BS 4, hit on 3+"
    assert save_line(flames, marines(), protective_cover=4) == "AV 5 - Pen 0 = 5, save 2+"


def test_no_armour_save_leaves_the_field_and_no_invulnerable_save_leaves_the_armour():
    officer = guardsmen(1, iv=2, i=2)
    assert save_line(gun(rules=["No armour save"]), officer, protective_cover=4).endswith("= 2, save 5+")
    assert save_line(gun(rules=["No invulnerable save"]), guardsmen(1, av=1, iv=4, i=6)).endswith(
        "= 1, save 6+"
    )


def test_of_several_fields_the_best_counts():
    assert save_line(LASCANNON, marines(1, iv=1, rules=["Daemon"])).endswith("= 2, save 5+")


@pytest.mark.parametrize(
    "target", [marines(rules=["Fearless"]), marines(type="bike"), marines(type="monstrous_creature")]
)
def test_some_units_cannot_go_to_ground(target):
    with pytest.raises(Breach, match="cannot go to ground"):
        Game(marines(), target).shoot(gone_to_ground=True)


def test_a_guardsman_who_evades_one_wound_falls_to_the_next():
    game = Game(marines(2), guardsmen())
    game.shoot(hits=[6, 6], wounds=[6, 6], saves=[4])
    assert game.left("b1") == 9
    assert game.working[-2:] == ["Evasion = 3, save 4+", "AV 2 - Pen 2 = 0, no save"]


def test_evasion_is_spent_across_attacks_and_comes_back_with_the_game_turn():
    game = Game([marines(1), marines(1)], guardsmen(w=3))
    game.shoot(hits=[6], wounds=[6], saves=[4])
    game.shoot("a2", hits=[6], wounds=[6])
    game.next_turn()
    assert game.has("b1", "evaded")
    game.next_turn()
    game.shoot(hits=[6], wounds=[6], saves=[4])
    assert game.wounds("b1")[0] == 2


def test_the_first_wound_spends_evasion_even_when_armour_was_better():
    game = Game(marines(1, LASGUN), guardsmen())
    game.shoot(protective_cover=4, hits=[6], wounds=[6], saves=[3])
    assert game.working[-1] == "AV 2 + cover 2 - Pen 0 = 4, save 3+"
    assert game.has("b1", "evaded")


def test_initiative_equal_to_armour_does_not_evade():
    assert save_line(LASCANNON, marines(1, av=4)).endswith("no save")


def test_evasion_per_unit_covers_only_the_units_first_wound():
    game = Game(marines(3), guardsmen(), evasion="per_unit")
    game.shoot(hits=[6, 6, 6], wounds=[6, 6, 6], saves=[1])
    assert game.left("b1") == 7


def test_the_evasion_cap_lowers_the_rating_but_not_who_may_evade():
    game = Game(marines(1, LASCANNON), marines(1, i=6), evasion_cap=2)
    game.shoot(hits=[6], wounds=[6], saves=[5])
    assert game.working[-1] == "Evasion = 2, save 5+"


def test_a_second_die_follows_a_one_on_a_high_rating():
    game = Game(marines(2, LASGUN), marines(2, av=8))
    game.shoot(hits=[6, 6], wounds=[6, 6], saves=[1, 1], then=[4, 3])
    assert game.left("b1") == 1

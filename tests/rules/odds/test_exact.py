import pytest

from rules.attack.volley import Exposure
from rules.errors import BadInput
from rules.odds import scenario_odds
from rules.odds.exact import LOOK_OUT_NOTE, odds_of
from rules.rulebook import STANDARD_RULEBOOK
from rules.scenario import engagement_of, read_scenario

from .sampling import VECTORS
from .units import AUTOCANNON, LASCANNON, firefight, guardsman, gun, marine, scenario, tank, unit

ONE_HIT = gun("Flamer", "Assault 1", 5, 2, "Template", range="Template")


@pytest.mark.parametrize("vector", VECTORS, ids=lambda vector: vector["name"])
def test_exact_odds_match_the_reference(vector):
    odds = scenario_odds(read_scenario(vector["scenario"]))
    assert odds.casualties == pytest.approx(vector["expected"]["casualties"], abs=1e-9)
    assert odds.wounds == pytest.approx(vector["expected"]["wounds"], abs=1e-9)


def test_a_strike_with_a_weapon_that_nobody_holds_is_refused():
    with pytest.raises(BadInput, match=r"attack\.weapons: No model .* Spoon"):
        scenario_odds(scenario(marine(5), marine(10), kind="strike", weapons=[{"name": "Spoon"}]))


def test_the_steps_run_from_shots_to_unsaved_wounds():
    odds = scenario_odds(scenario(marine(5), marine(10)))
    (step,) = odds.steps
    assert (step.weapon, step.to_hit, step.to_wound, step.to_save) == ("Boltgun", "3+", "4+", "4+")
    assert (step.shots, step.hits, step.wounds, step.unsaved) == pytest.approx((10, 20 / 3, 10 / 3, 5 / 3))
    assert odds.mean_casualties == pytest.approx(5 / 3)


def test_the_save_names_evasion_sixes_and_feel_no_pain():
    rending = gun("Assault cannon", "Heavy 4", 5, 0, "Rending")
    (step,) = scenario_odds(scenario(marine(1, rending), guardsman(5, rules=["Feel No Pain"]))).steps
    assert step.to_save == "5+, 4+ evading, none against a 6, Feel No Pain 5+"


def test_a_wounded_model_that_has_already_evaded_is_easier_to_kill():
    engagement = engagement_of(scenario(marine(1, ONE_HIT), guardsman(2, w=2), range=6))
    dead, wounded = engagement.target.figures
    dead.wounds, wounded.wounds = 0, 1
    assert odds_of(engagement, STANDARD_RULEBOOK).casualties == pytest.approx((7 / 12, 5 / 12))
    wounded.gain("evaded")
    assert odds_of(engagement, STANDARD_RULEBOOK).casualties == pytest.approx((1 / 6, 5 / 6))
    assert wounded.wounds == 1


@pytest.mark.parametrize("target", [marine(2), tank()])
def test_a_destroyed_unit_has_nothing_to_lose(target):
    engagement = engagement_of(scenario(marine(1, LASCANNON), target))
    for figure in engagement.target.figures:
        figure.wounds = 0
    assert odds_of(engagement, STANDARD_RULEBOOK).casualties == (1.0,)


def test_one_lascannon_shot_gives_each_row_of_the_damage_table():
    odds = scenario_odds(scenario(marine(1, LASCANNON), tank(1, AUTOCANNON)))
    # Of 36 pairs of dice: a 2 glances, a 3 penetrates with no bonus, a 4 with +1, a 5 or 6 with +2.
    ways = [2 + 1, 1 + 1, 2 + 4, 4, 2 + 4, 4, 3, 2]
    assert [row.chance for row in odds.damage] == pytest.approx([2 / 3 * n / 36 for n in ways])
    assert odds.steps[0].to_wound == "S 9 + D6 against 11"


def test_a_weapon_out_of_range_and_an_unknown_rule_are_both_reported():
    odds = scenario_odds(scenario(marine(5), marine(5, rules=["Sings Loudly"]), range=30))
    assert odds.casualties == (1, 0, 0, 0, 0, 0)
    assert odds.notes == ("Boltgun is out of range.",)
    assert odds.not_automated == ("Sings Loudly",)


def test_odds_say_that_they_leave_out_look_out_sir():
    engagement = engagement_of(scenario(marine(5), marine(5)))._replace(exposure=Exposure(look_out=True))
    assert LOOK_OUT_NOTE in odds_of(engagement, STANDARD_RULEBOOK).notes


def test_two_thousand_models_a_side_still_have_exact_odds():
    odds = scenario_odds(scenario(marine(2000), marine(2000)))
    assert sum(odds.casualties) == pytest.approx(1)
    assert odds.mean_casualties == pytest.approx(4000 * 2 / 3 / 2 / 2)


def test_a_long_rending_volley_at_a_horde_keeps_its_mean():
    rending = gun("Shuriken", "Assault 2", 4, 2, "Rending")
    odds = scenario_odds(scenario(marine(100, rending), marine(200)))
    assert odds.mean_casualties == pytest.approx(200 * 2 / 3 * (2 / 6 / 2 + 1 / 6))


def test_an_attack_past_the_limit_of_work_is_refused():
    with pytest.raises(BadInput, match="limit of 1,000 million steps"):
        scenario_odds(scenario(marine(2000), unit(marine(2000, w=100))))


def test_a_firefight_has_no_exact_odds():
    with pytest.raises(BadInput, match="simulate it"):
        scenario_odds(firefight(marine(), marine()))

"""An armour override names the models that it misses, and says so if it reaches nobody."""

from rules.core.armour_overrides import Wearer, override_notes
from rules.lab.figures import result_of
from rules.lab.matrix import Matrix
from rules.odds import scenario_odds
from rules.reading import read_ruleset
from rules.scenario import read_scenario
from tests.rules.odds.units import gun, marine, unit

PLATED, BARE = Wearer("Marine", "power armor", 5), Wearer("Recruit", None, 5)


def notes(wearers, **overrides):
    named = {f"{name} armour": av for name, av in overrides.items()}
    return override_notes(read_ruleset({"av_overrides": named}), wearers)


def test_an_override_that_reaches_everyone_says_nothing():
    assert notes([PLATED, Wearer("Guardsman", None, 2), Wearer("Robot", "Hull", 5)], Power=6) == ()


def test_models_with_that_save_and_no_armour_named_are_named():
    [note] = notes([PLATED, BARE], Power=6)
    assert '"Power armour" misses Recruit.' in note


def test_another_pattern_of_the_armour_is_named_unless_it_has_its_own_override():
    wearers = [Wearer("Veteran", "Terminator armour", 8), Wearer("Elder", "Heavy Terminator armour", 9)]
    assert "misses Elder." in notes(wearers, Terminator=7)[0]
    assert notes(wearers, **{"Terminator": 7, "Heavy Terminator": 8}) == ()


def test_an_override_that_matches_nothing_says_so():
    assert notes([PLATED], Powre=6) == (
        'No model here wears "Powre armour", so overriding that AV changes nothing.',
    )


def test_the_odds_and_the_matrix_say_it():
    ruleset, squad = {"av_overrides": {"Glass": 1}}, unit(marine(weapons=[gun()]))
    attack = {"kind": "shoot", "range": 12}
    odds = scenario_odds(
        read_scenario({"attacker": squad, "target": squad, "attack": attack, "ruleset": ruleset})
    )
    army = {"name": "Army", "units": [squad]}
    matrix = result_of(Matrix({"attackers": army, "targets": army, "attack": attack, "ruleset": ruleset}))
    assert 'wears "Glass"' in odds.notes[-1]
    assert odds.notes[-1] in matrix["notes"]

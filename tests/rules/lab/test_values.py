import pytest

from campaigns.rosters.starters import STARTERS
from rules.lab.values.encounters import ENCOUNTERS, Encounter
from rules.lab.values.field import field_of, meetings_of, value_of
from rules.lab.values.means import Valuer
from rules.odds import scenario_odds
from rules.reading import read_ruleset, read_unit
from tests.rules.odds.units import LASCANNON, blade, guardsman, gun, marine, scenario, tank, unit

SYSTEMS = pytest.mark.parametrize("ruleset", [{}, {"system": "7th"}], ids=["fluffhammer", "7th"])
OPEN, RUIN, FOREST = Encounter(1, 12), Encounter(1, 12, "Ruin", "side"), Encounter(1, 18, "Forest")
CHARGE = Encounter(1, charged=True)
ATTACKS = {
    OPEN: {},
    RUIN: {"protective_cover": 2, "facing": "side"},
    FOREST: {"range": 18, "visual_cover": 2},
    CHARGE: {"kind": "strike", "range": None, "charged": True},
}


def read(side):
    return read_unit(side if "models" in side else unit(side))


def means(attacker, target, ruleset=None, encounter=OPEN):
    return Valuer(read_ruleset(ruleset or {})).attack(read(attacker), read(target), encounter)


def exact(attacker, target, ruleset=None, encounter=OPEN):
    return scenario_odds(scenario(attacker, target, ruleset, under_marker=3, **ATTACKS[encounter]))


def steps(odds):
    return pytest.approx([sum(getattr(s, key) for s in odds.steps) for key in ("hits", "wounds", "unsaved")])


@SYSTEMS
@pytest.mark.parametrize("encounter", ATTACKS)
@pytest.mark.parametrize(
    "weapon",
    [
        gun(),
        gun("Cannon", "Heavy D3", 6, 3, "Rending", "Twin-linked"),
        gun("Relic", "Assault 2", 8, 5, "Master-crafted"),
        gun("Mortar", "Heavy 1", "D6+2", 1, "Blast"),
    ],
    ids=lambda weapon: weapon["name"],
)
def test_the_means_are_those_of_the_exact_odds_on_a_large_plain_unit(ruleset, encounter, weapon):
    attacker = marine(3, weapon, blade("Axe", "+1", 4), rules=["Preferred Enemy", "Furious Charge"])
    target = marine(30, iv=1, rules=["Feel No Pain", "Stealth"])
    found, odds = means(attacker, target, ruleset, encounter), exact(attacker, target, ruleset, encounter)
    assert list(found[:3]) == steps(odds)
    assert found.loss * 30 == pytest.approx(odds.mean_casualties)


@SYSTEMS
@pytest.mark.parametrize("encounter", [OPEN, RUIN])
@pytest.mark.parametrize("rule", ["Melta", "Haywire", "Rending"])
def test_hits_on_a_vehicle_are_those_of_the_exact_odds(ruleset, encounter, rule):
    sides = marine(2, gun("Gun", "Heavy 2", 6, 4, rule)), tank(1, LASCANNON, front=12, iv=1)
    assert list(means(*sides, ruleset, encounter)[:3]) == steps(exact(*sides, ruleset, encounter))


@pytest.mark.parametrize("models", [1, 2, 5])
def test_wounds_past_a_units_last_model_are_wasted(models):
    sides = marine(20), marine(models)
    assert means(*sides).loss * models == pytest.approx(exact(*sides).mean_casualties)


@pytest.mark.parametrize(("rules", "wounds_each"), [([], 3), (["Eternal Warrior"], 1)])
def test_instant_death_takes_all_of_a_models_wounds(rules, wounds_each):
    sides = marine(5, LASCANNON), marine(10, w=3, rules=rules)
    found = means(*sides)
    assert found.loss * 30 == pytest.approx(exact(*sides).mean_wounds)
    assert found.loss * 30 == pytest.approx(found.unsaved * wounds_each)


def test_models_that_get_up_again_are_not_lost():
    sides = marine(5), marine(20, rules=["Reanimation Protocols"])
    odds = exact(*sides)
    assert odds.mean_returned
    assert means(*sides).loss * 20 == pytest.approx(odds.mean_casualties - odds.mean_returned)


@pytest.mark.parametrize("evasion", ["per_model", "per_unit", "off"])
def test_evasion_comes_near_the_exact_odds_of_a_turns_fire(evasion):
    sides = marine(6), guardsman(30, i=4), {"evasion": evasion}
    assert means(*sides).loss * 30 == pytest.approx(exact(*sides).mean_casualties, rel=0.12)


def test_each_model_evades_once_so_many_wounds_gain_less_from_it():
    def gain(target):
        return means(marine(), target, {"evasion": "off"}).loss / means(marine(), target).loss

    assert gain(guardsman(12, i=5)) > gain(guardsman(3, i=5, w=4)) > 1


def test_a_mixed_unit_lasts_as_long_as_its_models_do_together_in_any_order():
    soft, hard = marine(10, av=4), marine(10, av=7)
    apart = sum(1 / means(marine(), one).loss for one in (soft, hard))
    for models in ((soft, hard), (hard, soft)):
        assert 1 / means(marine(), unit(*models)).loss == pytest.approx(apart)


@SYSTEMS
def test_a_vehicle_is_valued_by_the_fire_that_it_keeps(ruleset):
    one, four, none = (means(marine(1, LASCANNON), tank(1, *[gun()] * n), ruleset).loss for n in (1, 4, 0))
    assert one > four > none


def test_a_vehicle_that_cannot_be_crippled_lasts_for_its_hull_points():
    sides = marine(1, gun("Glancer", "Heavy 1", 5, 0)), tank(1, gun()), {"system": "7th"}
    assert means(*sides).loss * 3 == pytest.approx(exact(*sides).mean_wounds)


@SYSTEMS
def test_a_plan_is_shared_only_between_targets_that_it_fits(ruleset):
    rules = [
        "Stealth",
        "Shrouded",
        "Camo Gear",
        "Defensive Grenades",
        "Medi-pack",
        "Kustom Force Field",
        "Psyker",
        "Daemon",
    ]
    taught = {"name": "Hunter", "effects": [{"stat": "bs", "add": 1, "when": {"enemy_has": "Psyker"}}]}
    ruleset = read_ruleset(ruleset | {"special_rules": [taught]})
    targets = [read(unit(marine(1, rules=[rule]), marine(4))) for rule in rules] + [read(marine(5))]
    targets += [one for army in STARTERS.values() for one in army.units]
    attacker, shared = read(marine(5, rules=["Hunter", "Rage"])), Valuer(ruleset)
    for target in targets:
        assert shared.attacks(attacker, target) == Valuer(ruleset).attacks(attacker, target)


def test_twice_the_models_have_twice_the_value():
    valuer, field = (
        Valuer(read_ruleset({})),
        field_of([read(marine(40, gun("Pistol", "Pistol", 1), s=1, t=4))]),
    )
    few, many = (value_of(meetings_of(valuer, read(guardsman(n, i=1, av=9)), field)) for n in (10, 20))
    assert many.value == pytest.approx(2 * few.value, rel=1e-3)
    assert sum(encounter.weight for encounter in ENCOUNTERS) == pytest.approx(1)


def test_a_large_field_is_sampled_evenly_whatever_its_order():
    units = [read(marine(count)) for count in range(1, 41)] + [read(tank())] * 40
    field = field_of(units, most=8)
    assert field == field_of(reversed(units), most=8)
    assert [sum(one.weight for one in field if one.unit.is_vehicle == kind) for kind in (0, 1)] == [40, 40]

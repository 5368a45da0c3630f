"""Stock 7th edition, where the scenarios with exact answers leave off."""

import pytest

from rules.battle.opening import open_battle
from rules.campaign.decide import open_campaign
from rules.campaign.terms import Terms
from rules.core.profiles import Army
from rules.errors import BadInput
from rules.odds import scenario_odds
from rules.reading import read_ruleset, read_unit
from rules.rulebook import Rulebook

from .units import BOLTGUN, LASCANNON, blade, guardsman, gun, marine, scenario, tank, unit

SEVENTH = {"system": "7th"}


def odds(attacker, target, **attack):
    return scenario_odds(scenario(attacker, target, SEVENTH, **attack))


def save_of(target, weapon=BOLTGUN, **attack):
    return odds(marine(1, weapon), target, **attack).steps[0].to_save


def giving(role, *effects):
    return {"modifiers": {role: list(effects)}}


@pytest.mark.parametrize(
    ("target", "weapon", "save"),
    [
        (marine(av=9, save="4+"), BOLTGUN, "4+"),
        (marine(), BOLTGUN | {"pen": 0, "ap": 3}, "none"),
        (marine(), BOLTGUN | {"pen": 6, "ap": "-"}, "3+"),
        (marine(iv=4, invulnerable="2+"), LASCANNON, "2+"),
        (marine(av=8, armour="Terminator Armor"), LASCANNON, "5+"),
        (marine(av=8, iv=4, armour="Terminator armour"), LASCANNON, "3+"),
        (guardsman(i=6), BOLTGUN, "none"),
    ],
)
def test_old_fields_come_before_converted_ones(target, weapon, save):
    assert save_of(target, weapon) == save


def test_a_stat_that_an_effect_changes_is_converted_back():
    assert save_of(marine(av=5, save="5+"), **giving("target", {"stat": "av", "add": 1})) == "2+"
    assert save_of(marine(invulnerable="6+"), LASCANNON, **giving("target", {"stat": "iv", "add": 1})) == "5+"
    keener = giving("attacker", {"stat": "weapon_pen", "add": 1})
    assert save_of(marine(), BOLTGUN | {"pen": 3, "ap": "-"}, **keener) == "none"


@pytest.mark.parametrize(
    ("rules", "attack", "save"),
    [
        ([], {"protective_cover": 4}, "3+"),
        ([], {"visual_cover": 1, "range": 3}, "5+"),
        (["Stealth"], {"night_fighting": True}, "6+"),
        (["Shrouded"], {"night_fighting": True}, "4+"),
        (["Shrouded", "Stealth"], {"protective_cover": 2, "gone_to_ground": True}, "2+"),
        (["Jink", "Stealth"], {"jink": True, "visual_cover": 1}, "3+"),
        ([], giving("target", {"stat": "visual_cover", "add": 2}), "5+"),
        ([], {"protective_cover": 2} | giving("target", {"stat": "protective_cover", "add": 1}), "3+"),
        ([], giving("target", {"stat": "visual_cover", "at_least": 2}), "5+"),
    ],
)
def test_cover_saves_stack_to_two_plus(rules, attack, save):
    assert save_of(marine(rules=rules), LASCANNON, **attack) == save


def test_cover_is_nothing_to_a_template_or_a_blow():
    flamer = gun("Flamer", "Assault 1", 4, 2, range="Template")
    assert save_of(guardsman(), flamer, range=6, protective_cover=4) == "none"
    assert save_of(marine(), blade("Sword", "User", 4), kind="strike", protective_cover=4) == "none"


def test_a_monster_has_hammer_of_wrath_with_no_ap_and_a_bike_no_furious_charge():
    monster = odds(unit(marine(s=6), type="monstrous_creature"), marine(2), kind="strike", charged=True)
    assert [(step.weapon, step.to_save) for step in monster.steps] == [
        ("Hammer of Wrath", "3+"),
        ("Close combat", "none"),
    ]
    bike = odds(unit(marine(), type="bike"), marine(2), kind="strike", charged=True)
    assert [step.to_wound for step in bike.steps] == ["4+", "4+"]


def test_a_second_immobilisation_costs_another_hull_point():
    grav = gun("Grav-gun", "Assault 2", 0, 5, "Graviton")
    each = 2 / 3 / 6
    expected = [(1 - each) ** 2, 2 * each * (1 - each), 0, each**2, 0]
    assert odds(marine(1, grav), tank(hp=4)).wounds == pytest.approx(expected)


def test_only_an_armed_vehicle_can_lose_a_weapon():
    penetrates = 2 / 3 * 4 / 6
    armed, unarmed = (
        {row.name: row.chance for row in odds(marine(1, LASCANNON), target).damage}
        for target in (tank(1, BOLTGUN), tank())
    )
    assert [armed[name] / penetrates for name in armed] == pytest.approx([2 / 6, 1 / 6, 1 / 6, 1 / 6, 1 / 6])
    assert (unarmed["Weapon Destroyed"], unarmed["Immobilised"]) == pytest.approx((0, penetrates / 3))


def test_fluffhammers_options_do_nothing():
    options = {"hull_points": "both", "pen_overrides": {"Boltgun": 9}, "av_by_save": {"3+": 0}}
    for attacker, target in ((marine(3), marine(3, save="3+")), (marine(3, LASCANNON), tank())):
        changed = scenario_odds(scenario(attacker, target, SEVENTH | options))
        assert changed.wounds == odds(attacker, target).wounds


def test_a_ram_a_battle_and_a_campaign_are_refused():
    ruleset, army = read_ruleset(SEVENTH), Army(name="One", units=(read_unit(unit(marine())),))
    with pytest.raises(BadInput, match="ram is not modelled"):
        odds(tank(), tank(), kind="ram", distance=6)
    with pytest.raises(BadInput, match="only a baseline"):
        open_battle((army, army), Rulebook.of(ruleset))
    with pytest.raises(BadInput, match="only a baseline"):
        open_campaign(Terms(ruleset=ruleset))

"""The built-in library is sound, reads names as lists spell them, and gives the right odds."""

from collections import Counter

import pytest

from campaigns.rosters import read_army_input
from rules.odds import scenario_odds
from rules.revisions import REVISION
from rules.rulebook import BUILT_IN_RULES
from rules.scenario import read_scenario
from rules.special.army_rules import rules_of
from rules.special.built_in import brought_by
from rules.special.checks import check_taught
from rules.special.spelling import loose_key_of
from rules.system.morale import chance_to_pass
from tests.support.game import BOLTGUN, gun, marines, model, unit

SHOOT, STRIKE = {"kind": "shoot", "range": 18}, {"kind": "strike"}
CHARGE = STRIKE | {"charged": True}


@pytest.mark.parametrize("revision", range(1, REVISION + 1))
def test_no_revision_gives_one_spelling_to_two_rules(revision):
    spellings = Counter(
        key for rule in brought_by(revision) for key in {loose_key_of(n) for n in (rule.name, *rule.also)}
    )
    assert [key for key, rules in spellings.items() if rules > 1] == []


def test_every_spelling_finds_its_own_rule():
    for rule in BUILT_IN_RULES.rules:
        assert {BUILT_IN_RULES.entry(name).name for name in (rule.name, *rule.also)} == {rule.name}


def test_grants_make_no_circle_and_stay_within_the_limit():
    check_taught(BUILT_IN_RULES.rules, BUILT_IN_RULES)


def test_every_rule_that_a_rule_names_is_known():
    effects = [effect for rule in BUILT_IN_RULES.rules for effect in rule.effects]
    whens = [effect.when for effect in effects if effect.when]
    names = {name for e in effects for name in (e.grant, e.deny)}
    names |= {name for w in whens for name in (w.weapon_has, w.weapon_lacks, w.enemy_has, w.enemy_lacks)}
    assert BUILT_IN_RULES.not_automated(names - {None}) == ()


def test_every_rule_says_what_it_does():
    assert [rule.name for rule in BUILT_IN_RULES.rules if not (rule.summary or rule.reminder)] == []


@pytest.mark.parametrize(
    ("spelling", "meant"),
    [
        ("Searchlight and Smoke Launchers", {"Searchlight", "Smoke Launchers"}),
        ("1-3x Camo Netting", {"Camo Netting"}),
        ("Camo Gear for Veterans", {"Camo Gear"}),
        ("Chapter Tactics (Ultramarines)", {"Tactical Doctrine"}),
        ("Chapter Tactics: Imperial Fists", {"Bolter Drill"}),
        ("Legiones Astartes (Night Lords)", {"Legiones Astartes", "A Talent for Murder"}),
        ("Orders: First Rank, FIRE! Second Rank, FIRE!", {"First Rank, Fire! Second Rank, Fire!"}),
        ("Doctrine: Forward Sentries", {"Snare Mines"}),
        ("5. Target Priority", {"Warlord Trait: Target Priority"}),
        ("Gun Emplacement (Details)", {"Gun Emplacement"}),
        ("Preferred Enemy (Orks)", {"Preferred Enemy"}),
        ("Psyker (Mastery Level 2)", {"Psyker"}),
        ("Hardened Armor", {"Hardened Armour"}),
    ],
)
def test_a_name_is_read_as_lists_spell_it(spelling, meant):
    assert meant <= {rule.name for rule in BUILT_IN_RULES.reachable((spelling,))}


@pytest.mark.parametrize(
    "spelling",
    [
        "Chapter Tactics (Moon Herons)",
        "Feel No Pain (4+ against fire)",
        "Rending (5+)",
        "Searchlight and Death Ray",
        "Assault on Olympus",
        "Relic: Sword of Dawn",
        "Warlord Trait: Lucky",
    ],
)
def test_an_unknown_rule_does_not_pass_for_a_known_one(spelling):
    assert BUILT_IN_RULES.status_of(spelling) == "unknown"


def wounds(attacker, target, attack=SHOOT):
    scenario = read_scenario({"attacker": attacker, "target": target, "attack": attack})
    return [round(chance, 10) for chance in scenario_odds(scenario).wounds]


@pytest.mark.parametrize(
    ("rule", "attack", "edit"),
    [
        ("Disciplined Fire", SHOOT, {"bs": 5}),
        ("Strafing Run", SHOOT, {"bs": 5}),
        ("Death Dealers", SHOOT, {}),
        ("Death Dealers", SHOOT | {"range": 12}, {"bs": 5}),
        ("Digital Lasers", STRIKE, {"a": 2}),
        ("Monster Hunter", SHOOT, {}),
        ("Preferred Enemy (Orks)", SHOOT, {}),
        ("Preferred Enemy (Infantry)", SHOOT, {"rules": ["Preferred Enemy"]}),
        ("Zealot", CHARGE, {"rules": ["Hatred"]}),
        ("Toxin Sacs", SHOOT, {}),
    ],
)
def test_an_attackers_rule_gives_the_odds_of_the_profile_that_it_stands_for(rule, attack, edit):
    assert wounds(marines(rules=[rule]), marines(), attack) == wounds(marines(**edit), marines(), attack)


@pytest.mark.parametrize(
    ("rule", "attack", "plain_attacker", "plain_attack"),
    [
        ("Inviolate Armour", SHOOT, marines(5, BOLTGUN | {"s": 3}), SHOOT),
        ("Inviolate Armour", STRIKE, marines(), STRIKE),
        ("Camo Gear", SHOOT, marines(), SHOOT | {"visual_cover": 1}),
        ("Defensive Grenades", CHARGE, marines(), STRIKE),
    ],
)
def test_a_targets_rule_weakens_the_attack(rule, attack, plain_attacker, plain_attack):
    by_rule = wounds(marines(5), marines(rules=[rule]), attack)
    assert by_rule == wounds(plain_attacker, marines(), plain_attack)


def test_a_medic_gives_the_whole_unit_feel_no_pain():
    tended = unit(model("Trooper", 4), model("Medic", rules=["Medi-pack"]))
    assert wounds(marines(), tended) == wounds(marines(), marines(rules=["Feel No Pain"]))


def test_a_weapons_rule_that_is_repeated_on_its_model_changes_no_other_weapon():
    assert wounds(marines(5, gun(), rules=["Bladestorm"]), marines()) == wounds(marines(5, gun()), marines())


def test_a_spare_die_makes_a_leadership_test_easier():
    assert (chance_to_pass(7), chance_to_pass(7, 1)) == pytest.approx((21 / 36, 174 / 216))


def test_the_sample_rosters_have_no_unknown_rule(samples):
    paths = sorted((samples / "battlescribe" / "rosters").iterdir())
    armies = [read_army_input(path.name, path.read_bytes()).army for path in paths]
    found = [rule for army in armies for rule in rules_of(army, BUILT_IN_RULES)]
    assert found
    assert [rule.name for rule in found if rule.status == "unknown"] == []


def test_a_heat_seeker_takes_away_the_save_of_a_jink():
    seeker, bikes = marines(1, gun(pen=10, rules=["Heat Seeker"])), marines(1, type="bike", i=1)
    assert wounds(seeker, bikes, SHOOT | {"jink": True}) == wounds(seeker, bikes)


def test_a_heavy_skimmer_cannot_jink():
    assert BUILT_IN_RULES.traits_of(("Skimmer",)).jink
    assert not BUILT_IN_RULES.traits_of(("Heavy", "Skimmer")).jink

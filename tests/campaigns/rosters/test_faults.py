"""Wargear lands where it belongs: a small file for each kind of fault, and others of its kind."""

import json
from pathlib import Path

import pytest

from campaigns.rosters import read_army_input
from rules.errors import BadInput
from rules.odds.exact import scenario_odds
from rules.reading import unit_data
from rules.rulebook import BUILT_IN_RULES
from rules.scenario import read_scenario

from .lists import gun, imported, leader, model, pick, roster, rule, trooper, unit, weapon

FAULTS = Path(__file__).parents[2] / "fixtures" / "faults"
BLADE = gun("Maul", "-|User|4|Melee")


def read(name):
    return read_army_input(name, (FAULTS / name).read_bytes())


def first(name):
    found = read(name).army.units[0]
    return found, found.models[0]


def hero(*parts):
    found = imported(model("Captain", leader("Captain"), *parts)).army.units[0]
    return found, found.models[0]


def gear(name, text):
    return pick(name, ("Wargear Item", name, text))


def rules_by_weapon(bearer):
    return {each.name: each.rules for each in bearer.weapons}


def sheet(*lines):
    return read_army_input("list.csv", "\n".join(lines).encode())


def test_ammunition_gives_its_rule_to_its_gun_alone():
    squad, warden = first("ammo-rule.ros")
    assert (squad.rules, rules_by_weapon(warden)) == ((), {"Boltgun": ("Shred",), "Maul": ()})


def test_ammunition_beside_a_gun_gives_its_rule_to_the_gun():
    squad, captain = hero(gun("Boltgun"), BLADE, pick("Venom Rounds", "Poisoned (2+)"))
    assert rules_by_weapon(captain) == {"Boltgun": ("Poisoned (2+)",), "Maul": ()}
    assert "Poisoned (2+)" not in squad.rules


def test_two_kinds_of_shell_are_profiles_of_one_mortar():
    assert [w.profile_of for w in first("ammo-fires-together.ros")[1].weapons] == ["Mortar", "Mortar"]


@pytest.mark.parametrize(
    "kit",
    [
        [gun("Mortar (Burst)"), gun("Mortar (Solid)", '36"|8|4|Heavy 1')],
        [gun("Frag Missile"), gun("Krak Missile", '48"|8|3|Heavy 1')],
        [pick("Siege Gun", weapon("Siege Gun"), gun("Piercing Shells", '48"|8|3|Heavy 1'))],
    ],
)
def test_modes_are_one_weapon_however_they_are_listed(kit):
    one, other = hero(*kit)[1].weapons
    assert one.profile_of == other.profile_of is not None


def test_guns_that_differ_in_their_mounts_stay_two_guns():
    kit = gun("Cannon (Hull)"), gun("Cannon (Turret)", '36"|8|4|Heavy 1')
    assert [w.profile_of for w in hero(*kit)[1].weapons] == [None, None]


def test_the_profile_that_the_selection_names_is_the_default():
    assert [w.name for w in first("two-profiles-order.ros")[1].weapons] == ["Combat Knife", "Boarding Axe"]


def test_gear_that_shares_a_weapons_selection_is_kept():
    assert first("gear-on-weapon-lost.ros")[0].rules == ("Focusing Amp",)


def test_a_relics_rules_go_to_the_weapon_or_its_bearer_as_their_text_says():
    edge, ward = rule("Keen", "Wounds from this weapon smart."), rule("Dread", "The bearer is feared.")
    squad, captain = hero(pick("Old Sword", weapon("Old Sword", "-|User|3|Melee"), edge, ward))
    assert (squad.rules, captain.weapons[0].rules) == (("Dread",), ("Keen",))


def test_one_model_has_both_claws_of_a_pair():
    carried = {tuple(w.name for w in m.weapons): m.count for m in first("claw-pair.ros")[0].models}
    assert carried == {("Boltgun", "Power Fist"): 2, ("Lightning Claw", "Lightning Claw"): 1}


def test_armour_that_only_its_text_describes_is_worn():
    abbess = first("armour-in-text.ros")[1]
    assert (abbess.av, abbess.iv) == (6, 3)


def test_a_suit_keeps_its_rules_whether_or_not_they_are_built_in():
    assert hero(pick("Terminator Armour", "Relentless", "Clanking"))[0].rules == ("Relentless", "Clanking")


def test_a_save_that_always_holds_is_kept_beside_one_that_does_not():
    units = read("always-on-save.ros").army.units
    assert [(u.models[0].iv, u.rules) for u in units] == [
        (2, ()),
        (2, ("Shooting IV (3)",)),
        (1, ("Shooting IV (2)",)),
    ]


@pytest.mark.parametrize(
    ("text", "iv", "rules"),
    [
        ("A 4+ invulnerable save in close combat.", 0, ("Melee IV (3)",)),
        ("A 6+ invulnerable save against all close combat attacks.", 0, ("Melee IV (1)",)),
        ("Improves invulnerable saves by +1 (to 3++).", 0, ("Odd Ward",)),
        ("A 4++ (more for lords, less for squires) on one facing.", 0, ("Odd Ward", "Conditional IV (3)")),
        ("6++, increased to 5+ in melee.", 1, ("Melee IV (2)",)),
        ("A 5+ invulnerable save against hits on its front armour.", 0, ("Front IV (2)",)),
        ("The bearer and his unit have a 6+ invulnerable save.", 1, ("Unit IV (1)",)),
        ("He and his unit have a 5+ invulnerable save against shooting.", 0, ("Unit Shooting IV (2)",)),
        ("If it ran, it has a 3+ invulnerable save.", 0, ("Odd Ward", "Conditional IV (4)")),
        ("A 4+ invulnerable save, but only against flamers.", 0, ("Odd Ward", "Conditional IV (3)")),
        ("Adds +1 to an invulnerable save, to a maximum of 3++.", 0, ("Odd Ward",)),
    ],
)
def test_conditional_and_unit_wide_saves_become_played_rules(text, iv, rules):
    squad, captain = hero(gear("Odd Ward", text))
    assert (captain.iv, squad.rules) == (iv, rules)
    assert set(BUILT_IN_RULES.not_automated(rules)) <= {"Odd Ward"}


def test_a_range_of_less_than_eighteen_is_eighteen():
    assert first("less-than-range.ros")[1].weapons[0].range == 18


def test_a_weapons_rule_keeps_its_accent():
    assert first("accent-in-weapon-rule.ros")[1].weapons[0].rules == ("Brûlure",)


def test_imported_krak_grenades_strike_a_tank_as_written_ones_do():
    written = json.loads((FAULTS / "grenade-vs-tank.json").read_text())
    from_roster = written | {"attacker": unit_data(first("grenade-vs-tank.ros")[0])}
    odds = [scenario_odds(read_scenario(each)) for each in (written, from_roster)]
    assert odds[0].mean_wounds == odds[1].mean_wounds > 0


def test_grenades_do_not_strike_infantry():
    with pytest.raises(BadInput, match=r"(?i)vehicle"):
        scenario_odds(read_scenario(json.loads((FAULTS / "grenade-vs-infantry.json").read_text())))


def test_names_that_are_no_rules_are_not_listed():
    knife = gun("Knife", "-|User|-|Melee, Special, Knife/Club/etc")
    squad, captain = hero(knife, pick("Captain, Legion"), pick("Power Weapon"), pick("Seeker Missile"))
    assert squad.rules == ()
    assert rules_by_weapon(captain) == {"Knife": (), "Power Weapon": (), "Seeker Missile": ()}


def test_a_medic_keeps_his_pack_and_gear_for_some_goes_to_them():
    troops = model("Veteran", trooper("Veteran"), number=4)
    kit = gear("Medi-pack", "Patches up the squad."), gear("Cloaks for Veterans", "Warm.")
    squad = imported(unit("Staff", model("Major", leader("Major")), troops, *kit)).army.units[0]
    assert squad.rules == ()
    assert [(m.count, set(m.rules)) for m in squad.models] == [
        (1, {"Character"}),
        (3, {"Cloaks"}),
        (1, {"Cloaks", "Medi-pack"}),
    ]


@pytest.mark.parametrize(
    ("text", "book", "name"),
    [
        ("The fallen may rise.", "Necrons: Codex (2011)", "Reanimation Protocols"),
        ("Roll for each unsaved Wound.", "Necrons", "Reanimation Protocols (2015)"),
        ("", "Necrons: Codex (2015)", "Reanimation Protocols (2015)"),
    ],
)
def test_reanimation_protocols_are_those_of_the_rosters_codex(text, book, name):
    written = roster(model("Warrior", trooper("Warrior"), rule("Reanimation Protocols", text)))
    army = read_army_input("", written.replace(b"<force>", f'<force catalogueName="{book}">'.encode())).army
    assert (army.units[0].rules, army.rule_texts.get(name, "")) == ((name,), text)


def test_a_sheets_independent_character_can_join():
    assert "Independent Character" in first("independent-character.csv")[0].rules


def test_a_column_headed_no_counts_models_unless_it_numbers_the_rows():
    assert first("no-column.csv")[0].size == 5
    assert sheet("No.,Unit,WS", "1,Chief,4", "2,Seer,3").army.size == 2


def test_f_s_and_r_are_armour_even_beside_a_walkers_strength():
    truck = first("front-side-rear.csv")[1]
    assert (truck.front, truck.side, truck.rear) == (12, 11, 10)
    walker = sheet("Unit,Type,WS,BS,S,F,S,R,I,A,HP", "Strider,Walker,4,4,6,12,11,10,4,2,3").army.units[0]
    assert (walker.models[0].s, walker.models[0].side) == (6, 11)


def test_a_second_table_is_named():
    result = read("weapon-table-below.csv")
    assert result.army.size == 5
    assert "Row 4 starts a second table (Weapon, Range" in result.warnings[0].text


@pytest.mark.parametrize("name", ["text-export.txt", "bbcode-export.txt"])
def test_a_list_exported_as_text_is_told_to_use_the_rosz(name):
    with pytest.raises(BadInput, match=r"use the \.rosz"):
        read(name)

"""The many ways in which catalogue authors lay out the same army."""

import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from campaigns.rosters import named_after, read_army_input
from campaigns.rosters.imported import SourceLine

from .lists import CHIMERA, gun, imported, leader, model, pick, roster, trooper, unit, weapon

RIFLES = unit("Rifles", model("Rifleman", trooper("Rifleman"), gun("Rifle", number=5), number=5, cost=25))
CHAMPION = ("Unit", "Champion", "Infantry (Character)|4|4|4|4|1|4|2|9|3+")
TANK = ("Vehicle", "Tank", "3|14|13|10|3|Tank")


def sizes(*picks, **options):
    return [(u.name, u.size) for u in imported(*picks, **options).army.units]


def hero(*parts, name="Champion"):
    result = imported(model(name, CHAMPION, *parts))
    return result.army.units[0], result.army.units[0].models[0], " ".join(map(str, result.warnings))


@pytest.mark.parametrize("version", ["1.15", "2.03"])
@pytest.mark.parametrize("joint", [b"</force><force>%b", b"<forces><force>%b</force></forces>"])
def test_forces_side_by_side_or_nested_are_one_army(version, joint):
    second = roster(CHIMERA, version=version).partition(b"<force>")[2].rpartition(b"</force>")[0]
    written = roster(RIFLES, version=version).replace(b"</force>", joint % second + b"</force>")
    assert [u.name for u in read_army_input("", written).army.units] == ["Rifles", "Chimera"]


def test_new_recruits_json_is_a_roster():
    cells = zip(
        ("WS", "BS", "S", "T", "W", "I", "A", "LD", "Save"), (4, 4, 4, 4, 1, 4, 1, 8, "3+"), strict=True
    )
    line = {"name": "Marine", "characteristics": [{"name": name, "$text": text} for name, text in cells]}
    marines = {"name": "Marine", "number": 5, "profiles": [line], "costs": [{"name": "pts", "value": 70}]}
    army = read_army_input("", json.dumps({"roster": {"forces": [{"selections": [marines]}]}}).encode()).army
    assert (army.points, army.size, army.units[0].models[0].ld) == (70, 5, 8)


def test_a_profiles_table_gives_the_type_that_its_cells_leave_out():
    beast = model("Beast", ("Monstrous Creature", "Beast", "3|3|6|6|4|2|3|7|3+|41"))
    plane = model("Plane", ("Flyer", "Plane", "Hover|2|4|11|11|10"))
    army = imported(beast, plane, version="1.14b", game="Warhammer 40,000 6th Edition").army
    assert [(u.type, u.missing_stats()) for u in army.units] == [("monstrous_creature", []), ("flyer", [])]


@pytest.mark.parametrize(
    ("name", "file", "taken"),
    [
        ("New Roster", "lists/Cadia.ros", "Cadia"),
        ("Mine", "Cadia.ros", "Mine"),
        ("New Roster", "", "New Roster"),
    ],
)
def test_a_roster_that_was_never_named_takes_its_files_name(name, file, taken):
    assert named_after(read_army_input(file, roster(RIFLES, name=name)).army, file).name == taken


def test_a_childs_number_is_the_total_over_all_its_bearers():
    guns = model(
        "Platform", ("Vehicle", "Platform", "3|11|11|11|2|Immobile"), gun("Flak", number=6), number=3
    )
    (battery,) = imported(model("Battery", guns)).army.units
    assert (battery.size, len(battery.models[0].weapons)) == (3, 2)


@pytest.mark.parametrize("kind", ["unit", "model", "upgrade"])
def test_troopers_are_their_squads_models_however_they_are_marked(kind):
    troopers = pick("Praetor", trooper("Praetor"), number=5, kind=kind)
    assert sizes(unit("Praetors", troopers, CHIMERA)) == [("Praetors", 5), ("Chimera", 1)]


def test_a_lone_model_beside_a_squad_keeps_its_own_name():
    assert sizes(unit("Headquarters", model("Major", leader("Major")), RIFLES)) == [
        ("Major", 1),
        ("Rifles", 5),
    ]


def test_a_warband_of_different_models_is_one_unit():
    band = unit("Warband", model("Acolyte", trooper("Acolyte"), number=3), model("Mystic", trooper("Mystic")))
    assert sizes(band) == [("Warband", 4)]


def test_a_veteran_listed_beside_his_sergeant_is_the_same_model():
    sergeant, veteran = (
        model("Sergeant", leader("Sergeant"), gun("Rifle")),
        pick("Veteran", leader("Veteran Sergeant")),
    )
    (squad,) = imported(unit("Squad", sergeant, veteran)).army.units
    assert [(m.name, m.count, len(m.weapons)) for m in squad.models] == [("Veteran Sergeant", 1, 1)]


PRIEST = pick("Priest", leader("Priest"))
SUIT = pick("Terminator Armour", ("Unit", "Champion (Suited)", CHAMPION[2]))


@pytest.mark.parametrize(
    ("entry", "name"),
    [
        (unit("Champion", CHAMPION, pick("Office", PRIEST)), "Priest"),
        (model("Champion", CHAMPION, SUIT, PRIEST), "Priest"),
        (unit("Champion", model("Champion", CHAMPION), PRIEST), "Priest"),
        (unit("Band", model("Champion", CHAMPION), pick("Upgrade to Priest", leader("Priest"))), "Priest"),
        (model("Champion", CHAMPION, pick("Bike", trooper("Rider", "Bike"), weapon("Gun"))), "Rider"),
        (model("Tank", TANK, pick("Ace", ("Vehicle", "Ace", "4|14|13|10|3|Tank"))), "Ace"),
    ],
)
def test_a_new_rank_suit_or_mount_is_the_same_model_wherever_it_is_listed(entry, name):
    (squad,) = imported(entry).army.units
    assert [(m.name, m.count) for m in squad.models] == [(name, 1)]


def test_a_suit_that_brings_its_own_stat_line_is_still_worn():
    assert hero(SUIT)[1].av == 8


def test_a_squadrons_tanks_stay_together_when_one_has_a_commander():
    led = unit("Battle Tank", TANK, pick("Tank Ace", ("Vehicle", "Tank Ace", "4|14|13|10|3|Tank")))
    assert sizes(unit("Battle Tank Squadron", led, unit("Battle Tank", TANK))) == [
        ("Battle Tank Squadron", 2)
    ]


def test_a_formations_heroes_are_units_whatever_it_is_called():
    court = pick("Formation: High Court", model("Duke", leader("Duke")), model("Earl", leader("Earl")))
    assert sizes(court) == [("Duke", 1), ("Earl", 1)]


def test_a_tank_named_like_a_hound_shares_its_squadrons_kit():
    tanks = (model(name, ("Vehicle", name, TANK[2])) for name in ("Firehound", "Scorcher"))
    (squadron,) = imported(unit("Squadron", *tanks, gun("Stubber", number=2))).army.units
    assert [len(m.weapons) for m in squadron.models] == [1, 1]


def test_a_hidden_profile_gives_way_to_the_one_that_is_shown():
    written = roster(model("Champion", leader("Champion"), ("Unit", "Hero", CHAMPION[2])))
    hidden = written.replace(b'<profile name="Champion"', b'<profile hidden="true" name="Champion"')
    assert read_army_input("", hidden).army.units[0].models[0].name == "Hero"


def test_a_defence_line_keeps_its_points_and_does_not_stop_the_army_fighting():
    result = imported(model("Aegis Defence Line", cost=50), RIFLES)
    assert (result.army.points, [u.name for u in result.army.units]) == (75, ["Rifles"])
    assert "Aegis Defence Line: 50 points" in result.warnings[0].text


def test_profiles_are_borrowed_from_elsewhere_in_the_roster_with_a_warning():
    result = imported(RIFLES, unit("Reserve", model("Riflemen", pick("Rifle", number=3), number=3, cost=15)))
    assert result.army.units[1].models[0].weapons == result.army.units[0].models[0].weapons
    assert result.army.units[1].missing_stats() == []
    assert [(n.unit, "elsewhere" in n.text) for n in result.warnings] == [(1, True)] * 2


def test_each_unit_keeps_its_cells_as_the_file_had_them():
    _, source = imported(CHIMERA, model("Champion", CHAMPION, gun("Axe", " - |+ 1|AP2|Melee"))).sources
    cells = (("Range", " - "), ("Strength", "+ 1"), ("AP", "AP2"), ("Type", "Melee"))
    assert source.lines[1:] == (SourceLine("Axe", "weapon", cells),)
    assert (source.lines[0].kind, source.lines[0].cells[-1]) == ("model", ("Save", "3+"))


@pytest.mark.parametrize(
    ("wargear", "stat", "value"),
    [
        (pick("Artificer Armour"), "av", 6),
        (pick("Iron Halo"), "iv", 3),
        (pick("Refractor Field"), "iv", 2),
        (gun("Hammer and Storm Shield", "-|x2|2|Melee"), "iv", 4),
        (pick("Assault Bike", weapon("Boltgun")), "t", 5),
        (pick("Mark of Nurgle"), "t", 5),
        (pick("Mark of Slaanesh"), "i", 5),
        (pick("Mark of Tzeentch", pick("Sigil of Corruption")), "iv", 4),
    ],
)
def test_wargear_that_changes_a_stat_says_so(wargear, stat, value):
    _, champion, warnings = hero(wargear)
    assert getattr(champion, stat) == value
    assert "Champion" in warnings


@pytest.mark.parametrize("wargear", ["Mark of Nurgle", "Bike"])
def test_toughness_that_the_cells_already_hold_is_not_added_again(wargear):
    line = ("Unit", "Champion", "Infantry|4|4|4|5|1|4|2|9|3+")
    assert imported(model("Champion", line, pick(wargear))).army.units[0].models[0].t == 5


def test_wargear_in_a_models_name_is_applied():
    assert hero(name="Champion with Jump Pack")[0].type == "jump_infantry"
    assert hero(name="Champion (no Jump Pack)")[0].type == "infantry"
    assert hero(name="Champion in Terminator Armour")[1].av == 8


@pytest.mark.parametrize(
    ("kit", "rule"),
    [
        (pick("Master-crafted Rifle", weapon("Rifle")), "Master-crafted"),
        (pick("Rifle", weapon("Rifle"), pick("Master-crafted", cost=5)), "Master-crafted"),
        (pick("Twin-linked Rifle", gun("Rifle")), "Twin-linked"),
        (pick("Combi-Bolter", weapon("Boltgun")), "Twin-linked"),
    ],
)
def test_a_rule_in_a_name_reaches_the_weapon(kit, rule):
    assert [w.rules for w in hero(kit)[1].weapons] == [(rule,)]


@pytest.mark.parametrize("name", ["Combat Blade", "Grenade Launcher"])
def test_kit_with_no_profile_is_never_passed_over_in_silence(name):
    assert name in hero(pick(name))[2]


CELL = st.sampled_from(
    ["", "-", "3", "0", "99", "D6", "4(5)", "2+/4++", "*", "Artillery", "Salvo 2/4", "6 / 7"]
)
NAME = st.sampled_from(
    ["Squad", "Two Drones", "Veteran", "Mark of Nurgle", "Bike", "Gun x 4", "Formation", "?", ""]
)
PROFILE = st.one_of(
    st.tuples(st.just(table), NAME, st.lists(CELL, min_size=size, max_size=size).map("|".join))
    for table, size in (("Unit", 10), ("Vehicle", 6), ("Walker", 10), ("Weapon", 4), ("Wargear Item", 1))
)


def selections(parts):
    fields = {
        "number": st.integers(1, 3),
        "cost": st.integers(0, 9),
        "kind": st.sampled_from(["unit", "model", "upgrade"]),
    }
    return st.builds(
        lambda name, inner, **rest: pick(name, *inner, **rest), NAME, st.lists(parts, max_size=4), **fields
    )


@settings(max_examples=100, derandomize=True, deadline=None)
@given(selections(st.recursive(PROFILE, selections, max_leaves=8)))
def test_any_roster_imports_and_every_point_is_in_a_unit_or_a_warning(chosen):
    result = imported(chosen)
    assert len(result.sources) == len(result.army.units)
    in_units = sum(u.points for u in result.army.units)
    assert in_units == result.army.points or any("belong to no unit" in n.text for n in result.warnings)

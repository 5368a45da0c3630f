import json
from collections import Counter
from pathlib import Path

import pytest

from campaigns.rosters import read_army_input
from rules.errors import BadInput

from .lists import (
    BORDER_PATROL,
    CHIMERA,
    VERSIONS,
    gun,
    imported,
    leader,
    model,
    pick,
    roster,
    trooper,
    unit,
    weapon,
    zipped,
)

FIXTURE = Path(__file__).parents[2] / "fixtures" / "rosters" / "border-patrol.ros"


def sizes(*picks):
    return [(u.name, u.points, u.size) for u in imported(*picks).army.units]


def only_model(*parts, line=None):
    return imported(model("Hero", line or leader("Hero", "3+"), *parts)).army.units[0].models[0]


def carried(squad):
    return Counter(w.name for m in squad.models for w in m.weapons * m.count if "Grenade" not in w.rules)


@pytest.mark.parametrize("version", VERSIONS)
def test_every_file_version_gives_the_same_army_zipped_or_not(version):
    army = read_army_input("", FIXTURE.read_bytes()).army
    written = roster(*BORDER_PATROL, version=version, name="Border Patrol")
    assert read_army_input("", written).army == read_army_input("", zipped(list=written)).army == army
    assert (army.points, army.size, army.units[1].models[0].capacity) == (250, 22, 12)
    assert [(u.name, u.points) for u in army.units[:2]] == [("First Squad", 65), ("Chimera", 65)]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_roster_saved_again_by_an_editor_is_the_same_army(encoding):
    text = roster(*BORDER_PATROL, name="Légion").decode().replace("><", ">\r\n<")
    saved = text.replace("utf-8", "utf-16").encode(encoding)
    assert read_army_input("", saved).army == imported(*BORDER_PATROL, name="Légion").army


def test_one_stat_line_on_the_squad_stands_for_all_its_troopers():
    troopers = pick("Veteran w/ Shotgun", gun("Shotgun", number=4), number=4)
    sergeant = pick("Veteran Sergeant", leader("Veteran Sergeant"))
    assert sizes(unit("Veterans", trooper("Veteran"), sergeant, troopers, pick("Veteran Tactics"))) == [
        ("Veterans", 0, 5)
    ]


@pytest.mark.parametrize("old_line", [(), (leader("Adept"),)])
def test_a_promotion_is_the_same_model(old_line):
    (squad,) = imported(unit("Coven", model("Adept", *old_line, pick("Magos", leader("Magos"))))).army.units
    assert [(m.name, m.count) for m in squad.models] == [("Magos", 1)]


@pytest.mark.parametrize("kind", ["model", "upgrade"])
def test_models_with_no_stat_line_are_kept_incomplete(kind):
    breachers = pick("Breachers", number=9, cost=90, kind=kind)
    result = imported(unit("Breacher Squad", model("Sergeant", leader("Sergeant")), breachers, CHIMERA))
    assert [u.size for u in result.army.units] == [10, 1]
    assert (1, "t") in result.army.units[0].missing_stats()
    assert any((n.unit, n.model) == (0, 1) and "no stat line" in n.text for n in result.warnings)


def test_a_platoons_squads_are_units_and_a_chapter_is_not():
    squad = unit("Rifle Squad", model("Guardsman", trooper("Guardsman"), number=5, cost=25))
    assert (
        sizes(pick("Tactics", model("Blue Chapter")), unit("Platoon", squad, squad))
        == [("Rifle Squad", 25, 5)] * 2
    )


def test_drones_stay_with_a_commander_or_a_vehicle_but_leave_a_transport():
    drones = pick("Two Gun Drones", trooper("Gun Drone"), gun("Carbine"))
    skimmer = model("Skiff", ("Vehicle", "Skiff", "3|11|10|10|2|Fast, Skimmer"), drones, cost=40)
    barge = model("Barge", ("Vehicle", "Barge", "3|12|11|10|3|Skimmer, Transport"), drones)
    result = imported(model("Commander", leader("Commander"), drones), skimmer, barge)
    units = result.army.units
    assert [(u.type, u.size) for u in units] == [
        ("infantry", 3),
        ("vehicle", 3),
        ("vehicle", 1),
        ("infantry", 2),
    ]
    assert carried(units[0]) == carried(units[1]) == {"Carbine": 2}
    assert (units[1].models[1].front, units[1].models[1].t, units[1].missing_stats()) == (7, 3, [])
    assert any((n.unit, n.model) == (1, 1) and "armour 7" in n.text for n in result.warnings)


def test_a_gun_and_its_crew_are_one_artillery_unit():
    cannon = model(
        "Cannon", ("Unit", "Cannon", "Artillery|-|-|-|7|2|-|-|-|3+"), pick("Crew", trooper("Crew"), number=2)
    )
    (battery,) = imported(unit("Battery", cannon)).army.units
    assert (battery.type, [(m.is_gun, m.count) for m in battery.models]) == (
        "artillery",
        [(True, 1), (False, 2)],
    )


def test_squad_weapons_go_to_all_and_special_weapons_to_some():
    kit = (
        pick("Standard Wargear", pick("Bolters", weapon("Boltgun"))),
        gun("Flamer", "Template|4|5|Assault 1", cost=5),
    )
    result = imported(unit("Squad", model("Marine", trooper("Marine"), number=5), *kit))
    assert [(m.count, m.weapons[0].name) for m in result.army.units[0].models] == [
        (4, "Boltgun"),
        (1, "Flamer"),
    ]
    assert len(result.warnings) == 2


@pytest.mark.parametrize(
    ("name", "copies"), [("2x Gun", 2), ("Gun x 4", 4), ("Gun Sponsons", 2), ("Two-handed Gun", 1)]
)
def test_a_count_in_a_name_is_so_many_weapons(name, copies):
    assert len(only_model(pick(name, weapon("Gun"))).weapons) == copies


def test_a_rule_that_explains_a_weapon_stays_off_the_model():
    cannon = pick("Twin-linked Cannon", weapon("Cannon", "24|6|4|Heavy 4, Rending"))
    (hero,) = imported(
        model("Hero", leader("Hero"), cannon, "Rending", "Twin-Linked", "Melta", "Fearless")
    ).army.units
    assert (hero.rules, hero.models[0].weapons[0].rules) == (("Fearless",), ("Rending", "Twin-linked"))


def test_the_main_gun_and_the_best_blade_come_first():
    launcher = pick("Launcher", weapon("Krak", "48|8|3|Heavy 1"), weapon("Frag", '48|4|6|Heavy 1, 3" Blast'))
    kit = (
        gun("Krak Grenades", "8|6|4|Assault 1"),
        gun("Knife", "-|User|-|Melee"),
        gun("Pistol", "12|4|5|Pistol"),
    )
    weapons = only_model(*kit, gun("Fist", "-|x2|2|Melee"), launcher).weapons
    assert [w.name for w in weapons] == ["Krak", "Frag", "Pistol", "Fist", "Knife", "Krak Grenades"]
    assert [w.profile_of for w in weapons[:3]] == ["Launcher", "Launcher", None]


@pytest.mark.parametrize(
    ("wargear", "av", "iv"),
    [
        (pick("Terminator Armour"), 8, 0),
        (pick("Terminator Armour", pick("Storm Shield")), 8, 4),
        (pick("Cataphractii Terminator Armour"), 9, 3),
        (pick("Charm", ("Wargear Item", "Charm", "Confers a 4+ invulnerable save.")), 5, 3),
        (pick("Charm", ("Wargear Item", "Charm", "A 4+ invulnerable save against shooting.")), 5, 0),
    ],
)
def test_wargear_that_the_save_cell_misses_is_applied(wargear, av, iv):
    hero = only_model(wargear)
    assert (hero.av, hero.iv) == (av, iv)


def test_jump_packs_change_a_squads_type():
    squad = unit("Squad", model("Marine", trooper("Marine"), number=5), pick("Jump Packs", cost=15))
    assert imported(squad).army.units[0].type == "jump_infantry"


@pytest.mark.parametrize(("mount", "fields"), [("Jump Pack", ("type",)), ("Bike", ("type", "t"))])
def test_the_guess_about_a_mount_names_what_it_changed_so_that_an_edit_settles_it(mount, fields):
    (guess,) = imported(model("Captain", leader("Captain"), pick(mount, cost=15))).warnings
    assert guess.fields == fields


@pytest.mark.parametrize(("name", "save"), [("Refractor Field", "5+"), ("Conversion Field", "4+")])
def test_a_force_field_with_no_description_is_known_by_its_name(name, save):
    assert only_model(pick(name, cost=10)).invulnerable == save


def test_another_edition_is_named_in_one_sentence():
    with pytest.raises(BadInput, match=r'for "Star War", but Fluffhammer reads .*7th edition'):
        imported(model("Marine", ("Later", "Marine", '6"|3+|3+|4|4|2|1|7|3+')), game="Star War")


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: zipped(list=roster(*BORDER_PATROL))[:-40], "cut short"),
        (lambda: roster(*BORDER_PATROL)[:-40], "cut short"),
        (lambda: zipped(one=b"a", two=b"b"), "holds 2"),
        (lambda: zipped(list=b" " * 51 * 2**20), "50 MB"),
        (lambda: b" " * 21 * 2**20, "20 MB"),
        (lambda: b'<!DOCTYPE roster [<!ENTITY a "b">]><roster>&a;</roster>', "entities"),
        (lambda: b"<roster>" + b"<a>" * 200 + b"</a>" * 200 + b"</roster>", "nested"),
        (lambda: b'<roster a="' + b"x" * 600_000 + b'"></roster>', "250,000 characters"),
        (lambda: b"<roster><!--" + b"<" * 9 + b"<aaaa" * 120_000 + b"--></roster>", "250,000 characters"),
        (lambda: zipped(list=b"Unit,Model\n" + b"a" * 21 * 2**20), "20 MB"),
        (lambda: b'{"units": [{"models": [' + b"{}," * 2000 + b"{}]}]}", "2,001 model entries"),
        (lambda: b"<roster>\n<a></roster>", "line 2"),
        (lambda: b"<roster>" + b"x" * 600_000 + b"</roster>", "250,000 characters"),
        (lambda: b"<roster>" + b'<a b="" c="" d="" e=""/>' * 160_000 + b"</roster>", "attributes"),
        (lambda: b"<html></html>", "web page"),
        (lambda: b"<catalogue/>", "not a roster"),
        (lambda: roster(model("Grot", trooper("Grot"), number=2001)), "2,000"),
        (lambda: roster(model("Grot", trooper("Grot"), number="many")), "Grot: its number"),
    ],
)
def test_a_bad_file_is_refused_with_its_cause(make, cause):
    with pytest.raises(BadInput, match=cause):
        read_army_input("list.rosz", make())


def test_convert_prints_an_army_file_that_reads_back(cli, tmp_path):
    printed = cli("convert", FIXTURE, "--json").stdout
    assert json.loads(printed)["warnings"] == ["Lieutenant: Refractor Field gives it a 5+ invulnerable save."]
    assert read_army_input("", printed.encode()).army == read_army_input("", FIXTURE.read_bytes()).army
    assert cli("convert", FIXTURE).stdout.startswith("Border Patrol: 250 points, 4 units, 22 models")
    refused = cli("convert", "-", stdin='{"name": 1,}')
    assert (refused.returncode, refused.stderr[:23]) == (2, "standard input: line 1,")


def test_real_rosters_give_their_points_models_and_weapons(samples):
    folder = samples / "battlescribe"
    for name, expected in json.loads((folder / "expected.json").read_bytes())["rosters"].items():
        army = read_army_input(name, (folder / "rosters" / name).read_bytes()).army
        assert (army.points, army.size) == (expected["total_points"], expected["total_models"])
        for squad, wanted in zip(army.units, expected["units"], strict=True):
            assert (squad.name, squad.points) == (wanted["name"], wanted["points"])
            assert (squad.size, carried(squad)) == (wanted["models"], wanted["weapons"])
            lines = Counter(
                "(none)" if m.ws is m.bs is None else m.name for m in squad.models for _ in range(m.count)
            )
            assert lines == wanted["model_profiles"]


def test_real_rosters_of_other_editions_are_refused(samples):
    for path in (samples / "battlescribe" / "refuse").iterdir():
        with pytest.raises(BadInput, match=r'is for ".*(8th|10th|V2|3rd)'):
            read_army_input(path.name, path.read_bytes())

import io
import json
import zipfile

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from campaigns.rosters import read_army_input, read_catalogue_input
from rules.core.weapons import missing_cells
from rules.errors import BadInput
from rules.reading import read_unit, read_weapon

from .catalogues import RIFLE, TANK, TROOPER, VERSIONS, Writer, dune_watch

W = Writer()


def convert(*parts, **options):
    return read_catalogue_input("", W.file(*parts, **options))


def assert_all_can_fight(data):
    for model in data["models"]:
        stats = {key: value for key, value in model.items() if key != "type"}
        assert not read_unit({"name": "Unit", "type": model["type"], "models": [stats]}).missing_stats()
    assert not any(missing_cells(read_weapon(weapon)) for weapon in data["weapons"])


@pytest.mark.parametrize("version", VERSIONS)
def test_every_version_gives_the_same_models_and_weapons(version):
    data = read_catalogue_input("", dune_watch(version)).data()
    rifle = {"name": "Dune Rifle", "type": "Rapid Fire", "range": 24, "s": 4, "pen": 2, "ap": 5}
    watchman, crawler = data["models"]
    assert (watchman["type"], watchman["t"], watchman["av"], watchman["weapons"]) == (
        "infantry",
        4,
        5,
        [rifle],
    )
    assert (crawler["type"], crawler["front"], crawler["rules"]) == ("vehicle", 12, ["Tank"])
    assert data["weapons"] == [rifle]
    assert data["warnings"] == ['Beacon (weapon) is left out: S "X" cannot be played.']


def test_a_zipped_catalogue_and_a_game_system_read_alike():
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        archive.writestr("watch.cat", dune_watch())
    plain = read_catalogue_input("", dune_watch())
    assert read_catalogue_input("", packed.getvalue()) == plain
    assert read_catalogue_input("", dune_watch(root="gameSystem")) == plain


@pytest.mark.parametrize("version", VERSIONS)
def test_a_model_comes_with_what_it_must_take_and_its_default_choice(version):
    w = Writer(version)

    def gun(name, least=0):
        return w.entry(name, w.profile(name, RIFLE), least=least)

    suit = w.entry("Terminator Armour", least=1)
    parts = (gun("Twin", 2), gun("Extra"), w.choice("Usual", gun("Rare"), gun("Usual")), suit)
    [(model, _)] = read_catalogue_input(
        "", w.file(w.entry("Elder", w.profile("Elder", TROOPER | {"Save": "2+/5++"}), *parts))
    ).models
    assert sorted(weapon.name for weapon in model.weapons) == ["Twin", "Twin", "Usual"]
    assert (model.av, model.iv) == (8, 0)


def test_a_shared_stat_line_takes_only_the_kit_that_all_its_models_have():
    guns = [W.entry(name, W.profile(name, RIFLE)) for name in ("Knife", "Rifle")]
    knife, rifle = W.link("entry Knife", 1), W.link("entry Rifle", 1)
    owners = W.entry("A", W.link("Watchman"), knife, rifle), W.entry("B", W.link("Watchman"), knife)
    [(model, _)] = convert(W.profile("Watchman", TROOPER), *guns, *owners).models
    assert [weapon.name for weapon in model.weapons] == ["Knife"]


def test_a_stated_field_outranks_a_description():
    core = W.entry("Core", W.profile("Core", {"Description": "Grants a 3+ invulnerable save."}), least=1)
    stated = convert(W.entry("A", W.profile("A", TROOPER | {"Save": "3+/5++"}), core))
    unstated = convert(W.entry("A", W.profile("A", TROOPER), core))
    assert (stated.models[0].model.iv, unstated.models[0].model.iv) == (2, 4)


def test_links_in_a_circle_or_to_another_file_lead_nowhere():
    loop = W.entry("Loop", W.link("entry Loop", 1), W.link("entry Elsewhere", 1))
    [(model, _)] = convert(W.entry("A", W.profile("A", TROOPER), W.link("entry Loop", 1)), loop).models
    assert model.weapons == ()


def test_repeats_are_merged_and_namesakes_are_not():
    armoury = convert(*(W.profile("Rifle", RIFLE | {"Strength": s}) for s in (4, 4, 5)))
    assert [weapon.s for weapon in armoury.weapons] == [4, 5]


def test_a_stat_line_with_a_gap_is_left_out_with_its_reason():
    armoury = convert(W.profile("Pod", TANK | {"HP": ""}), W.profile("Ghost", TROOPER | {"T": "-"}))
    assert not armoury.models
    assert armoury.left_out == (
        "Pod (model) is left out: HP is empty.",
        'Ghost (model) is left out: T "-" cannot be played.',
    )


def test_blank_hull_points_come_from_the_same_hull_with_a_note():
    armoury = convert(W.profile("Crawler", TANK), W.profile("Crawler (Command)", TANK | {"HP": ""}))
    assert [typed.model.hp for typed in armoury.models] == [3, 3]
    assert "HP is empty" in armoury.guesses[0]


@pytest.mark.parametrize(
    ("cells", "hp", "note"),
    [
        ({"Structure Points": 2}, 6, "three for each Structure Point"),
        ({"Type": "Medium Building, Battlements"}, 4, "medium building"),
    ],
)
def test_blank_hull_points_follow_from_structure_points_or_a_buildings_size(cells, hp, note):
    armoury = convert(W.profile("Keep", TANK | {"HP": ""} | cells))
    assert armoury.models[0].model.hp == hp
    assert note in armoury.guesses[0]


def test_a_model_that_never_fights_may_leave_its_unused_stats_blank():
    [(mine, _)] = convert(W.profile("Mine", TROOPER | {"WS": "-", "A": "", "Ld": ""})).models
    assert (mine.a, mine.ld, mine.t) == (0, 0, 4)


def test_a_type_is_read_from_an_id_that_spells_it_out():
    spelt = b"Vehicle (Super Heavy Transport)###DATA###".hex()
    [(model, _)] = convert(W.profile("Ark", TANK, spelt)).models
    assert model.rules == ("Tank", "Super-heavy", "Transport")


def test_a_weapon_that_is_thrown_or_held_gives_both_profiles():
    cells = RIFLE | {"Range": '8" / -', "Type": "Assault 1, Blast / -"}
    assert [weapon.type for weapon in convert(W.profile("Charge", cells)).weapons] == ["Assault 1", "Melee"]


def test_a_catalogue_of_wargear_alone_is_not_taken_for_another_game():
    assert "no stat lines" in convert(W.profile("Canteen", {"Description": "Holds water."})).guesses[0]


def test_a_type_that_only_the_game_system_names_is_told_from_its_fellows():
    flyers = [W.profile(f"Wing {n}", TANK | {"Type": "Flyer"}, "f") for n in range(5)]
    monster = {column: cell for column, cell in TROOPER.items() if column != "Unit Type"} | {"Pg": 12}
    armoury = convert(*flyers, W.profile("Ace", TANK | {"Type": "Character"}, "f"), W.profile("Maw", monster))
    assert [typed.type for typed in armoury.models[-2:]] == ["flyer", "monstrous_creature"]


@pytest.mark.parametrize(
    ("columns", "game", "found"),
    [
        ("M WS BS S T W A Ld Save", "?", "8th or 9th edition"),
        ("M T SV W LD OC", "?", "10th edition"),
        ("Move WS BS S T W I A Ld Save", "?", "Horus Heresy 2nd edition"),
        ("Range Strength AP Type", "28d4-bd2e-4858-ece6", "Horus Heresy 2nd edition"),
        ("Range Type S AP D", "?", "8th edition or later"),
        ("Speed Luck", "?", "a game that it does not name"),
    ],
)
def test_another_edition_is_refused_by_name(columns, game, found):
    with pytest.raises(BadInput, match=f"this catalogue is for .*{found}.*6th and 7th edition"):
        convert(W.profile("Thing", dict.fromkeys(columns.split(), 3)), game=game)


@pytest.mark.parametrize("tag", ["profile", "link"])
def test_a_catalogue_past_a_limit_is_refused(tag):
    with pytest.raises(BadInput, match=f"limit of 100,000 {tag}s"):
        convert(f"<{tag}/>" * 100_001)


def test_a_file_in_the_wrong_place_is_told_where_to_go():
    with pytest.raises(BadInput, match="load it in the armoury"):
        read_army_input("", dune_watch())
    for army in (b'<roster name="List"/>', b'{"name": "List", "units": []}'):
        with pytest.raises(BadInput, match="Add an army"):
            read_catalogue_input("", army)


def test_convert_prints_a_catalogue(cli, tmp_path):
    (tmp_path / "watch.cat").write_bytes(dune_watch())
    data = json.loads(cli("convert", tmp_path / "watch.cat", "--json").stdout)
    assert [len(data[key]) for key in data] == [2, 1, 1]
    assert list(data) == ["models", "weapons", "warnings"]
    assert cli("convert", tmp_path / "watch.cat").stdout.startswith("Dune Watch: 2 models, 1 weapon\n")


CELLS = st.text('0123456789+-/*()"Dx ,', max_size=8) | st.sampled_from(["Heavy 2", "Melee", "User", "Walker"])


@settings(max_examples=150)
@given(st.sampled_from([TROOPER, TANK, RIFLE]), st.data())
def test_any_profile_either_can_fight_or_is_listed_as_left_out(cells, data):
    changed = data.draw(st.dictionaries(st.sampled_from(list(cells)), CELLS, max_size=3))
    armoury = convert(W.profile("Thing", cells | changed))
    assert armoury.models or armoury.weapons or armoury.left_out
    assert_all_can_fight(armoury.data())


@settings(max_examples=100)
@given(st.integers(0, len(dune_watch())), st.integers(0, 40), st.binary(max_size=4))
def test_a_damaged_catalogue_is_read_or_refused(start, length, patch):
    whole = dune_watch()
    try:
        armoury = read_catalogue_input("", whole[:start] + patch + whole[start + length :])
    except BadInput:
        return
    assert_all_can_fight(armoury.data())


def test_real_catalogues_convert(samples):
    files = sorted((samples / "battlescribe" / "catalogues").iterdir())
    armouries = [read_catalogue_input(file.name, file.read_bytes()) for file in files]
    for armoury in armouries:
        assert_all_can_fight(armoury.data())
    left_out = [sentence for armoury in armouries for sentence in armoury.left_out]
    models, weapons = sum(len(a.models) for a in armouries), sum(len(a.weapons) for a in armouries)
    # The samples' gaps are mostly scenery, whose armour cells are blank.
    assert models / (models + sum("(model)" in sentence for sentence in left_out)) > 0.96
    assert weapons / (weapons + sum("(weapon)" in sentence for sentence in left_out)) > 0.97

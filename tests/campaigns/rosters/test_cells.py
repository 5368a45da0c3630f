import pytest
from hypothesis import given
from hypothesis import strategies as st

from campaigns.rosters.cells import read_range, read_saves, read_stat, read_strength
from campaigns.rosters.stat_lines import read_stat_line, read_unit_type
from campaigns.rosters.weapon_lines import read_firing_type, read_weapon_line
from rules.core.profiles import Unit
from rules.reading import read_unit, read_weapon, unit_data, weapon_data

PIECES = [
    *'0123456789+-/*"(), xXD',
    "User",
    "Heavy ",
    "Salvo ",
    "Melee",
    "Bomb",
    "Template",
    "++",
    "Artillery",
    "D6",
]
cell = st.one_of(st.text(max_size=12), st.lists(st.sampled_from(PIECES), max_size=6).map("".join))


def cells(*headings):
    return st.fixed_dictionaries(dict.fromkeys(headings, cell))


@pytest.mark.parametrize(
    ("read", "written", "value", "doubted"),
    [
        (read_saves, "3+ / 4++", ("3+", "4+"), False),
        (read_saves, "4++", ("-", "4+"), False),
        (read_saves, "2+/5+", ("2+", "5+"), False),
        (read_saves, "2+/4-5++", ("2+", "5+"), True),
        (read_stat, "8/5", 8, True),
        (read_stat, "", None, True),
        (read_range, '12" - 48"', (48, 12), False),
        (read_range, "Hellstorm", ("Template", 0), True),
        (read_strength, "+ 2", "+2", False),
        (read_strength, "X2 (Max 10)", "x2", False),
        (read_firing_type, 'Ordinance 1, 5" Blast', ("Ordnance 1", ("Large Blast",)), False),
        (read_firing_type, "Poison 2+, Salvo 2/4", ("Salvo 2/4", ("Poisoned (2+)",)), False),
        (
            read_unit_type,
            "Jet Pack Monsterous Creature (ch)",
            ("jet_pack_monstrous_creature", ("Character",), None),
            False,
        ),
    ],
)
def test_a_cell_is_read_as_people_write_it(read, written, value, doubted):
    assert (read(written).value, bool(read(written).doubt)) == (value, doubted)


def test_cells_with_choices_are_profiles_of_one_weapon():
    line = read_weapon_line(
        "Combi",
        {
            "range": '24" (Bolter)/ 12" (Melta)',
            "s": "4 / 8",
            "ap": "5/1",
            "type": "Rapid Fire / Assault 1, Melta",
        },
    )
    assert [(w.name, w.type, w.s, w.pen) for w in line.weapons] == [
        ("Combi (Bolter)", "Rapid Fire", 4, 2),
        ("Combi (Melta)", "Assault 1", 8, 6),
    ]


@given(cell, cells("range", "s", "ap", "type"))
def test_any_weapon_cells_give_weapons_that_an_army_file_can_hold(name, written):
    for weapon in read_weapon_line(name, written).weapons:
        assert read_weapon(weapon_data(weapon)) == weapon


@given(
    cell,
    cells("type", "ws", "bs", "s", "i", "a"),
    cells("t", "w", "ld", "save") | cells("front", "side", "rear", "hp"),
)
def test_any_stat_cells_give_a_model_that_an_army_file_can_hold_and_explain_each_gap(name, some, others):
    line = read_stat_line(name, some | others)
    unit = Unit(name="Unit", type=line.type, models=(line.model,))
    assert read_unit(unit_data(unit)) == unit
    assert len(line.doubts) >= len(unit.missing_stats())

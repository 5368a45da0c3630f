"""Imports keep psykers' levels and powers."""

import pytest

from campaigns.rosters import read_army_input
from rules.attack.firing import guns_of
from rules.battle.psykers import mastery_level, powers_of
from rules.battle.table import Table
from rules.core.shapes import plain
from tests.campaigns.rosters.lists import VERSIONS, gun, imported, leader, model, pick, trooper, unit
from tests.support.game import Game, marines

PISTOL = gun("Bolt Pistol", '12"|4|5|Pistol')


def power(name, cost=1):
    return ("Psychic Power", name, f'{cost}|Blessing|12"|It helps.')


def attack(name, cells):
    return ("Psychic Power (Attack)", name, cells)


def as_played(result):
    """The first unit's level, its powers with their costs, and its guns."""
    table = Table(Game(plain(result.army.units[0]), marines()).battle)
    first = table.unit("a1")
    guns = {gun.weapon.name for figure in first.living for gun in guns_of(figure)}
    return mastery_level(table, first), {one.name: one.cost for one in powers_of(table, first)}, guns


@pytest.mark.parametrize("version", VERSIONS)
def test_a_roster_keeps_its_psykers_level_and_every_kind_of_power(version):
    librarian = model(
        "Librarian",
        leader("Librarian"),
        PISTOL,
        gun("Force Sword", "-|User|3|Melee, Force"),
        pick("Upgrade", ("Psyker", "Librarian (Psyker)", "2|Biomancy"), cost=25),
        pick("2 - Enfeeble", power("2 - Enfeeble")),
        pick(
            "Biomancy",
            attack("(Primaris) Smite", '1|Witchfire|18"|4|2|Assault 4|'),
            attack("3. Doombolt", '2|Beam|18"|8|1|Assault 1|'),
            power("Boon of Mutation", 3),
        ),
        gun("Frazzle", "24|6|3|Primaris Power, Witchfire, Warp Charge 1, Assault 1"),
    )
    result = imported(librarian, version=version)
    powers = {"Enfeeble": 1, "Smite": 1, "Doombolt": 2, "Boon of Mutation": 3, "Frazzle": 1, "Force": 1}
    assert as_played(result) == (2, powers, {"Bolt Pistol"})
    assert "It helps." in result.army.rule_texts["Boon of Mutation (Warp Charge 3)"]


@pytest.mark.parametrize(
    ("parts", "level"),
    [
        (["Psyker"], 1),
        (["Psyker", pick("Psyker Mastery Level 2", cost=25)], 2),
        ([pick("Psyker Level 2", ("Psyker", "Seer (Psyker)", "2|"))], 2),
        ([("Psyker", "Seer", "3|Divination")], 3),
        (["Psyker (Mastery Level 1)", pick("Additional Mastery Level", number=2, cost=50)], 3),
    ],
)
def test_a_level_is_found_wherever_a_catalogue_puts_it(parts, level):
    assert as_played(imported(model("Seer", leader("Seer"), PISTOL, *parts)))[0] == level


def test_a_brotherhood_is_one_psyker_and_a_squads_sorcerer_is_one_model():
    choir = unit("Choir", "Brotherhood of Psykers", model("Singer", trooper("Singer"), number=5))
    sorcerer = model("Sorcerer", leader("Sorcerer"), ("Psyker", "Sorcerer", "2|"))
    guard = unit("Guard", model("Rubric", trooper("Rubric"), number=4), sorcerer)
    assert [as_played(imported(one))[0] for one in (choir, guard)] == [1, 2]


def test_a_spreadsheet_names_them_among_its_rules():
    sheet = (
        "Unit,Model,WS,BS,S,T,W,I,A,Ld,Save,Rules\n"
        'Seer,Seer,5,5,3,3,3,5,1,10,4+,"Psyker (Mastery Level 3), Guide, Doom (Warp Charge 2)"\n'
    )
    assert as_played(read_army_input("list.csv", sheet.encode()))[:2] == (3, {"Guide": 1, "Doom": 2})

"""An edit settles the guesses about what it changed, whatever their words."""

import pytest
from msgspec.structs import replace

from campaigns.services.armies import armies, army_units

ROSTER = b"""<roster name="Patrol"><forces><force><selections>
<selection name="Warden" type="model" number="1"><profiles>
  <profile name="Warden" profileTypeName="Unit"><characteristics>%s</characteristics></profile>
  <profile name="Pike gun" profileTypeName="Weapon"><characteristics>%s</characteristics></profile>
</profiles></selection></selections></force></forces></roster>"""
STATS = {"Unit Type": "Oddity", "BS": "4?", "Save": "3+ or so", "Ld": 8} | dict.fromkeys(["WS", *"STWIA"], 3)
GUN = {"Range": 24, "Strength": "4*", "AP": 5, "Type": "Assault 1"}
SHEET = b"""Unit,WS,BS,S,T,W,I,A,Ld,Save,Weapon,Weapon type,Weapon S,AP
Warden,3,3,3,3,1,3,1,8,3+,Pike,Melee,2,5
"""


def cells(values):
    return "".join(f'<characteristic name="{k}" value="{v}"/>' for k, v in values.items()).encode()


def with_model(unit, **changes):
    return replace(unit, models=(replace(unit.models[0], **changes),))


def rearmed(unit):
    return with_model(unit, weapons=(replace(unit.models[0].weapons[0], s=7),))


def retyped(unit):
    return replace(unit, type="beast")


def settled_by(edit, user, filename, data):
    army = armies.upload(user, filename, data)
    row = army.units.get()
    left = army_units.replace(user, army.pk, row.pk, edit(row.profile())).warnings
    return [guess["text"] for guess in row.warnings if guess not in left]


@pytest.mark.parametrize(
    ("edit", "settled"),
    [
        (lambda unit: with_model(unit, bs=5), ['Warden: BS "4?" is read as 4.']),
        (lambda unit: with_model(unit, save=None, av=1), ['Warden: Save "3+ or so" is read as 3+.']),
        (retyped, ['Warden: Unit Type "Oddity" is read as infantry.']),
        (rearmed, ['Warden: Pike gun: Strength "4*" is read as 4.']),
        (lambda unit: with_model(unit, s=5), []),
    ],
)
def test_an_edit_settles_only_the_rosters_guess_about_that_field(alice, edit, settled):
    assert settled_by(edit, alice, "patrol.ros", ROSTER % (cells(STATS), cells(GUN))) == settled


@pytest.mark.parametrize(
    ("edit", "words"), [(retyped, "gives no unit type"), (rearmed, "read as Strength 2")]
)
def test_an_edit_settles_only_the_spreadsheets_guess_about_that_cell(alice, edit, words):
    (settled,) = settled_by(edit, alice, "patrol.csv", SHEET)
    assert words in settled

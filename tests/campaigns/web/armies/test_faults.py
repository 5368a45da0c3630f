"""What a player is told of an army that is wrong."""

import csv
import io
import json

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from campaigns.narration.faults import fault_in_words
from campaigns.rosters import read_army_input
from campaigns.rosters.exports import template, write
from campaigns.rosters.spreadsheets.writing import csv_bytes
from campaigns.services.armies import armies, army_units
from campaigns.services.campaigns import founding, members
from fluffhammer.cli import main
from rules.core.traits import NO_TRAITS
from rules.errors import MAX_FAULTS, BadInput, Impossible
from rules.reading import read_army
from rules.scenario import read_scenario
from rules.special.words import TRAITS
from tests.support.campaigns import club

STATS = {"ws": 4, "bs": 4, "s": 4, "t": 4, "w": 1, "i": 4, "a": 1, "ld": 8, "av": 5}
GUN = {"name": "Boltgun", "type": "Rapid Fire", "range": 24, "s": 4}
HEAD = "Unit,Unit type,Model,WS,BS,Save,AV,Weapon,Weapon type,Pen,AP\n"
SHEET = (
    HEAD + "Tacticals,Infantry,Marine,44,x,4+,5,Boltgun,Quick,0,2\n,,,,,,,,Pistol,,\nOrks,Fungus,Boy,4,2\n"
)


def unit(points=None, **model):
    marine = {"name": "Marine", **STATS, "weapons": [GUN]} | model
    return {"name": "Tacticals", "type": "infantry", "points": points, "models": [marine]}


FAULTY = {
    "name": "A",
    "units": [unit(bs=77, t="x", wz=1), unit(weapons=[GUN | {"type": "Quick", "s": "?!"}])],
}


def faults_of(text):
    with pytest.raises(BadInput) as caught:
        read_army_input("list", text.encode())
    return caught.value.faults


@pytest.fixture
def owner(client, alice):
    client.force_login(alice)
    return client


def test_any_example_in_the_template_can_be_typed_over():
    headings, *rows = csv.reader(io.StringIO(write(template(), "csv").decode("utf-8-sig")))
    typed = {"AV": "1", "IV": "1", "Pen": "7", "Save": "6+", "Invulnerable": "6+", "AP": "6"}
    rows = [
        [cell and typed.get(head, cell) for head, cell in zip(headings, row, strict=True)] for row in rows
    ]
    first = read_army_input("", csv_bytes([headings, *rows])).army.units[0].models[0]
    assert (first.av, first.weapons[0].pen) == (1, 7)


def test_every_bad_cell_of_a_sheet_is_reported_once():
    assert [fault.field for fault in faults_of(SHEET)] == [
        "row 2, column D (WS)",
        "row 2, column E (BS)",
        "row 2, column G (AV)",
        "row 2, column I (Weapon type)",
        "row 2, column J (Pen)",
        "row 3, column H (Weapon)",
        "row 4, column B (Unit type)",
    ]


def test_a_list_of_faults_stops_at_its_limit_and_says_so():
    faults = faults_of(HEAD + "".join(f"Unit {n},Infantry,Boy,x\n" for n in range(300)))
    assert len(faults) == MAX_FAULTS + 1
    assert "more faults" in faults[-1].message


def test_the_page_names_each_fault_by_unit_model_and_stat(owner):
    page = owner.post("/armies/new/", {"file": SimpleUploadedFile("a.json", json.dumps(FAULTY).encode())})
    for place in ("BS", "Toughness", "wz", "Boltgun, type", "Boltgun, Strength"):
        assert f"<li>Tacticals, Marine, {place}" in page.text
    assert "models[0]" not in page.text


def test_the_api_lists_each_fault_and_keeps_the_first_in_its_old_fields(api, alice):
    error = api(alice).post("/api/v1/armies/", FAULTY).json()
    assert error["errors"][0] == {"field": error["field"], "detail": error["detail"]}
    assert [one["field"] for one in error["errors"]] == [
        *(f"units[0].models[0].{key}" for key in ("bs", "t", "wz")),
        *(f"units[1].models[0].weapons[0].{key}" for key in ("type", "s")),
    ]


def test_convert_prints_a_line_for_each_fault(tmp_path, capsys):
    (path := tmp_path / "list.csv").write_text(SHEET)
    assert main(["convert", str(path)]) == 2
    assert capsys.readouterr().err.splitlines() == [f"{path}: {fault}" for fault in faults_of(SHEET)]


def test_a_gap_in_a_scenario_keeps_its_path_and_is_told_in_words():
    with pytest.raises(BadInput) as caught:
        read_scenario({"attacker": unit(), "target": unit(t=None), "attack": {"kind": "shoot", "range": 12}})
    assert caught.value.field == "target.models[0].t"
    assert fault_in_words(caught.value).startswith("Tacticals, Marine, Toughness is missing")


@pytest.mark.parametrize(("total", "costs"), [(100, [600]), (-5, [600]), (None, [600, -500])])
def test_a_total_that_is_too_low_is_flagged_and_does_not_pass_a_limit(owner, api, alice, bob, total, costs):
    army = armies.create(alice, read_army({"name": "A", "points": total, "units": list(map(unit, costs))}))
    warning = "a campaign counts this army as 600"
    assert warning in owner.get(f"/armies/{army.pk}/").text
    [flag] = api(alice).get(f"/api/v1/armies/{army.pk}/").json()["warnings"]
    assert warning in flag["text"]
    campaign = club(bob, alice)
    founding.change(bob, campaign.id, {"points_limit": 500})
    with pytest.raises(Impossible, match="600 points"):
        members.enrol(alice, campaign.id, army.pk)


def test_deleting_a_unit_never_takes_the_total_below_nothing(alice):
    army = armies.create(alice, read_army({"name": "A", "points": 100, "units": [unit(140)]}))
    army_units.delete(alice, army.pk, army.units.get().pk)
    army = armies.get(alice, army.pk)
    assert (army.total_points, army.warning_count) == (0, 0)


def test_every_trait_has_words_with_a_place_for_any_number():
    assert {name: "…" in words for name, words in TRAITS.items()} == {
        name: not isinstance(getattr(NO_TRAITS, name), bool) for name in NO_TRAITS.__struct_fields__
    }

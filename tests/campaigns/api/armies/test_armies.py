import json

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from campaigns.rosters.starters import STARTERS
from campaigns.services.armies import armies
from rules.reading import army_data

SLUG, STARTER = next(iter(STARTERS.items()))
URL = "/api/v1/armies/"


def test_an_army_file_is_added_listed_renamed_and_deleted(api, alice):
    client, data = api(alice), army_data(STARTER) | {"points": 999.5}
    added = client.post(URL, data)
    assert added.status_code == 201
    url = f"{URL}{added.json()['id']}/"
    assert client.get(f"{url}export/json/").json() == data
    renamed = client.patch(url, {"name": "Renamed"}).json()
    assert {key for key, value in added.json().items() if renamed[key] != value} == {"name", "revision"}
    assert [(a["name"], a["points"], a["model_count"]) for a in client.get(URL).json()] == [
        ("Renamed", 999.5, STARTER.size)
    ]
    assert client.delete(url).status_code == 204
    assert client.get(url).status_code == 404


def test_a_file_is_uploaded_as_a_form(api, alice):
    file = SimpleUploadedFile("list.json", json.dumps(army_data(STARTER)).encode())
    assert api(alice).post(URL, {"file": file}, format="multipart").json()["name"] == STARTER.name
    assert api(alice).post(URL, {"other": "x"}, format="multipart").json()["field"] == "file"


def typed_unit():
    """As a person or a script writes it, and not as we export it."""
    mortar = {"name": "Mortar", "type": "Heavy 1, Blast", "range": "12-48", "s": 4.0, "ap": "6"}
    stats = dict.fromkeys(("WS", "bs", "s", "t", "w", "i", "a", "ld"), 3)
    model = {"name": "Crew", **stats, "save": 5, "invulnerable": "4++", "iv": None, "weapons": [mortar]}
    return {"name": "Team", "type": "Jump Infantry", "rules": None, "models": [model]}


def test_an_army_file_means_the_same_posted_as_uploaded(api, alice):
    client, data = api(alice), {"name": "Typed", "units": [typed_unit()]}
    file = SimpleUploadedFile("list.json", json.dumps(data).encode())
    (unit,) = client.post(URL, {"file": file}, format="multipart").json()["units"]
    assert (unit["models"][0]["iv"], unit["models"][0]["weapons"][0]["min_range"]) == (3, 12)
    posted = client.post(URL, data).json()
    assert posted["units"] == [unit]
    url = f"{URL}{posted['id']}/"
    assert client.put(url, data).json()["units"] == [unit]
    assert client.post(f"{url}units/", typed_unit()).json()["units"] == [unit, unit]


def test_a_unit_of_an_army_file_goes_into_a_scenario_as_it_is(api, alice):
    client, attack = api(alice), {"kind": "shoot", "range": 24, "under_marker": 2.0}
    (clean,) = client.post(URL, {"name": "Typed", "units": [typed_unit()]}).json()["units"]
    typed, tidy = (
        client.post("/api/v1/odds/", {"attacker": unit, "target": unit, "attack": attack}).json()
        for unit in (typed_unit(), clean)
    )
    assert typed == tidy
    assert typed["mean_wounds"] > 0


@pytest.mark.parametrize(
    ("inches", "cause"),
    [("24.5", "got a fraction"), ('"far"', "use a whole number, Template")],
)
def test_a_bad_number_is_refused_with_its_cause(api, alice, inches, cause):
    body = json.dumps({"name": "Typed", "units": [typed_unit()]}).replace('"12-48"', inches)
    answer = api(alice).post(URL, body, content_type="application/json")
    assert answer.status_code == 400
    assert cause in answer.json()["detail"]


def test_a_malformed_army_names_the_field_and_stores_nothing(api, alice):
    data = army_data(STARTER)
    data["units"][1]["type"] = "dragon"
    answer = api(alice).post(URL, data)
    assert (answer.status_code, answer.json()["field"]) == (400, "units[1].type")
    assert not armies.owned_by(alice)


def test_starters_are_listed_and_taken(api, alice):
    assert [starter["slug"] for starter in api(alice).get("/api/v1/starters/").json()] == list(STARTERS)
    assert api(alice).post(f"/api/v1/starters/{SLUG}/").json()["units"] == army_data(STARTER)["units"]
    assert api(alice).post("/api/v1/starters/nobody/").status_code == 404


@pytest.mark.parametrize(
    ("method", "tail"), [("get", ""), ("patch", ""), ("delete", ""), ("get", "export/json/")]
)
def test_nobody_else_sees_or_changes_an_army(api, alice, bob, method, tail):
    army = armies.from_starter(alice, SLUG)
    answers = [getattr(api(user), method)(f"{URL}{army.pk}/{tail}", {"name": "Mine"}) for user in (None, bob)]
    assert [answer.status_code for answer in answers] == [401, 404]
    assert api(bob).get(URL).json() == []
    assert armies.get(alice, army.pk).name == STARTER.name

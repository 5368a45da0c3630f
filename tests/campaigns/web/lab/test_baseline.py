import json

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

from campaigns.rosters.starters import STARTERS
from campaigns.services.armies import armies
from campaigns.services.lab import house_rules, rulesets
from rules.reading import read_ruleset
from rules.system.baseline import BASELINE_NOTE
from tests.campaigns.web.lab.test_rulesets import shown
from tests.support.battles import client_of
from tests.support.jobs import FIREFIGHT, VOLLEY, finish_all

FIRST, SECOND = list(STARTERS)[:2]
LINK = '/rules/#stock-7th-edition"'
REFUSAL = "Stock 7th edition is only a baseline for the lab"
MATRIX = {"kind": "matrix", "attackers": FIRST, "targets": SECOND}
STUDIES = [
    {"kind": "attack", **VOLLEY},
    {"kind": "fight", **FIREFIGHT, "trials": 50},
    {"kind": "sweep", "scenario": VOLLEY, "vary": [{"what": "av", "values": [3, 5]}]},
    {"kind": "armies", "army_a": FIRST, "army_b": SECOND, "trials": 10, "rounds": 1},
    MATRIX,
]


@pytest.fixture
def stock(alice):
    return rulesets.create(alice, "Old school", read_ruleset({"system": "7th", "evasion": "off"}))


@pytest.mark.parametrize("inputs", STUDIES, ids=lambda inputs: inputs["kind"])
def test_every_study_takes_the_baseline_by_its_key_and_says_so_once(api, alice, inputs):
    url = api(alice).post("/api/v1/studies/", inputs | {"ruleset": "7th"})["Location"]
    finish_all()
    study = api(alice).get(url).json()
    assert (study["status"], study["rules"]) == ("done", ["Stock 7th edition"])
    assert BASELINE_NOTE in study["result"]["notes"]
    assert client_of(alice).get(reverse("study", args=[study["id"]])).text.count(LINK) == 1


def test_the_calculator_compares_and_simulates_with_the_baseline(alice):
    client, tank = client_of(alice), {"attacker": f"{FIRST}.0", "target": f"{SECOND}.0"}
    assert LINK not in client.get("/lab/", tank).text
    assert LINK in client.get("/lab/", tank | {"ruleset": "7th"}).text
    assert LINK in client.post("/lab/", tank | {"against": "7th", "compare": ""}, follow=True).text
    url = client.post("/lab/", tank | {"ruleset": "7th", "simulate": "", "trials": 10})["Location"]
    finish_all()
    assert LINK in client.get(url).text
    assert 'id="stock-7th-edition"' in client.get("/rules/").text


def test_a_baseline_file_survives_upload_editing_and_download(alice):
    client, file = client_of(alice), SimpleUploadedFile("old.json", b'{"system": "7th", "evasion": "off"}')
    page = client.post(reverse("rulesets"), {"file": file}, follow=True).text
    assert "Game system" in page
    assert "do nothing in stock 7th edition: evasion" in page
    assert "Start a battle" not in page
    saved = rulesets.owned_by(alice).get()
    url = reverse("ruleset-edit", args=[saved.pk])
    client.post(url, shown(client.get(url)) | {"distances-move": 7})
    ruleset = json.loads(client.get(reverse("ruleset-download", args=[saved.pk])).content)["ruleset"]
    assert (ruleset["system"], ruleset["distances"]["move"]) == ("7th", 7)


def test_only_the_lab_offers_a_baseline(alice, stock):
    client = client_of(alice)
    for url, offered in (("/lab/", True), (reverse("battle-new"), False), (reverse("campaign-new"), False)):
        page = client.get(url, {"ruleset": stock.key}).text
        assert ("Old school" in page, 'value="7th"' in page) == (offered, offered)
    rulesets.save(alice, stock.saved_id, "Old school", read_ruleset({}))
    assert "Old school v2" in dict(rulesets.menu(alice)).values()


def test_battles_and_campaigns_refuse_a_baseline(api, alice, stock):
    army = armies.from_starter(alice, FIRST).pk
    for key in ("7th", stock.key):
        for name in ("battle-new", "campaign-new"):
            assert REFUSAL in client_of(alice).post(reverse(name), {"ruleset": key}).text
        assert REFUSAL in api(alice).post("/api/v1/battles/", {"armies": [army, army], "ruleset": key}).text
        assert REFUSAL in api(alice).post("/api/v1/campaigns/", {"name": "League", "ruleset": key}).text


def test_a_house_rule_is_not_passed_off_as_a_rule_of_the_baseline():
    found = house_rules.changes(read_ruleset({"evasion": "off"}), rulesets.BASELINE.ruleset)
    assert [(one.before, one.after) for one in found] == [
        ("Fluffhammer", "Stock 7th edition"),
        ("Off", "Does not apply"),
    ]


def test_a_comparison_goes_from_the_baseline_and_says_so(api, alice):
    inputs = {
        "kind": "compare",
        "study": {"kind": "attack", **VOLLEY},
        "before": "7th",
        "after": {"evasion": "off"},
    }
    url = api(alice).post("/api/v1/studies/", inputs)["Location"]
    finish_all()
    study = api(alice).get(url).json()
    assert (study["status"], study["differences"][0]["field"]) == ("done", "system")
    assert LINK in client_of(alice).get(reverse("study", args=[study["id"]])).text

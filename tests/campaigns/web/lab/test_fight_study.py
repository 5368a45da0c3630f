import json

import pytest
from django.urls import reverse

from campaigns.models.job import Job
from campaigns.rosters.starters import STARTERS
from rules.lab.fight import UnitFight
from rules.lab.figures import result_of
from tests.support.jobs import SIDES, finish_all, in_process

MELEE = SIDES | {"attack": {"kind": "melee", "rounds": 2, "charged": True}}
STUDY = MELEE | {"kind": "fight", "trials": 5000, "seed": 4}
FORM = {
    "attacker": "ashen-wardens.0",
    "target": "marrow-reach-compact.0",
    "fight": "melee",
    "rounds": 2,
    "charged": "on",
    "trials": 5000,
    "seed": 4,
}
TANK = next(
    f"ashen-wardens.{n}" for n, u in enumerate(STARTERS["ashen-wardens"].units) if u.type == "vehicle"
)


@pytest.fixture
def ask(client, alice):
    client.force_login(alice)
    return lambda **changes: client.post(reverse("study-new", args=["fight"]), FORM | changes)


def test_a_fights_figures_are_its_simulations():
    figures = {f["labels"][0]: f for f in result_of(UnitFight(STUDY))["figures"]}
    result = in_process(MELEE, 5000, 4)
    assert figures["Target fled and got away"]["value"] == result["target_fled"]
    last = figures["Target's survivors after round 2"]
    assert last["interval"] == result["intervals"]["survivors"]["target"][1]


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        ({"range": "far"}, "Flight and pursuit"),
        ({"fight": "firefight", "range": 18}, "each turn was picked at random"),
        ({"fight": "firefight", "range": 18, "protective_cover": 3}, "Protective cover</th>"),
        ({"target": TANK, "trials": 20}, "ends after one round"),
    ],
)
def test_the_form_leads_to_a_chart_of_survivors(ask, client, changes, words):
    url = ask(**changes)["Location"]
    finish_all()
    text = client.get(url).text
    assert all(part in text for part in (words, "Models left, on average", "95% interval"))


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        ({"attacker": TANK}, "cannot charge"),
        ({"fight": "firefight"}, "A firefight needs a range."),
        ({"fight": "firefight", "range": 9, "target": TANK, "gone_to_ground": "on"}, "No vehicle, walker"),
        ({"target": TANK, "trials": 10**8}, "past the limit"),
    ],
)
def test_a_fight_that_cannot_be_run_says_why(ask, changes, words):
    response = ask(**changes)
    assert (response.status_code, words in response.text, Job.objects.count()) == (400, True, 0)


def test_the_api_simulates_a_melee_but_gives_it_no_odds(api, client, alice):
    started = api(alice).post("/api/v1/simulations/", {"scenario": MELEE, "trials": 5000, "seed": 4})
    study = api(alice).post("/api/v1/studies/", STUDY)
    finish_all()
    result = api(alice).get(started["Location"]).json()["result"]
    assert result == in_process(MELEE, 5000, 4)
    assert api(alice).get(study["Location"]).json()["result"]["survivors"] == result["survivors"]
    client.force_login(alice)
    assert "After round" in client.get(reverse("simulation", args=[started.json()["id"]])).text
    assert api(alice).post("/api/v1/odds/", MELEE).json()["field"] == "attack.kind"


def test_the_command_simulates_a_melee(cli, tmp_path):
    path = tmp_path / "melee.json"
    path.write_text(json.dumps(MELEE))
    out = cli("simulate", str(path), "--trials", "1000").stdout
    assert all(words in out for words in ("in a melee with", "Target fled and got away", "After round"))

import pytest
from msgspec.structs import replace

from campaigns.models.job import Job
from campaigns.rosters.starters import STARTERS
from campaigns.services.armies import armies
from campaigns.web.charts.plots import percent
from tests.support.jobs import finish_all

NEW = "/lab/studies/new/armies/"
ASKED = {
    "army_a": "ashen-wardens",
    "army_b": "marrow-reach-compact",
    "policy": "weakest",
    "first": "army_b",
    "range": 17.5,
    "rounds": 2,
    "visual_cover": 0,
    "protective_cover": 2,
    "under_marker": 2,
    "trials": 12,
    "seed": 3,
}


@pytest.fixture
def lab(client, alice):
    client.force_login(alice)
    return client


def test_the_page_and_the_api_give_the_same_fight(lab, api, alice):
    assert "no objectives" in lab.get(NEW).text
    address = lab.post(NEW, ASKED | {"no_morale": "on"}).url
    from_page = Job.objects.get().pk
    started = api(alice).post("/api/v1/studies/", ASKED | {"kind": "armies", "morale": False})
    finish_all()
    first, second = (
        api(alice).get(f"/api/v1/studies/{key}/").json()["result"]
        for key in (from_page, started.json()["id"])
    )
    assert first == second
    text = lab.get(address).text
    for words in ("no movement or objectives", "Points left, on average", "Leman Russ Squadron"):
        assert words in text
    assert "at 18&quot;; targeting: finish the weakest; first turn: Marrow Reach Compact" in text
    ahead = next(figure for figure in first["figures"] if figure["measure"] == "Chance to end ahead")
    assert f"<strong>{percent(ahead['value'])}</strong>" in text


def test_an_army_with_no_points_may_fight_itself_and_its_name_stays_text(lab, alice):
    unit = replace(STARTERS["ashen-wardens"].units[0], points=None)
    army = armies.create(alice, replace(STARTERS["ashen-wardens"], name="<i>Us</i>", units=(unit, unit)))
    address = lab.post(NEW, ASKED | {"army_a": army.pk, "army_b": army.pk, "trials": 1}).url
    finish_all()
    text = lab.get(address).text
    assert "Wounds left, on average" in text
    assert "&lt;i&gt;Us&lt;/i&gt; (2)" in text
    assert "<i>Us" not in text


def test_a_ruleset_compared_with_itself_changes_no_figure(api, alice):
    study = {"kind": "compare", "study": ASKED | {"kind": "armies"}, "before": {}, "after": {}}
    key = api(alice).post("/api/v1/studies/", study).json()["id"]
    finish_all()
    figures = api(alice).get(f"/api/v1/studies/{key}/").json()["result"]["figures"]
    assert {figure["value"] for figure in figures} == {0}


def test_a_refusal_names_its_cause_and_starts_nothing(lab, alice, bob):
    for change, words in (
        ({"trials": 1_000_000, "rounds": 100}, "Trials is past the limit of"),
        ({"army_a": armies.blank(alice, "Empty").pk}, "Army A has no unit"),
        ({"army_b": armies.from_starter(bob, "ashen-wardens").pk}, "not in your armies"),
    ):
        answer = lab.post(NEW, ASKED | change)
        assert answer.status_code == 400
        assert words in answer.text
    assert not Job.objects.exists()

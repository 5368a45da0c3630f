import pytest
from django.test import Client
from django.urls import reverse

from campaigns.rosters.starters import STARTERS
from campaigns.services.armies import armies
from campaigns.services.lab import jobs, studies
from tests.support.battles import client_of
from tests.support.campaigns import club
from tests.support.jobs import finish_all

FORM, STUDIES = "/lab/studies/new/costs/", "/api/v1/studies/"


def test_a_player_ticks_armies_and_workers_cost_them(alice, monkeypatch):
    monkeypatch.setattr(jobs, "HEAD_START_SECONDS", 0)
    client, first = client_of(alice), next(iter(STARTERS.values()))
    page = client.post(FORM, {"armies": list(STARTERS)}).url
    assert "Range" not in client.get(page).text
    finish_all()
    text = client.get(page).text
    assert "These costs are a guide" in text
    assert first.units[0].name in text
    rows = client.get(f"{page}export/csv/").text.splitlines()
    assert rows[2].startswith(f"{first.name},{first.units[0].name},Suggested cost,")
    assert "A guide" in rows[2]


def test_the_form_asks_for_one_field(alice):
    assert "Pick at least one army." in client_of(alice).post(FORM, {}).text
    assert "not both" in client_of(alice).post(FORM, {"armies": list(STARTERS), "campaign": "abc"}).text


def test_another_players_army_is_refused(alice, bob, api):
    theirs = armies.create(bob, next(iter(STARTERS.values())))
    answer = api(alice).post(STUDIES, {"kind": "costs", "armies": [theirs.pk]})
    assert answer.status_code == 400
    assert "armies[0]" in answer.text


def test_costs_can_be_compared_under_two_rulesets(alice, api):
    study = {"kind": "costs", "armies": list(STARTERS)[:1]}
    url = api(alice).post(STUDIES, {"kind": "compare", "study": study, "after": {"evasion": "off"}})[
        "Location"
    ]
    finish_all()
    done = api(alice).get(url).json()
    assert any(one["changed"] for one in done["result"]["figures"])
    assert client_of(alice).get(reverse("study", args=[done["id"]])).status_code == 200


@pytest.mark.parametrize("file", ["", "export/json/"])
def test_a_campaigns_armies_are_costed_only_for_those_who_can_see_it(alice, bob, make_user, api, file):
    inputs, eve = {"kind": "costs", "campaign": club(make_user("olive"), alice, bob).id}, make_user("eve")
    assert api(eve).post(STUDIES, inputs).status_code == 404
    job = studies.start(alice, inputs)
    finish_all()
    units = api(alice).get(f"{STUDIES}{job.pk}/").json()["result"]["units"]
    assert {one["place"][0] for one in units} == {0, 1}
    link = reverse("lab-shared", args=[jobs.share(alice, studies.KIND, job.pk).share_token]) + file
    assert [one.get(link).status_code for one in (client_of(bob), client_of(eve), Client())] == [
        200,
        404,
        404,
    ]

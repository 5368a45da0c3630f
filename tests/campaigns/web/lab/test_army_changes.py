import re

import pytest
from django.urls import reverse

from campaigns.rosters.starters import STARTERS
from campaigns.services.armies import armies
from campaigns.services.lab import studies
from rules.reading import read_army
from tests.rules.lab.test_army_changes import MARINES, TRUCK, WARRIORS, army, squad
from tests.support.battles import client_of
from tests.support.jobs import finish_all

NEW, STUDIES = "/lab/studies/new/changes/", "/api/v1/studies/"
FIRST, SECOND = STARTERS


@pytest.fixture
def necrons(alice):
    return armies.create(alice, read_army(army(WARRIORS, TRUCK, squad("<b>Sketch</b>", 1, t=None))))


def test_one_tap_on_an_armys_page_gives_the_answer(alice, necrons):
    client = client_of(alice)
    form = re.search(r'<form id="what-changed".*?</form>', client.get(necrons.get_absolute_url()).text)[0]
    url = client.post(NEW, dict(re.findall(r'name="(\w+)" value="(\w*)"', form)))["Location"]
    finish_all()
    page = client.get(url).text
    assert re.search(r"Tactical Squad</th><td[^>]*>4.4 → 6.6<", page)
    for words in (
        "Pen worsens a save point by point",
        "It is unarmed.",
        "It is incomplete",
        "&lt;b&gt;Sketch",
    ):
        assert words in page
    assert "Necron Warriors,Armour and Pen,Change in kills (%)" in client.get(f"{url}export/csv/").text


def test_the_form_begins_on_the_players_own_army_and_offers_no_rules_that_it_refuses(alice, necrons):
    page = client_of(alice).get(NEW)
    assert page.context["form"]["army"].value() == necrons.pk
    assert 'value="7th"' not in page.text


def test_a_starter_is_asked_about_without_taking_it_and_counts_once_in_its_field(alice, monkeypatch):
    monkeypatch.setattr(studies.jobs, "HEAD_START_SECONDS", 0)
    client = client_of(alice)
    assert f'formaction="{NEW}" name="army" value="{SECOND}"' in client.get(reverse("army-new")).text
    assert client.post(NEW, {"army": SECOND}, follow=True).status_code == 200
    field = studies.question_of(alice.jobs.get()).inputs["field"]
    assert [one["name"] for one in field] == [STARTERS[SECOND].name, STARTERS[FIRST].name]


def test_the_api_takes_a_field_and_a_ruleset(api, alice, necrons):
    inputs = {"kind": "changes", "army": necrons.pk, "field": [army(MARINES)]}
    asked = [inputs, inputs | {"ruleset": {"pen_overrides": {"Gauss flayer": 5}}}]
    urls = [api(alice).post(STUDIES, one)["Location"] for one in asked]
    finish_all()
    usual, sharper = (api(alice).get(url).json()["result"]["units"][0]["kills"] for url in urls)
    assert usual["stock"] == sharper["stock"]
    assert 0 < usual["change"] < sharper["change"]


def test_another_players_army_is_neither_the_subject_nor_the_field(api, bob, necrons):
    for inputs, field in (
        ({"army": necrons.pk}, "army"),
        ({"army": FIRST, "field": [necrons.pk]}, "field[0]"),
    ):
        answer = api(bob).post(STUDIES, {"kind": "changes", **inputs})
        assert (answer.status_code, field in answer.text) == (400, True)
    assert client_of(bob).post(NEW, {"army": necrons.pk}).status_code == 400
    assert not bob.jobs.exists()


def test_stock_rules_are_not_compared_with_themselves(alice):
    page = client_of(alice).post(NEW, {"army": FIRST, "ruleset": "7th"})
    assert (page.status_code, "this study compares" in page.text) == (400, True)
